"""`mir-opt`'s command line."""

from __future__ import annotations

import argparse
import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .. import pipeline, stages
from ..errors import CompileError
from ..options import Options
from .command import add_compile_options, new_parser, options_from

# Upstream's flags take a value only after `=`, so the next word is never theirs.
_IMPLIED_VALUES = {
    "--split-input-file": "// -----",
    "--verify-diagnostics": "all",
    "--verify-each": "true",
    "--mlir-print-debuginfo": "true",
}
_NESTING = re.compile(r"\s*(?:builtin\.module|any|mir\.func)\s*\((.*)\)\s*", re.DOTALL)


@dataclass(frozen=True)
class Request:
    flags: argparse.Namespace
    options: Options
    steps: list[stages.Stage]
    argv: Sequence[str]


def parse_request(argv: Sequence[str]) -> Request:
    parser = _parser()
    words = list(_spelled_out(argv, parser))
    if "--show-dialects" in words or "--list-passes" in words:
        _show_dialects() if "--show-dialects" in words else _list_passes()
        parser.exit()
    flags = parser.parse_args(words)
    try:
        steps = [stages.stage(spec) for text in flags.pipeline for spec in _pass_specs(text)]
        for name in flags.mlir_print_ir_after:
            stages.stage(name)
    except CompileError as error:
        parser.error(error.diagnostics[0].message)
    return Request(flags, options_from(parser, flags), steps, argv)


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("mir-opt", "Verify, transform and compile Rust or MLIR.")
    parser.usage = "mir-opt [FILE] [--PASS]... [-p PIPELINE] [-t TARGET] [-o OUT] [OPTION]..."
    parser.epilog = (
        "--PASS runs a pass, and --PASS='a=1 b=2' gives it options. Passes run in the order given."
    )
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help=".mlir, .rs, Cargo.toml, .ptx, or - for standard input",
    )
    add("-o", dest="output", default="-", metavar="OUT", help="default: standard output")
    add("-t", "--target", choices=pipeline.TARGETS, default="mlir", help="what to write (default: mlir)")
    add(
        "-p", "--pass-pipeline", dest="pipeline", action="append", default=[], help="such as 'mir-inline,cse'"
    )
    add("--remarks", action="store_true", help="say what the passes left undone, and why")
    add_compile_options(parser)
    add = parser.add_argument_group("as in upstream MLIR").add_argument
    add(
        "--split-input-file",
        nargs="?",
        metavar="=MARKER",
        help="treat each part between `// -----` lines alone",
    )
    add(
        "--verify-diagnostics",
        nargs="?",
        choices=("all", "only-expected"),
        help="check `expected-error` comments",
    )
    add(
        "--verify-each",
        nargs="?",
        type=_boolean,
        default=True,
        metavar="=false",
        help="verify after each pass",
    )
    add(
        "--mlir-print-debuginfo", nargs="?", type=_boolean, metavar="=false", help="print every op's location"
    )
    add(
        "--mlir-print-ir-after",
        action="append",
        default=[],
        metavar="PASS",
        help="print the code to standard error after this pass",
    )
    for flag, text in (
        ("--mlir-print-ir-after-change", "print the code to standard error after each pass that changes it"),
        ("--mlir-print-op-generic", "print ops in the generic form"),
        ("--mlir-print-ir-before-all", "print the module to standard error before each pass"),
        ("--mlir-print-ir-after-all", "print the module to standard error after each pass"),
        ("--mlir-timing", "report the time of each pass"),
        ("--allow-unregistered-dialect", "accept ops of unknown dialects, in the generic form"),
        ("--show-dialects", "list the dialects and exit"),
        ("--list-passes", "list the passes and exit"),
    ):
        add(flag, action="store_true", help=text)
    return parser


def _boolean(text: str) -> bool:
    if text.lower() not in ("true", "1", "false", "0"):
        raise argparse.ArgumentTypeError(f"expected true or false, got {text!r}")
    return text.lower() in ("true", "1")


def _spelled_out(argv: Sequence[str], parser: argparse.ArgumentParser) -> Iterator[str]:
    """Rewrite upstream's spellings for argparse: `-flag`, implied values, and `--PASS` as `-p PASS`."""
    known = parser._option_string_actions  # pyright: ignore[reportPrivateUsage]
    for index, word in enumerate(argv):
        if word == "--":
            yield from argv[index:]
            return
        flag, equals, value = word.partition("=")
        if not re.fullmatch(r"--?[a-z][a-z0-9-]{2,}", flag):
            yield word
            continue
        name = flag.lstrip("-")
        if f"--{name}" in known:
            implied = _IMPLIED_VALUES.get(f"--{name}")
            yield f"--{name}={implied}" if implied and not equals else f"--{name}{equals}{value}"
        elif stages.has_stage(name):
            yield f"--pass-pipeline={name}{{{value}}}" if equals else f"--pass-pipeline={name}"
        elif flag.startswith("--"):
            parser.error(f"unknown flag or pass '{flag}'; see --help and --list-passes")
        else:
            yield word


def _pass_specs(text: str) -> Iterator[str]:
    """The passes of `a,builtin.module(b{x=1,2},c)`. Each of them runs on the whole module."""
    depth = start = 0
    for match in re.finditer(r'"(?:[^"\\]|\\.)*"|[(){},]|\Z', text):
        depth += (match[0] in ("(", "{")) - (match[0] in (")", "}"))
        if not match[0] or (match[0] == "," and depth == 0):
            spec, start = text[start : match.start()].strip(), match.end()
            if nested := _NESTING.fullmatch(spec):
                yield from _pass_specs(nested[1])
            elif spec:
                yield spec


def _show_dialects() -> None:
    from ..dialects.context import dialect_names

    print(f"Available Dialects: {','.join(dialect_names())}")


def _list_passes() -> None:
    from ..dialects.context import plugins

    ours = stages.stage_names()
    for name in ours:
        summary = inspect.cleandoc(stages.stage(name).description).partition("\n")[0]
        print(f"  --{name:<26} - {summary}")
    print("From xDSL and the packages that extend it:")
    for name in sorted(plugins().all_passes.keys() - ours):
        print(f"  --{name}")
