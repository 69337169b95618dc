"""With `specialize=True`, `cpu` runs what the GPU's optimiser makes."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from xdsl.passes import ModulePass

import xmir
from xmir import roads
from xmir.dialects.llvm.metadata import rounds_of
from xmir.options import Options

SOURCE = """
use cuda_device::{DisjointSlice, SharedArray, kernel, thread, warp};

#[inline(never)]
fn lane() -> usize {
    thread::threadIdx_x() as usize
}

#[kernel]
pub fn gather(x: &[f32], mut out: DisjointSlice<f32>) {
    if let Some(out) = out.get_mut(thread::index_1d()) {
        *out = x[lane()].sin();
    }
}

#[kernel]
pub fn mirror(x: &[f32], mut out: DisjointSlice<f32>) {
    static mut TILE: SharedArray<f32, 32> = SharedArray::UNINIT;
    unsafe { TILE[lane()] = x[lane()] };
    thread::sync_threads();
    let mirrored = warp::shuffle_xor_f32(unsafe { TILE[31 - lane()] }, 1);
    if let Some(out) = out.get_mut(thread::index_1d()) {
        *out = mirrored;
    }
}
"""


@dataclass(frozen=True)
class Spy(ModulePass):
    name = "spy"
    seen: list = field(default_factory=list)

    def apply(self, ctx, op):
        self.seen.append((rounds_of(op), {each.name for each in op.walk()}))


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    path, spy = tmp_path_factory.mktemp("road") / "road.rs", Spy()
    path.write_text(SOURCE)
    return xmir.compile(path, "cpu", specialize=True, passes={"llvm-optimize": [spy]}), spy


def test_the_loop_passes_see_the_first_round_and_the_special_registers(compiled):
    kernels, spy = compiled
    x, out = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
    kernels.gather[1, 8](x, out)
    np.testing.assert_allclose(out, np.sin(x), atol=1e-6)
    rounds, ops = spy.seen[0]
    assert rounds == 1
    assert "nvvm.read.ptx.sreg.tid.x" in ops


def test_threads_still_meet(compiled):
    x, out = np.arange(32, dtype=np.float32), np.zeros(32, np.float32)
    compiled[0].mirror[1, 32](x, out)
    np.testing.assert_array_equal(out, x[::-1][np.arange(32) ^ 1])


def test_a_panic_keeps_its_line_and_thread(compiled):
    with pytest.raises(xmir.KernelPanic, match="index out of bounds") as caught:
        compiled[0].gather[1, 8](np.zeros(7, np.float32), np.zeros(8, np.float32))
    assert (caught.value.position.line, caught.value.thread) == (12, (7, 0, 0))


def test_only_the_option_takes_that_road():
    optimising = {*roads.LOOP_PASSES, "llvm-optimize", "sink-below-checks"} - {*roads.ONLY_FOR_GPU}
    assert optimising <= {*roads.road_to("cpu", Options(specialize=True))}
    assert not optimising & {*roads.road_to("cpu", Options())}
