"""LLVM IR to PTX, with llvmlite. Runs in a worker: it sets options for the whole process, and may abort."""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ...options import Options
from ..rejection import Rejected
from . import optimizer, orderings
from .targets import LLVM_DATA_LAYOUT, TRIPLE, llvm_arch, ptx_version

_SETTINGS = (
    "-nvptx-short-ptr",
    # NVPTX has no runtime library to call for these.
    "-expand-div-rem-bits=64",
    "-expand-fp-convert-bits=64",
    "-nvvm-reflect-add=__CUDA_PREC_SQRT=1",
)
_SHIFT_INTO_SIGN_BIT = re.compile(r"( = shl (?:nuw )?)nsw (i16 \S+, 15\b|i32 \S+, 31\b)")
_PARSE_ERROR = re.compile(r":(\d+):\d+: error: (.*)")


@cache
def _llvm() -> Any:
    llvm = import_module("llvmlite.binding")
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    for setting in (*_SETTINGS, *optimizer.SETTINGS):
        llvm.set_option("xmir", setting)
    return llvm


def _parse(text: str, context: Any) -> Any:
    try:
        module = _llvm().parse_assembly(text, context)
        module.verify()
    except RuntimeError as error:
        if found := _PARSE_ERROR.search(str(error)):
            raise Rejected("LLVM", found[2], int(found[1])) from None
        raise Rejected("LLVM", str(error).strip()) from None
    return module


def _link_libdevice(module: Any, path: Path, context: Any) -> None:
    library = _llvm().parse_bitcode(path.read_bytes(), context)
    library.triple, library.data_layout = TRIPLE, LLVM_DATA_LAYOUT
    # The linker copies functions of this linkage only if they are used.
    for function in library.functions:
        if not function.is_declaration:
            function.linkage = "linkonce_odr"
    own = {function.name for function in module.functions if not function.is_declaration}
    module.link_in(library)
    for function in module.functions:
        if not function.is_declaration and function.name not in own:
            function.linkage = "internal"


def compile_to_ptx(text: str, options: Options, libdevice: Path | None) -> str:
    llvm = _llvm()
    target = llvm.Target.from_triple(TRIPLE)
    machine = target.create_target_machine(
        llvm_arch(options), f"+ptx{ptx_version(options)}", opt=options.opt_level
    )
    context = llvm.create_context()
    module = _parse(text, context)
    if libdevice is not None:
        _link_libdevice(module, libdevice, context)
    optimised = _shift_into_sign_bit_plainly(optimizer.optimise(llvm, module, machine, options.opt_level))
    return machine.emit_assembly(_parse(orderings.mark(optimised), llvm.create_context()))


def _shift_into_sign_bit_plainly(llvm_ir: str) -> str:
    """NVPTX extends `shl nsw` by multiplying, which gives the wrong sign if the factor is the sign bit."""
    return _SHIFT_INTO_SIGN_BIT.sub(r"\1\2", llvm_ir)
