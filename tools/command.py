"""What the command lines share: the compiler's flags, and how a run ends."""

from __future__ import annotations

import argparse
import atexit
import contextlib
import gc
import os
import signal
import sys
import warnings
from collections.abc import Callable, Generator
from typing import Any, NoReturn

from ..dialects.limits import COLLECTOR_THRESHOLD
from ..errors import CheckIncomplete, CompileError, Error, KernelPanic, KernelWarning, UndefinedBehavior
from ..options import BACKENDS, FP_CONTRACTS, Options
from .reporting import render

INVALID_INPUT = 1
UNDEFINED_BEHAVIOR = 3
PANIC = 101


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(
            f"{parser.prog} (xmir) {version('xmir')}, xDSL {version('xdsl')}, llvmlite {version('llvmlite')}"
        )
        parser.exit()


def new_parser(program: str, description: str) -> argparse.ArgumentParser:
    # Abbreviations would stop working whenever a release adds a flag.
    parser = argparse.ArgumentParser(prog=program, description=description, allow_abbrev=False)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    return parser


def add_compile_options(parser: argparse.ArgumentParser) -> None:
    defaults = Options()
    group = parser.add_argument_group("compiling")
    add = group.add_argument
    add("-O", dest="opt_level", type=int, choices=range(4), default=defaults.opt_level, help="default: 3")
    add("--arch", default=defaults.arch, help="the GPU architecture (default: %(default)s)")
    add("--backend", choices=BACKENDS, default=defaults.backend, help="what makes PTX (default: %(default)s)")
    add(
        "--fp-contract",
        choices=FP_CONTRACTS,
        default=defaults.fp_contract,
        help="fast: fuse multiply and add",
    )
    add(
        "--approximate-math",
        action="store_true",
        help="on a GPU, trade the accuracy of f32 division, sqrt, exp, ln, sin, cos and tanh for speed",
    )
    add(
        "--instantiate",
        action="append",
        default=[],
        metavar="'f::<f32, 256>'",
        help="a generic kernel to compile",
    )
    add(
        "--link", action="append", default=[], metavar="FILE", help="GPU code (.ltoir, .ptx, .o) to link with"
    )
    add("--no-line-info", dest="line_info", action="store_false", help="leave source lines out of GPU code")
    add(
        "--as-written",
        action=argparse.BooleanOptionalAction,
        help="import Rust without rustc's optimisations, as the check device does (default: only at -O0)",
    )
    add("--cfg", action="append", default=[], metavar="SPEC", help="as rustc's --cfg")
    add(
        "--extern",
        action="append",
        default=[],
        metavar="NAME=PATH",
        help="a Rust library that the source uses",
    )


def options_from(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> Options:
    try:
        return Options(
            opt_level=arguments.opt_level,
            as_written=arguments.as_written,
            arch=arguments.arch,
            backend=arguments.backend,
            fp_contract=arguments.fp_contract,
            approximate_math=arguments.approximate_math,
            instantiate=tuple(arguments.instantiate),
            line_info=arguments.line_info,
            link=tuple(arguments.link),
            cfg=tuple(arguments.cfg),
            extern=tuple(arguments.extern),
        )
    except CompileError as error:
        parser.error(error.diagnostics[0].message)


def spare_the_collector() -> None:
    """For a process that is only this command. Collecting while it starts and exits takes a fifth of a short run."""
    gc.set_threshold(COLLECTOR_THRESHOLD)
    atexit.register(gc.freeze)


def run_command(body: Callable[[], int]) -> int:
    """Run `body` and return its exit status, or print its error and return the status for that."""
    _open_closed_streams()
    try:
        with _printing_warnings():
            status = body()
        sys.stdout.flush()
    except CompileError as error:
        sys.stderr.write("".join(map(render, error.diagnostics)))
        return INVALID_INPUT
    except UndefinedBehavior as error:
        sys.stderr.write(render(error.diagnostic))
        return UNDEFINED_BEHAVIOR
    except CheckIncomplete as error:
        sys.stderr.write(render(error.diagnostic))
        return INVALID_INPUT
    except KernelPanic as error:
        print(error, file=sys.stderr)
        return PANIC
    except Error as error:
        print(f"error: {error}", file=sys.stderr)
        return INVALID_INPUT
    except BrokenPipeError:
        _die_of(signal.SIGPIPE)
    except KeyboardInterrupt:
        _die_of(signal.SIGINT)
    except (OSError, MemoryError) as error:
        print(f"error: {_cause(error)}", file=sys.stderr)
        _discard_output()
        return INVALID_INPUT
    return status


@contextlib.contextmanager
def _printing_warnings() -> Generator[None]:
    """Prints a `KernelWarning` as a diagnostic, without the Python line that gave it."""
    with warnings.catch_warnings():
        show_other = warnings.showwarning

        def show(message: Warning | str, *details: Any) -> None:
            if isinstance(message, KernelWarning):
                sys.stderr.write(render(message.diagnostic))
            else:
                show_other(message, *details)

        warnings.showwarning = show
        yield


def _open_closed_streams() -> None:
    """Python gives None for a stream that the caller closed. Using one should fail as any bad descriptor does."""
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def _cause(error: OSError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)


def _discard_output() -> None:
    """Python flushes again at exit, and would print the same failure with a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _die_of(number: signal.Signals) -> NoReturn:
    """End as a C program would, so that a shell's loop or pipeline sees the cause."""
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)
