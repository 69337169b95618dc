"""`mir-run`: compile a file, launch one kernel, and print what it wrote."""

from __future__ import annotations

import argparse
import dataclasses
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ..errors import CompileError, Diagnostic, LaunchError, Position
from ..plumbing.files import refuse_overwriting
from .command import (
    INVALID_INPUT,
    add_compile_options,
    new_parser,
    options_from,
    run_command,
    spare_the_collector,
)
from .launch_comments import verify_launches
from .output import write_output
from .reporting import render

if TYPE_CHECKING:
    from ..runtime.kernel import Kernel
    from ..runtime.kernels import Kernels


def _extents(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r" *[0-9]+ *(, *[0-9]+ *){0,2}", text):
        raise argparse.ArgumentTypeError(f"expected X, X,Y or X,Y,Z, got {text!r}")
    return tuple(map(int, text.split(",")))


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, got {text!r}")
    return int(text)


def _device(text: str) -> str:
    if not re.fullmatch(r"auto|cpu|check|cuda(:[0-9]+)?", text):
        raise argparse.ArgumentTypeError(f"expected auto, cuda, cuda:N, cpu or check, got {text!r}")
    return text


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("mir-run", "Run a kernel, or `fn main()`, and print the arrays that it may write.")
    add = parser.add_argument
    add("file", metavar="FILE", help=".rs, Cargo.toml, .mlir, a saved .xmir, or - for MLIR on standard input")
    _add_launch_options(parser)
    add(
        "--device",
        type=_device,
        default="auto",
        metavar="auto|cuda|cpu|check",
        help="default: the GPU, if any",
    )
    add("--stack-bytes", type=_count, metavar="N", help="each thread's stack")
    add("--output-dir", metavar="DIR", help="write each result to DIR/NAME.npy, and print none")
    add(
        "--verify-diagnostics",
        action="store_true",
        help="make the launches in FILE's `// launch:` comments, and succeed if they report what it expects",
    )
    add_compile_options(parser)
    return parser


def _add_launch_options(parser: argparse.ArgumentParser) -> None:
    # Else argparse takes -1e3 and -inf for flags.
    vars(parser)["_negative_number_matcher"] = re.compile(r"-(\.?\d|inf$)")
    add = parser.add_argument
    add("kernel", metavar="KERNEL", nargs="?", default="main", help="default: `fn main()`")
    add(
        "values",
        metavar="ARG",
        nargs="*",
        default=[],
        help="1.5, true, '[1, 2]', '[0; 8]', '(1, 2)' or a .npy file; T=f32 or N=4 for a generic",
    )
    add("--grid", type=_extents, default=(1,), metavar="X,Y,Z", help="blocks (default: 1)")
    add("--block", type=_extents, default=(1,), metavar="X,Y,Z", help="threads in a block (default: 1)")
    add("--shared-bytes", type=_count, metavar="N", help="dynamic shared memory for each block")
    add = parser.add_argument_group("on --device check").add_argument
    add("--seed", type=_count, metavar="N", help="chooses the schedule of threads")
    add(
        "--only-block",
        type=_extents,
        action="append",
        metavar="X,Y,Z",
        help="check just this block; may repeat",
    )
    add("--step-limit", type=_count, metavar="N", help="give up after N steps; 0 for never")


class _CommentParser(argparse.ArgumentParser):
    """For the words of a `// launch:` comment, where a mistake is the file's and not the command line's."""

    def error(self, message: str) -> NoReturn:
        raise LaunchError(message)


def _open(file: str, settings: argparse.Namespace, options: dict[str, Any]) -> Kernels:
    from ..runtime import api

    if file.endswith(".xmir"):
        return api.load(file, settings.device, stack_bytes=settings.stack_bytes)
    source: Any = Path(file)
    if file == "-":
        from ..dialects.sources import read_stream
        from ..loading import MlirSource

        source = MlirSource(read_stream(sys.stdin.buffer, "<stdin>"), "<stdin>")
    return api.compile(source, settings.device, stack_bytes=settings.stack_bytes, **options)


def _find(kernels: Kernels, name: str, file: str) -> Kernel:
    from ..runtime.kernels import library_of

    library = library_of(kernels)
    path, _, generics = name.partition("::<")
    if generics and name not in kernels and any(one.name == path for one in library.build.outline.kernels):
        return library.instance(name)
    try:
        return kernels[name]
    except KeyError as error:
        message = error.args[0]
        if name == "main":
            message = "there is no `fn main()`" + (
                f"; name a kernel: {', '.join(kernels)}" if kernels else ""
            )
        raise CompileError(Diagnostic(message, Position(file))) from None


