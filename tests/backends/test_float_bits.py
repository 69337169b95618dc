"""Floats that meet narrow integers, which ptxas gets wrong, and NaNs made of constants, which libNVVM does."""

import re

import pytest

from support.llvm_kernels import Table, build, each_dialect, each_route, kernel

WIDTHS = [(16, 8), (32, 8), (32, 16), (64, 8), (64, 16), (64, 32)]


def low_bits(wide, narrow):
    return f"""%m = llvm.fmul %a, %a : f{wide}
        %w = llvm.bitcast %m : f{wide} to i{wide}
        %n = llvm.trunc %w : i{wide} to i{narrow}"""


def nan_comparison(width, predicate):
    return f"""%zero = llvm.mlir.constant(0.0 : f{width}) : f{width}
        %nan = llvm.fdiv %zero, %zero : f{width}
        %holds = llvm.fcmp "{predicate}" %nan, %nan : f{width}
        %r = llvm.zext %holds : i1 to i8"""


CASES = {}
for wide, narrow in WIDTHS:
    stored = low_bits(wide, narrow).replace("%n", "%r")
    passed = f"{low_bits(wide, narrow)}\n%r = llvm.call @same{narrow}(%n) : (i{narrow}) -> i{narrow}"
    CASES[f"store {narrow} of {wide}"] = (f"f{wide}", f"i{narrow}", stored)
    CASES[f"pass {narrow} of {wide}"] = (f"f{wide}", f"i{narrow}", passed)
for width in (16, 32, 64):
    for predicate in ("oeq", "une", "ole", "uno"):
        CASES[f"{predicate} {width}"] = ("i8", "i8", nan_comparison(width, predicate))
PRELUDE = "".join(
    f"llvm.func @same{n}(%x: i{n}) -> i{n} attributes {{no_inline}} {{\n"
    f'llvm.inline_asm has_side_effects "", "~{{memory}}" : () -> ()\nllvm.return %x : i{n}\n}}\n'
    for n in (8, 16, 32)
)
for narrow in (8, 16):
    PRELUDE += f"""llvm.func @convert{narrow}(%x: i{narrow}) -> f64 attributes {{no_inline}} {{
        %wide = llvm.sext %x : i{narrow} to i32
        %float = llvm.uitofp %wide : i32 to f64
        llvm.return %float : f64
    }}\n"""
    called = f"%n = llvm.sub %b, %a : i{narrow}\n%r = llvm.call @convert{narrow}(%n) : (i{narrow}) -> f64"
    CASES[f"negative {narrow} as unsigned"] = (f"i{narrow}", "f64", called)
# Each is a number of moderate size at all three widths.
TABLE = Table(CASES, [(0x4071_2345_4312_4B7F + n, 0, 0) for n in range(4)], PRELUDE)


def test_no_store_takes_part_of_a_register_that_a_float_instruction_wrote():
    ptx = build(TABLE.text).ptx
    products = re.findall(r"mul\.rn\.f(\d\d)\s+(%\w+)", ptx)
    assert {width for width, _ in products} == {"16", "32", "64"}
    for width, register in products:
        assert set(re.findall(rf"st\.\S*[bu](\d+)\s+\[[^\]]*\], {register};", ptx)) <= {width}
    assert "%low0;" in ptx


@each_dialect
def test_no_load_of_a_parameter_extends_its_sign(route):
    ptx = build(TABLE.text, **route).ptx
    assert "cvt.rn.f64.u32" in ptx
    assert "ld.param.s" not in ptx


@each_dialect
def test_a_nan_made_of_constants_is_not_folded_as_equal_to_itself(route):
    ptx = build(kernel(f"{nan_comparison(64, 'une')}\nllvm.store %r, %p : i8, !llvm.ptr"), **route).ptx
    assert "setp" in ptx or re.search(r"(st\.global\.\w8\s+\S+|mov\.\w16\s+%\w+), 1;", ptx)


@pytest.mark.gpu
@each_route
def test_the_gpu_gives_the_hosts_results(route):
    assert TABLE.on_gpu(**route) == TABLE.on_host()
