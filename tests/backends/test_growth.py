"""What keeps the time to compile in proportion to the input. `benchmarks/scaling.py` measures it."""

from pathlib import Path

import numpy as np
import pytest

import xmir
from support.cases import INPUTS, device_results
from support.native import native_results
from xmir import loading, pipeline
from xmir.dialects.llvm.rewriting import defined_functions
from xmir.importer import RustSource
from xmir.options import Options
from xmir.passes.llvm.split_huge_functions import SplitHugeFunctionsPass
from xmir.passes.llvm.split_huge_functions.pieces import weight_of
from xmir.stages import Compilation

UNROLLING = INPUTS / "unrolling.rs"
REFUSED_AT = {
    way: number
    for number, line in enumerate(UNROLLING.read_text().split("\n"), 1)
    for way in line.partition("// refused: ")[2].replace(",", "").split()
}


def finished(source, target):
    return pipeline.finish(loading.load(RustSource(source), Options()).module, Compilation(Options(), target))


@pytest.mark.parametrize(("way", "backend"), [*((way, "llvm") for way in REFUSED_AT), ("generic", "libnvvm")])
def test_too_much_unrolling_is_refused_at_the_loop(way, backend):
    with pytest.raises(xmir.CompileError, match="more than 4,096 copies") as caught:
        xmir.emit(UNROLLING, "ptx", cfg=[way], backend=backend)
    position = caught.value.diagnostics[0].position
    assert (Path(position.file), position.line) == (UNROLLING, REFUSED_AT[way])


def test_unrolling_up_to_the_limit_keeps_its_hints():
    text = xmir.emit(UNROLLING, "llvm", cfg=["at_the_limit"])
    assert "llvm.loop.unroll.full" in text
    assert "xmir.unroll" not in text


def test_copies_of_a_large_body_are_limited_by_their_instructions():
    body = "x = x.rotate_left(5).wrapping_mul(j) ^ (x >> 9);" * 20
    loop = f"let mut x = *o; #[unroll] for j in 0..4000 {{ {body} }} *o = x;"
    with pytest.raises(xmir.CompileError, match="more than 262,144 instructions"):
        xmir.emit(f"#[cuda_device::kernel] pub fn k(o: &mut u64) {{ {loop} }}", "ptx")


def test_a_factor_in_mir_text_is_limited_too(tmp_path):
    text = xmir.emit(UNROLLING, "mlir", cfg=["stepped"])
    (path := tmp_path / "loop.mlir").write_text(text.replace(" unroll 0", " unroll 500000"))
    with pytest.raises(xmir.CompileError, match="more than 4,096 copies"):
        xmir.emit(path, "ptx")


def test_the_cpu_runs_a_loop_that_is_past_the_limit():
    x, mask = 7, (1 << 64) - 1
    for j in range(0, 3_000_001, 3)[::-1]:
        x = ((x << 5 | x >> 59) * (j | 1) ^ x >> 9) & mask
    out = np.array([7], np.uint64)
    xmir.compile(UNROLLING, "cpu", cfg=["stepped"]).k[1, 1](0, np.zeros(100_000, np.uint64), out)
    assert out[0] == x


@pytest.mark.parametrize(
    "body",
    [
        "".join(f"o[(i + {j}) % o.len()] += {j};" for j in range(200)),
        "#[unroll] for j in 0..200 { o[(i + j) % o.len()] += j as u64; }",
    ],
    ids=["written_out", "unrolled"],
)
def test_no_function_of_a_long_kernel_is_much_larger_than_a_piece(body):
    module = finished(f"#[cuda_device::kernel] pub fn k(i: usize, o: &mut [u64]) {{ {body} }}", "llvm-opt")
    weights = [sum(map(weight_of, function.body.walk())) for function in defined_functions(module)]
    assert sum(weights) > SplitHugeFunctionsPass.size
    assert max(weights) < 1.1 * SplitHugeFunctionsPass.piece


@pytest.mark.parametrize("name", ["bytecode_machine", "shortest_paths"])
def test_a_program_that_is_split_into_small_pieces_gives_the_same_results(name, native_device):
    source, inputs = (INPUTS / "programs" / f"{name}.rs").read_text(), list(range(1, 40))
    counts = []

    class Split(SplitHugeFunctionsPass):
        def apply(self, ctx, op):
            before = len(op.ops)
            super().apply(ctx, op)
            counts.append(len(op.ops) - before)

    passes = {Split.name if native_device == "cuda" else "codegen": [Split(size=0, piece=6)]}
    assert device_results(source, inputs, native_device, passes=passes) == native_results(source, inputs)
    assert counts[0] > 10


def test_a_long_chain_of_adapters_has_its_inlining_decided_ahead_of_llvm():
    def marked(adapters, mark):
        chain = ".map(|x| x ^ 5).filter(|x| x % 3 != 1).skip(1)" * adapters
        source = f"#[cuda_device::kernel] pub fn k(n: u64, o: &mut u64) {{ *o = (0..n){chain}.sum(); }}"
        functions = defined_functions(finished(source, "llvm"))
        return sum(mark in function.properties for function in functions)

    assert marked(3, "always_inline") > 10 * marked(1, "always_inline")
    assert marked(3, "no_inline") == 0
    assert marked(8, "no_inline") > 0
