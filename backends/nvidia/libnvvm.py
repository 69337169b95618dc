"""NVVM IR to PTX or LTO-IR, with NVIDIA's libNVVM. Runs in a worker."""

from __future__ import annotations

import ctypes
import re
from functools import cache
from pathlib import Path

from ...errors import CompileError
from ...options import Options
from ..rejection import Rejected

_PARSE_ERROR = re.compile(r"\((\d+), \d+\): parse (.*)")


@cache
def load_library(path: Path) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise CompileError(f"cannot load {error}") from None


def fetch(library: ctypes.CDLL, getter: str, handle: ctypes.c_void_p) -> bytes:
    """Calls one of NVIDIA's pairs of functions: one for a size, and one that fills a buffer."""
    size = ctypes.c_size_t()
    library[f"{getter}Size"](handle, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value + 1)
    library[getter](handle, buffer)
    return buffer.raw[: size.value]


def c_strings(strings: list[str]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * len(strings))(*(string.encode() for string in strings))


def compile_nvvm_ir(text: str, options: Options, library: Path, libdevice: Path | None, lto: bool) -> bytes:
    nvvm, program = load_library(library), ctypes.c_void_p()
    flags = c_strings(
        [
            f"-arch={options.arch.replace('sm_', 'compute_')}",
            f"-opt={3 if options.opt_level else 0}",
            f"-fma={int(options.fp_contract == 'fast')}",
            *("-ftz=0", "-prec-div=1", "-prec-sqrt=1"),
            *(["-gen-lto"] if lto else []),
        ]
    )

    def check(status: int) -> None:
        if status:
            log = fetch(nvvm, "nvvmGetProgramLog", program).decode(errors="replace").strip("\0\n ")
            if found := _PARSE_ERROR.search(log):
                raise Rejected("libNVVM", found[2], int(found[1]))
            raise Rejected("libNVVM", log or f"error {status}")

    nvvm.nvvmCreateProgram(ctypes.byref(program))
    try:
        source = text.encode()
        check(nvvm.nvvmAddModuleToProgram(program, source, ctypes.c_size_t(len(source)), b"module"))
        check(nvvm.nvvmVerifyProgram(program, len(flags), flags))
        if libdevice is not None:
            bitcode = libdevice.read_bytes()
            check(
                nvvm.nvvmLazyAddModuleToProgram(program, bitcode, ctypes.c_size_t(len(bitcode)), b"libdevice")
            )
        check(nvvm.nvvmCompileProgram(program, len(flags), flags))
        return fetch(nvvm, "nvvmGetCompiledResult", program)
    finally:
        nvvm.nvvmDestroyProgram(ctypes.byref(program))
