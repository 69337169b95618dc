"""The repairs of PTX, on the way from Rust and on the GPU. lit pins what each one does."""

from pathlib import Path

import numpy as np
import pytest

import xmir
from support.llvm_kernels import run_cubin
from xmir import pipeline
from xmir.dialects import ptx
from xmir.options import Options
from xmir.stages import Compilation

FAULTS = Path(__file__).parents[1] / "inputs" / "ptx" / "ptxas_faults.ptx"
each_backend = pytest.mark.parametrize("backend", ["llvm", "libnvvm"])

LAYOUTS = {
    "one_line": r"{ .reg .u32 t; add.u32 t, %1, 1; mov.u32 %0, t; }",
    "own_lines": r"{\n.reg .u32 t;\nadd.u32 t, %1, 1;\nmov.u32 %0, t;\n}\n",
    "split": r"add\n.u32\n%0,\n%1, 1\n;",
    "comments": r"/*\n}\n*/ add.u32 %0, %1, 1; // ; {\n// begin inline asm",
}
SOURCE = "use cuda_device::{kernel, ptx_asm};\n" + "".join(
    f"""
    #[kernel]
    pub fn {name}(x: &[f32; 2], negated: &mut f32, low: &mut u8, count: &mut u32) {{
        let (negation, square) = (-x[0], x[1] * x[1]);
        unsafe {{ ptx_asm!("{text}", out("=r") *count, in("r") *count, clobber("memory")) }};
        (*negated, *low) = (negation, square.to_bits() as u8);
    }}"""
    for name, text in LAYOUTS.items()
)
POLICY = """
use cuda_device::{kernel, ptx_asm};

#[kernel]
pub unsafe fn stream(x: *const f32, y: *mut u32) {
    let (policy, value): (u64, f32);
    unsafe {
        ptx_asm!("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;", out("=l") policy);
        ptx_asm!("ld.L2::cache_hint.f32 %0, [%1], %2;", out("=f") value, in("l") x, in("l") policy);
        ptx_asm!("st.L2::cache_hint.b32 [%0], %1, %2;", in("l") y, in("r") value as u32, in("l") policy);
    }
}
"""


def test_no_layout_of_inline_ptx_turns_a_repair_off():
    functions = ptx.parse_ptx(xmir.emit(SOURCE, "ptx")).functions
    assert {function.name for function in functions} == set(LAYOUTS)
    for function in functions:
        mnemonics = {instruction.mnemonic for instruction in function.instructions()}
        assert {"xor.b32", "cvt.u16.u8"} <= mnemonics and "neg.f32" not in mnemonics, function.name


@pytest.mark.gpu
@each_backend
def test_a_nan_and_a_low_byte_survive_beside_inline_ptx(backend):
    kernels = xmir.compile(SOURCE, "cuda", backend=backend)
    x = np.uint32([0x7FC0_1234, 0x4000_0001]).view(np.float32)
    for name in LAYOUTS:
        negated, low, count = np.zeros(1, np.float32), np.zeros(1, np.uint8), np.uint32([6])
        kernels[name][1, 1](x, negated, low, count)
        assert (negated.view(np.uint32).item(), low.item(), count.item()) == (0xFFC0_1234, 2, 7), name


@each_backend
def test_a_cache_policy_reaches_its_store_whole(backend):
    (function,) = ptx.parse_ptx(xmir.emit(POLICY, "ptx", backend=backend)).functions
    inline = {each.opcode: each for each in function.instructions() if each.is_inline}
    assert inline["st"].operands[2] == inline["createpolicy"].operands[0]


@pytest.mark.gpu
def test_the_reproducers_of_ptxas_faults_are_right_once_repaired():
    program, compilation = ptx.parse_ptx(FAULTS.read_text()), Compilation(Options(), "cubin")
    repaired = pipeline.run(program, pipeline.remaining(program, compilation), compilation)
    cubin = pipeline.write(repaired, compilation)
    for name, given, expected in (
        ("negate", 0x8000, 0xFFFF_8000),
        ("store_low_byte", 0x4000_0001, 0x4000_0002),
        ("convert_argument", 0xFF, 0x4F80_0000),
    ):
        cell = np.uint32([given])
        run_cubin(cubin, name, 1, cell)
        assert cell.item() == expected, name
