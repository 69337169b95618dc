"""Short LLVM-dialect kernels for the host back end, and launching them without the runtime."""

import ctypes
import re

import numpy as np

from xmir import pipeline, roads
from xmir.backends.host import HostProgram
from xmir.backends.host.build import build_image
from xmir.dialects.parsing import parse_module
from xmir.dialects.verify import verify_module
from xmir.options import Options
from xmir.stages import Compilation

SHORTHANDS = {
    "%t": "nvvm.read.ptx.sreg.tid.x : i32",
    "%b": "nvvm.read.ptx.sreg.ctaid.x : i32",
    "%n": "nvvm.read.ptx.sreg.ntid.x : i32",
    "%lane": "nvvm.read.ptx.sreg.laneid : i32",
    "%all": "llvm.mlir.constant(-1 : i32) : i32",
}


def with_shorthands(body):
    """Defines the `SHORTHANDS` that a function's body uses, and each `%cN` as the i32 N."""
    used = set(re.findall(r"%\w+", body))
    constants = {
        name: f"llvm.mlir.constant({name[2:]} : i32) : i32" for name in used if re.fullmatch(r"%c\d+", name)
    }
    lines = [f"{name} = {op}" for name, op in sorted((SHORTHANDS | constants).items()) if name in used]
    return "\n".join([*lines, body])


def kernel(name, body, parameters=""):
    """A kernel whose threads each store the i32 `%r` in their own element `%i` of `%out`."""
    body = f"""
      %first = llvm.mul %b, %n : i32
      %i = llvm.add %first, %t : i32
      {body}
      %slot = llvm.getelementptr %out[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      llvm.store %r, %slot : i32, !llvm.ptr
      llvm.return"""
    header = f"llvm.func @{name}(%out: !llvm.ptr{parameters and ', '}{parameters}) attributes {{nvvm.kernel}}"
    return f"{header} {{\n{with_shorthands(body)}\n}}\n"


def parse(text):
    module = parse_module(text, "test.mlir")
    verify_module(module)
    return module


def build(module, **options):
    """Takes a module down the host's road, and verifies it after each pass."""
    compilation = Compilation(Options(**options), "cpu", device="cpu")
    module = pipeline.run(module, roads.HOST_PASSES, compilation, verify=True)
    assert not [remark for remark in compilation.remarks if "not optimised" in remark.message]
    return build_image(module, compilation.options, compilation.refused, compilation.mapped)


def image_of(text, **options):
    return build(parse(text), **options)


def load(text, **options):
    return HostProgram(image_of(text, **options))


def launch(program, name, grid, block, *arguments, shared_bytes=0, **keywords):
    """Arrays are passed by address, and ctypes values by value."""
    slots = [ctypes.c_void_p(a.ctypes.data) if isinstance(a, np.ndarray) else a for a in arguments]
    table = (ctypes.c_void_p * len(slots))(*map(ctypes.addressof, slots))
    grid, block = ((size, 1, 1) if isinstance(size, int) else size for size in (grid, block))
    program.launch(name, grid, block, shared_bytes, ctypes.addressof(table), **keywords)


def results(program, name, grid, block, *arguments, **keywords):
    """Each thread's `%r`, or -1 where it stored none. Integer arguments are i32."""
    out = np.full(grid * block, -1, np.int32)
    arguments = [ctypes.c_int32(a) if isinstance(a, int) else a for a in arguments]
    launch(program, name, grid, block, out, *arguments, **keywords)
    return out.tolist()
