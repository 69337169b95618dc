"""Links our code with others', such as CUDA C++ device functions, into one cubin. Runs in a worker."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import CompileError, Diagnostic, Position
from ...options import Options
from ..rejection import Rejected
from .bindings import fetch, load, text_of
from .ptxas import Report, report_in

_INPUT_KINDS = {
    ".cubin": "CUBIN",
    ".ptx": "PTX",
    ".ltoir": "LTOIR",
    ".fatbin": "FATBIN",
    ".o": "OBJECT",
    ".a": "LIBRARY",
}


class Input(NamedTuple):
    name: str
    """Its suffix says what it is."""
    contents: bytes

    @property
    def is_lto(self) -> bool:
        return self.name.endswith(".ltoir")

    @staticmethod
    def read(name: str) -> Input:
        if Path(name).suffix not in _INPUT_KINDS:
            message = f"expected a file to link that ends in {', '.join(_INPUT_KINDS)}"
            raise CompileError(Diagnostic(message, Position(name)))
        try:
            return Input(name, Path(name).read_bytes())
        except OSError as error:
            raise CompileError(
                Diagnostic(f"cannot read the file: {error.strerror}", Position(name))
            ) from None


def link_to_ptx(inputs: Sequence[Input], options: Options, library: Path) -> str:
    """Every input must be LTO-IR."""
    return _link(inputs, options, library, "ptx")[0].rstrip(b"\0").decode(errors="replace")


def link_to_cubin(inputs: Sequence[Input], options: Options, library: Path) -> tuple[bytes, Report]:
    cubin, log = _link(inputs, options, library, "cubin")
    return cubin, report_in(log)


def _link(inputs: Sequence[Input], options: Options, library: Path, output: str) -> tuple[bytes, str]:
    fuse = options.fp_contract == "fast"
    flags = [
        f"-arch={options.arch}",
        f"-O{3 if options.opt_level else 0}",
        f"-Xptxas=--fmad={str(fuse).lower()}",
    ]
    if any(one.is_lto for one in inputs):
        flags += ["-lto", f"-fma={int(fuse)}", "-ftz=0", "-prec-div=1", "-prec-sqrt=1"]
    # A result from the driver's cache comes without the report of what each kernel uses.
    flags += ["-ptx"] if output == "ptx" else ["-verbose", "-Xptxas=--verbose", "-no-cache"]
    if options.line_info:
        flags.append("-lineinfo")

    linker = load("nvJitLink", library)
    try:
        handle = linker.create(len(flags), flags)
    except linker.nvJitLinkError:
        raise Rejected("nvJitLink", f"cannot link for {options.arch}") from None
    doing = "link"
    try:
        for name, contents in inputs:
            doing = f"read {name}"
            kind = getattr(linker.InputType, _INPUT_KINDS[Path(name).suffix])
            label = Path(name).name.encode(errors="replace").decode()
            linker.add_data(handle, kind, contents, len(contents), label)
        doing = "link"
        linker.complete(handle)
        log = text_of(fetch(handle, linker.get_info_log_size, linker.get_info_log))
        if output == "ptx":
            return fetch(handle, linker.get_linked_ptx_size, linker.get_linked_ptx), log
        return fetch(handle, linker.get_linked_cubin_size, linker.get_linked_cubin), log
    except linker.nvJitLinkError:
        log = text_of(fetch(handle, linker.get_error_log_size, linker.get_error_log))
        raise Rejected("nvJitLink", log or f"cannot {doing}") from None
    finally:
        linker.destroy(handle)
