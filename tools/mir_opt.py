"""`mir-opt`: read MLIR or Rust, run passes, and write a module or GPU code."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .. import loading
from ..dialects.limits import headroom
from ..dialects.sources import read_source, read_stream
from ..errors import CompileError
from ..plumbing.files import refuse_overwriting
from .command import INVALID_INPUT, run_command, spare_the_collector
from .expectations import mismatches
from .opt_arguments import Request, parse_request
from .output import write_output
from .reporting import render


class _Piece(NamedTuple):
    """The input, or a part of it between two markers."""

    text: str
    first_line: int


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        spare_the_collector()
    return run_command(lambda: _run(parse_request(sys.argv[1:] if argv is None else argv)))


def _run(request: Request) -> int:
    flags = request.flags
    name = "<stdin>" if flags.file == "-" else flags.file
    if loading.is_rust(name):
        needs_text = flags.verify_diagnostics or flags.split_input_file
        text = read_source(Path(name)) if needs_text else ""
    else:
        text = read_stream(sys.stdin.buffer, name) if flags.file == "-" else read_source(Path(name))
    if flags.target in ("ptx", "cubin", "ltoir"):
        from ..backends.worker import warm_up

        warm_up()
    # xDSL loads here, where Ctrl-C is handled and the worker is already starting.
    from .opt_session import Session

    session = Session(request)
    outputs: list[bytes] = []
    failed = False
    with headroom():
        for piece in _split(text, flags.split_input_file):
            try:
                outputs.append(session.compile(_source(name, piece, flags)))
                errors = []
            except CompileError as error:
                outputs.append(b"")
                errors = list(error.diagnostics)
            shown = [one for one in session.remarks if flags.remarks or one.severity == "warning"] + errors
            if flags.verify_diagnostics:
                only_expected = flags.verify_diagnostics == "only-expected"
                errors = mismatches(shown, piece.text, name, piece.first_line, only_expected=only_expected)
                shown = errors
            sys.stderr.write("".join(render(one, {name: text} if text else None) for one in shown))
            failed = failed or bool(errors)
    session.report_timing()
    if not failed and flags.output != "-":
        refuse_overwriting(flags.output, _precious_files(request, session.files_read))
    if not failed or (flags.output == "-" and any(outputs)):
        write_output(flags.output, f"{flags.split_input_file}\n".encode().join(outputs))
    return INVALID_INPUT if failed else 0


def _precious_files(request: Request, files_read: Sequence[Path]) -> list[str | Path]:
    """IR may be edited in place, since what replaces it is the same program in the same form."""
    flags = request.flags
    if flags.target == "mlir" and not loading.is_rust(flags.file):
        return [*request.options.link]
    return ["/dev/stdin" if flags.file == "-" else flags.file, *files_read, *request.options.link]


def _split(text: str, marker: str | None) -> Iterator[_Piece]:
    first_line = 1
    for piece in re.split(rf"(?m)^[ \t]*{re.escape(marker)}[ \t]*$", text) if marker else [text]:
        yield _Piece(piece, first_line)
        first_line += piece.count("\n")


def _source(name: str, piece: _Piece, flags: argparse.Namespace) -> loading.Source:
    if not loading.is_rust(name):
        return loading.MlirSource(piece.text, name, piece.first_line)
    if flags.split_input_file:
        from ..importer import RustSource

        return RustSource("\n" * (piece.first_line - 1) + piece.text, name)
    return Path(name)


if __name__ == "__main__":
    sys.exit(main())