def _instance(kernel: Kernel, words: list[str]) -> tuple[Kernel, list[str]]:
    """The instance for words such as `T=f32` and for the dtypes of files, and the words that are left."""
    from ..runtime.generics.kernel import GenericKernel
    from .literals import parse_generic, read_array

    if not isinstance(kernel, GenericKernel):
        return kernel, words
    signature = GenericKernel.signature_of(kernel)
    generics = {generic.name: generic for generic in signature.generics}
    named: dict[str, Any] = {}
    rest: list[str] = []
    for word in words:
        name, equals, text = word.partition("=")
        if equals and name in generics:
            named[name] = parse_generic(generics[name], text)
        else:
            rest.append(word)
    if len(rest) != len(signature.parameters):
        raise LaunchError(f"expected the arguments of `{kernel.signature}`, got {len(rest)}")
    return kernel.instance(
        *(read_array(word) if word.endswith(".npy") else word for word in rest), **named
    ), rest


def _run(settings: argparse.Namespace, options: dict[str, Any]) -> int:
    kernels = _open(settings.file, settings, options)
    if settings.verify_diagnostics:
        return _verify(kernels, settings)
    _launch(kernels, settings)
    return 0


def _verify(kernels: Kernels, settings: argparse.Namespace) -> int:
    from ..dialects.sources import read_source

    parser = _CommentParser(add_help=False, allow_abbrev=False)
    _add_launch_options(parser)
    flags = {name: value for name, value in vars(settings).items() if name not in ("kernel", "values")}

    def launch(words: list[str]) -> None:
        """A flag that the comment leaves out is as on the command line."""
        _launch(kernels, parser.parse_intermixed_args(words, argparse.Namespace(**flags)))

    problems = verify_launches(read_source(Path(settings.file)), settings.file, launch)
    sys.stderr.write("".join(map(render, problems)))
    return INVALID_INPUT if problems else 0


def _launch(kernels: Kernels, settings: argparse.Namespace) -> None:
    import numpy as np

    from ..runtime.arguments.pointers import is_writable
    from ..runtime.kernel import entry_of
    from ..runtime.kernels import library_of
    from .literals import parse_argument, show_array

    kernel, words = _instance(_find(kernels, settings.kernel, settings.file), settings.values)
    entry = entry_of(kernel)
    types, parameters = entry.types, entry.signature.parameters
    if len(words) != len(parameters):
        raise LaunchError(f"expected the arguments of `{kernel.signature}`, got {len(words)}")
    values = [parse_argument(types, *pair) for pair in zip(parameters, words, strict=True)]
    results = [
        index
        for index, parameter in enumerate(parameters)
        if hasattr(values[index], "dtype")
        and is_writable(types, types[parameter.type], parameter.reaches_atomic_write)
    ]
    files: dict[int, str] = {}
    if settings.output_dir:
        inputs = [
            *library_of(kernels).build.input_files,
            *(it for it in settings.values if it.endswith(".npy")),
        ]
        for index in results:
            name = parameters[index].name if parameters[index].name.isidentifier() else f"arg{index}"
            files[index] = os.path.join(settings.output_dir, f"{name}.npy")
            refuse_overwriting(files[index], [settings.file, *inputs])
        os.makedirs(settings.output_dir, exist_ok=True)

    launch = kernel[settings.grid, settings.block]
    launch = launch.configure(
        shared_bytes=settings.shared_bytes, seed=settings.seed, blocks=settings.only_block
    )
    if settings.step_limit is not None:
        launch = launch.configure(step_limit=settings.step_limit or None)
    if coverage := launch(*values):
        print(f"note: {coverage}", file=sys.stderr)

    for index in results:
        if index in files:
            np.save(stream := io.BytesIO(), values[index])
            write_output(files[index], stream.getvalue())
        else:
            print(f"{parameters[index].name} = {show_array(values[index])}")


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        spare_the_collector()
    parser = _parser()
    default_arch = parser.get_default("arch")
    settings = parser.parse_intermixed_args(argv, argparse.Namespace(arch=None))
    if settings.verify_diagnostics and (settings.file == "-" or settings.file.endswith(".xmir")):
        parser.error("--verify-diagnostics needs a source file, for its comments")
    # With no --arch, the code is for the GPU that runs it.
    chosen_arch, settings.arch = settings.arch, settings.arch or default_arch
    options = {**dataclasses.asdict(options_from(parser, settings)), "arch": chosen_arch}
    return run_command(lambda: _run(settings, options))


if __name__ == "__main__":
    sys.exit(main())
