"""NVVM IR to PTX or LTO-IR, with NVIDIA's libNVVM. Runs in a worker."""

from __future__ import annotations

import re
from pathlib import Path

from ...options import Options
from ..rejection import Rejected
from .bindings import fetch, load, text_of

_PARSE_ERROR = re.compile(r"\((\d+), \d+\): parse (.*)")


def compile_nvvm_ir(text: str, options: Options, library: Path, libdevice: Path | None, lto: bool) -> bytes:
    flags = [
        f"-arch={options.arch.replace('sm_', 'compute_')}",
        f"-opt={3 if options.opt_level else 0}",
        f"-fma={int(options.fp_contract == 'fast')}",
        *("-ftz=0", "-prec-div=1", "-prec-sqrt=1"),
        *(["-gen-lto"] if lto else []),
    ]
    nvvm = load("nvvm", library)
    program = nvvm.create_program()
    try:
        source = text.encode()
        nvvm.add_module_to_program(program, source, len(source), "module")
        nvvm.verify_program(program, len(flags), flags)
        if libdevice is not None:
            bitcode = libdevice.read_bytes()
            nvvm.lazy_add_module_to_program(program, bitcode, len(bitcode), "libdevice")
        nvvm.compile_program(program, len(flags), flags)
        return fetch(program, nvvm.get_compiled_result_size, nvvm.get_compiled_result)
    except nvvm.nvvmError as error:
        log = text_of(fetch(program, nvvm.get_program_log_size, nvvm.get_program_log))
        if found := _PARSE_ERROR.search(log):
            raise Rejected("libNVVM", found[2], int(found[1])) from None
        raise Rejected("libNVVM", log or str(error)) from None
    finally:
        nvvm.destroy_program(program)
