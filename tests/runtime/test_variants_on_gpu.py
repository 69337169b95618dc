"""What only a GPU can show of variants."""

import gc

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS

pytestmark = pytest.mark.gpu


@pytest.fixture
def kernels():
    yield xmir.compile(INPUTS / "variants.rs", "cuda")
    xmir.synchronize()


@pytest.fixture
def torch(kernels):
    return pytest.importorskip("torch")


def counting(torch, count):
    return torch.arange(count, dtype=torch.int32, device="cuda")


def unsigned(torch, *tensors):
    return [tensor.view(torch.uint32) for tensor in tensors]


def test_each_view_gets_the_loads_that_it_allows(kernels, torch):
    x, y = counting(torch, 40), counting(torch, 32)
    for skipped in (0, 1, 4, 2, 0, 3):
        kernels.quads[1, 8].enqueue(*unsigned(torch, x[skipped : skipped + 32], y))
        assert y.tolist() == list(range(skipped + 1, skipped + 33))
        assert ("ld.global.nc.v4" in kernels.quads.ptx) == (skipped % 4 == 0)


def test_a_kernel_stays_right_past_2_to_the_32_elements(kernels, torch):
    for length in (1000, 2**31 - 1, 2**31, 2**32 + 1000):
        marks = torch.zeros(length + 1, dtype=torch.uint8, device="cuda")
        kernels.mark[length // 256 + 1, 256](marks[:length])
        places = [at for at in (0, 2**31 - 2, 2**31 - 1, 2**31, 2**32 - 1, 2**32, length - 1) if at < length]
        assert [int(marks[at]) for at in places] == [at % 251 + 1 for at in places]
        assert marks[:length].min() == 1 and marks[length] == 0


def test_a_grid_past_2_to_the_32_threads_marks_a_short_slice_once(kernels):
    for blocks in (1, 2**21, 2**22 + 1):
        kernels.mark[blocks, 1024](marks := np.zeros(1000, np.uint8))
        assert marks.tolist() == [at % 251 + 1 for at in range(1000)]


def test_a_graph_captures_variants_that_are_not_yet_compiled(kernels, torch):
    x, y, graph = counting(torch, 40), counting(torch, 64), torch.cuda.CUDAGraph()
    gc.collect()
    with torch.cuda.graph(graph):
        kernels.quads[2, 4].enqueue(*unsigned(torch, x[:32], y[:32]))
        kernels.quads[2, 4].enqueue(*unsigned(torch, x[1:33], y[32:]))
    graph.replay()
    assert y.tolist() == [*range(1, 33), *range(2, 34)]


def test_variants_report_one_panic_between_them(kernels, torch):
    x, y = counting(torch, 40), counting(torch, 32)
    for _ in range(2):
        for skipped in (0, 1):
            kernels.quads[1, 8].enqueue(*unsigned(torch, x[skipped : skipped + 28], y))
    with pytest.raises(xmir.KernelPanic):
        xmir.synchronize()
    for skipped in (0, 1):
        kernels.quads[1, 8].enqueue(*unsigned(torch, x[skipped : skipped + 28], y))
    with pytest.raises(xmir.KernelPanic) as panic:
        xmir.synchronize()
    assert not getattr(panic.value, "__notes__", ())


def test_a_saved_module_runs_with_no_compiler(kernels, tmp_path, monkeypatch):
    xmir.save(kernels, tmp_path / "variants.xmir")
    for ptxas, is_general in [("", False), ("no-such-program", True)]:
        monkeypatch.setenv("XMIR_PTXAS", ptxas)
        mark = xmir.load(tmp_path / "variants.xmir", "cuda").mark
        mark[1, 3](marks := np.zeros(3, np.uint8))
        assert (marks.tolist(), ".entry tick" in mark.ptx) == ([1, 2, 3], is_general)


def test_occupancy_is_the_drivers(kernels, torch):
    from cuda.bindings import driver

    from xmir.runtime.cuda.driver import call

    source = """use cuda_device::*; #[kernel] pub fn reverse(values: &mut [u32; 100]) {
        static mut TILE: SharedArray<u32, 300> = SharedArray::UNINIT;
        let held: [u32; 100] = core::array::from_fn(|i| unsafe { (&raw const values[i]).read_volatile() });
        unsafe { (&raw mut TILE).cast::<u32>().add(held[0] as usize).write_volatile(1) };
        #[unroll] for i in 0..100 { unsafe { (&raw mut values[i]).write_volatile(held[99 - i]) } }
    }"""
    reverse = xmir.compile(source, "cuda").reverse
    torch.zeros(1, device="cuda")
    most = torch.cuda.get_device_properties(0).max_threads_per_multi_processor
    for kernel in (reverse, kernels.mark):
        module = call(driver.cuModuleLoadData, kernel._code.cubin)
        function = call(driver.cuModuleGetFunction, module, kernel.name.encode())
        for threads in (1, 32, 96, 160, 256, 500, 768, 1024):
            for size in (0, 6144, 6145, 20000, 45000):
                blocks = call(driver.cuOccupancyMaxActiveBlocksPerMultiprocessor, function, threads, size)
                assert kernel.occupancy(threads, size) == blocks * -(-threads // 32) * 32 / most, (
                    threads,
                    size,
                )
