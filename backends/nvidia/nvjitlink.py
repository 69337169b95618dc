"""Links our code with others', such as CUDA C++ device functions, into one cubin. Runs in a worker."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...errors import CompileError, Diagnostic, Position
from ...options import Options
from ..rejection import Rejected
from .libnvvm import c_strings, fetch, load_library
from .ptxas import Resources, resources_in

_INPUT_KINDS = {".cubin": 1, ".ptx": 2, ".ltoir": 3, ".fatbin": 4, ".o": 5, ".a": 6}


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
    return _link(inputs, options, library, "Ptx")[0].rstrip(b"\0").decode(errors="replace")


def link_to_cubin(
    inputs: Sequence[Input], options: Options, library: Path
) -> tuple[bytes, dict[str, Resources]]:
    cubin, log = _link(inputs, options, library, "Cubin")
    return cubin, resources_in(log)


def _link(inputs: Sequence[Input], options: Options, library: Path, output: str) -> tuple[bytes, str]:
    linker, handle = load_library(library), ctypes.c_void_p()
    fuse = options.fp_contract == "fast"
    flags = [
        f"-arch={options.arch}",
        f"-O{3 if options.opt_level else 0}",
        f"-Xptxas=--fmad={str(fuse).lower()}",
    ]
    if any(one.is_lto for one in inputs):
        flags += ["-lto", f"-fma={int(fuse)}", "-ftz=0", "-prec-div=1", "-prec-sqrt=1"]
    # A result from the driver's cache comes without the report of what each kernel uses.
    flags += ["-ptx"] if output == "Ptx" else ["-verbose", "-Xptxas=--verbose", "-no-cache"]
    if options.line_info:
        flags.append("-lineinfo")

    def check(status: int, what: str) -> None:
        if status:
            log = fetch(linker, "nvJitLinkGetErrorLog", handle) if handle else b""
            raise Rejected("nvJitLink", log.decode(errors="replace").strip("\0\n ") or f"cannot {what}")

    try:
        check(
            linker.nvJitLinkCreate(ctypes.byref(handle), len(flags), c_strings(flags)),
            f"link for {options.arch}",
        )
        for name, contents in inputs:
            kind, size = _INPUT_KINDS[Path(name).suffix], ctypes.c_size_t(len(contents))
            label = Path(name).name.encode(errors="replace")
            check(linker.nvJitLinkAddData(handle, kind, contents, size, label), f"read {name}")
        check(linker.nvJitLinkComplete(handle), "link")
        log = fetch(linker, "nvJitLinkGetInfoLog", handle).decode(errors="replace")
        return fetch(linker, f"nvJitLinkGetLinked{output}", handle), log
    finally:
        if handle:
            linker.nvJitLinkDestroy(ctypes.byref(handle))
