"""Launches run variants, and nothing but their speed shows it."""

import functools
import gc
import mmap
import random
import sys
import types
import warnings
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from xdsl.passes import ModulePass

import xmir
from support.runtime import INPUTS, line_of
from xmir import loading, pipeline
from xmir.dialects.limits import collect_recent_garbage
from xmir.options import Options
from xmir.plumbing.cache import Section
from xmir.runtime.arguments.packet import aligned_bytes
from xmir.runtime.kernels import library_of
from xmir.runtime.storage import cache
from xmir.runtime.variants import MOST_EXACT, MOST_VARIANTS, Variants

SOURCE = INPUTS / "variants.rs"
FILL = """use cuda_device::*;
#[kernel] pub fn fill(mut out: DisjointSlice<u32>) {
    if let Some(out) = out.get_mut(thread::index_1d()) { %s; *out = 4321 }
}"""


@pytest.fixture
def kernels(native_device):
    return xmir.compile(SOURCE, native_device, specialize=True)


@functools.cache
def for_gpu():
    return xmir.compile(SOURCE, "cuda", arch="sm_90")


def facts_of(kernel):
    """Of the variant that its latest launch ran."""
    variant = kernel._origin[1]
    return variant and variant.facts


def words(count, skipped=0):
    return aligned_bytes(4 * (count + skipped)).view(np.uint32)[skipped:]


@pytest.fixture
def trips(monkeypatch, tmp_path):
    """What is imported and what is compiled for a GPU, from an empty cache."""
    monkeypatch.setattr(cache, "KERNELS", Section(tmp_path / "cache"))
    made, load, for_cuda = [], loading.load, pipeline.for_cuda

    def noting_load(source, *arguments, **keywords):
        made.append("rustc")
        return load(source, *arguments, **keywords)

    def noting_code(*arguments, variant, **keywords):
        made.append("variant" if variant else "general")
        return for_cuda(*arguments, variant=variant, **keywords)

    monkeypatch.setattr(loading, "load", noting_load)
    monkeypatch.setattr(pipeline, "for_cuda", noting_code)
    return made


class Chooser:
    """Chooses as a device does, and compiles nothing."""

    def __init__(self, name):
        self.entry = for_gpu()[name]._entry
        self.variants = Variants(self.entry, library_of(for_gpu()).build.plan("cuda", "sm_90"))

    def __call__(self, grid, block, *arguments, busy=False):
        shape = self.entry.geometry.check((grid, block))
        data = self.entry.marshaller.marshal(arguments, None)[0]
        return self.variants.resolve(
            *shape, data, lambda variant: (variant.facts, ""), lambda: "general", lambda: busy
        )


@pytest.mark.parametrize(
    "number",
    [0, 1, 4, 12, 16, 255, 256, 2**15 - 1, 2**15, 2**16, 2**31 - 1, 2**31, 2**32, 2**32 + 16, 2**64 - 1],
)
def test_the_facts_of_a_size_are_exact(number):
    choose, out = Chooser("sizes"), np.zeros(6, np.uint64)
    choose(1, 1, 16, 0, 0, out)
    facts = choose(1, 1, number, 0, 0, out)
    stated = [0 in facts.small, 0 in facts.multiples_of_4, 0 in facts.multiples_of_16]
    assert stated == [number < 2**31, number % 4 == 0, number % 16 == 0]
    assert (0 in facts.tiny) == (number < 2**15)


@pytest.mark.parametrize("threads", [1, 96, 1024])
def test_a_grid_is_stated_small_only_below_2_to_the_31_threads(threads):
    choose, last_small = Chooser("mark"), (2**31 - 1) // threads
    for blocks in (1, 2**21 - 1, 2**21, last_small, min(last_small + 1, 2**31 - 1)):
        most = choose(blocks, threads, np.zeros(1, np.uint8)).most_blocks
        assert blocks <= most and (most * threads < 2**31) == (blocks <= last_small)


def test_seeds_and_counters_breed_no_variants():
    choose, table, out, numbers = Chooser("sample"), words(8), words(2), random.Random(0)
    seeds = [0, 16, *(numbers.getrandbits(64) for _ in range(30))]
    assert len({choose(1, 1, seed, step, seed, table, out) for step, seed in enumerate(seeds)}) == 1


def test_many_shapes_settle_on_a_few_variants_that_fit():
    choose, numbers, chosen = Chooser("quads"), random.Random(0), []
    for _ in range(500):
        skipped, block = (
            numbers.choice([0, 0, 1, 4]),
            (numbers.randrange(1, 200), numbers.choice([1, 1, 2]), 1),
        )
        arguments = words(4, skipped), words(4)
        chosen.append(facts := choose(1, block[:2], *arguments))
        assert Chooser("quads")(1, block[:2], *arguments).implies(facts)
    assert MOST_EXACT < len(set(chosen)) <= MOST_VARIANTS
    assert set(chosen[100:]) <= set(chosen[:100])
    assert all(2 in facts.multiples_of_16 and facts.small == (1, 3) for facts in chosen)


def test_past_the_last_variant_comes_the_general_kernel():
    choose, out = Chooser("sizes"), aligned_bytes(48).view(np.uint64)
    chosen = [choose(1, threads, 16, 0, 0, out) for threads in range(1, MOST_EXACT + 2)]
    for n, signed, length in [(4, 0, 0), (1, 0, 0), (2**31 + 1, 0, 0), (1, -1, 0), (1, 0, 2**31)]:
        chosen.append(choose(1, 32, n, signed, length, out))
    assert len(set(chosen[:MOST_VARIANTS])) == MOST_VARIANTS
    assert chosen[MOST_VARIANTS:] == ["general"] * 2
    assert choose(1, 1, 16, 0, 0, out) == chosen[0]


def test_a_busy_device_makes_do_with_a_loaded_variant_for_a_while():
    choose, out = Chooser("quads"), words(4)
    misaligned = choose(1, 4, words(4, 1), out, busy=True)
    assert choose(1, 8, words(4), out, busy=True).block == (8, 1, 1)
    assert 0 not in choose(1, 8, words(4, 1), out, busy=True).multiples_of_16
    chosen = [choose(1, 4, words(4), out, busy=True) for _ in range(100)]
    assert chosen[0] == misaligned and 0 in chosen[-1].multiples_of_16


def test_sizes_at_each_boundary(kernels):
    out = np.zeros(6, np.uint64)
    for n, signed in [
        (16, 0),
        (20, 1),
        (2**31 - 1, 2**31 - 1),
        (2**31, -1),
        (2**32, -(2**31)),
        (2**32 + 7, 0),
    ]:
        kernels.sizes[1, 1](n, signed, n, out)
        assert out.tolist() == [n // 3, n % 16, n < 2**31, signed < 0, n // 3, n % 4]
        assert (0 in facts_of(kernels.sizes).small) == (n < 2**31)


def test_fields_at_each_boundary(kernels):
    x, out, stated = np.arange(8, dtype=np.uint32), np.zeros(4, np.uint64), []
    for n, shift in [(16, 0), (2**15, 0), (2**31, 0), (2**32 + 7, -1)]:
        kernels.fields[1, 1]((4, 2.0, [n, 3], (shift, 0)), x, out)
        assert out.tolist() == [n // 3, 3 * n < 2**31, shift < 0, 14]
        stated.append(len(facts_of(kernels.fields).small) + len(facts_of(kernels.fields).tiny))
    assert stated == [9, 8, 7, 5]
    for first, width in [(5, 3), (4, 4)]:
        with pytest.raises(xmir.KernelPanic, match="index out of bounds"):
            kernels.fields[1, 1]((first, 2.0, [16, width], (0, 0)), x, out)


def test_the_rank_and_the_block_may_change(kernels):
    out = words(6)
    for grid, block in [
        ((3, 1, 1), (5, 1, 1)),
        ((3, 2, 1), (5, 1, 1)),
        ((3, 1, 2), (5, 1, 1)),
        ((3, 1, 1), (5, 1, 2)),
    ]:
        kernels.last_place[grid, block](out)
        assert (out + 1).tolist() == [*grid, *block]
        assert facts_of(kernels.last_place).block == block


def test_a_stride_is_one_only_where_it_is():
    kernels, out = xmir.compile(SOURCE, "cpu", specialize=True), words(1)
    table = np.arange(257 * 4, dtype=np.uint32).reshape(4, 257)
    for view, ones in [(table, (4,)), (table.T, (3,)), (table[::-1, ::-1], ())]:
        kernels.corner[1, 1](view, out)
        assert (out[0], facts_of(kernels.corner).ones) == (view[-1, -1], ones)


def test_views_at_every_alignment_and_their_panics(kernels):
    x = words(40)
    x[:] = range(40)
    for skipped in (0, 1, 2, 4):
        y = words(32, skipped)
        kernels.quads[1, 8](x[skipped : skipped + 32], y)
        assert y.tolist() == list(range(skipped + 1, skipped + 33))
        with pytest.raises(xmir.KernelPanic, match="index out of bounds") as panic:
            kernels.quads[1, 8](x[skipped : skipped + 28], y)
        assert (panic.value.position.line, panic.value.thread) == (line_of("variants", "x[i].map"), (7, 0, 0))


def test_a_slice_longer_than_2_to_the_32():
    kernels, out = xmir.compile(SOURCE, "cpu", specialize=True), np.zeros(1, np.uint8)
    memory = np.frombuffer(mmap.mmap(-1, 2**32 + 2, flags=mmap.MAP_PRIVATE), np.uint8)
    for value, length in enumerate([2**31 - 1, 2**31, 2**32 + 2], 1):
        memory[length - 1] = value
        kernels.pick[1, 1](memory[:length], length - 1, out)
        assert out == value
    with pytest.raises(xmir.KernelPanic):
        kernels.pick[1, 1](memory[:8], 2**32 + 1, out)


def test_a_constant_reaches_earlier_and_later_variants(kernels):
    for scale, threads in [(10, 4), (100, 4), (None, 8)]:
        if scale:
            xmir.set_constant(kernels, "SCALE", factor := scale)
        kernels.scaled[1, threads](out := words(4))
        assert out.tolist() == [2 * factor, 3 * factor, 5 * factor, 7 * factor]
        assert facts_of(kernels.scaled).block == (threads, 1, 1)


def test_statics_and_addresses_are_those_of_one_program(kernels):
    out, address = words(2), np.zeros(1, np.uint64)
    kernels.tick[1, 1](out[:1])
    kernels.tick[1, 1](out[1:])
    assert out.tolist() == [1, 2]
    kernels.give_address[1, 1](address)
    kernels.is_address[1, 1](int(address[0]), out[:1])
    kernels.give_function[1, 1](address)
    kernels.call_function[1, 1](address, out[1:])
    assert out.tolist() == [1, 42]


CHOOSES = """use cuda_device::*;
fn twice(x: u64) -> u64 { 2 * x }
fn thrice(x: u64) -> u64 { 3 * x }
#[inline(never)] fn apply(function: fn(u64) -> u64, x: u64) -> u64 { function(x) }
#[kernel] pub fn choose(x: u64, out: &mut [u64]) {
    let function = if x > 5 { twice as fn(u64) -> u64 } else { thrice };
    out[0] = apply(function, x);
    %s
}"""


@pytest.mark.parametrize(
    ("more", "has_variant"),
    [
        ("", True),
        ("out[1] = function as usize as u64;", False),
        ("out[1] = unsafe { (&raw const function).cast::<u64>().read() };", False),
        ("unsafe { (&raw mut out[1]).cast::<fn(u64) -> u64>().write(function) };", False),
        ("static KEPT: [fn(u64) -> u64; 2] = [twice, thrice]; out[1] = KEPT[x as usize % 2](1);", False),
    ],
)
def test_a_function_pointer_allows_variants_unless_it_may_outlive_the_launch(
    native_device, more, has_variant
):
    choose = xmir.compile(CHOOSES % more, native_device, specialize=True).choose
    for x, expected in [(4, 12), (7, 14)]:
        choose[1, 1](x, out := np.zeros(2, np.uint64))
        assert (out[0], bool(facts_of(choose))) == (expected, has_variant)


@pytest.mark.parametrize("type_", ["u8", "i8", "u16", "i16"])
def test_short_divisions_are_right_at_the_ends_of_their_range(native_device, type_):
    source = f"""use cuda_device::prelude::*;
    #[kernel] pub fn divide(x: &[{type_}], out: &mut [[{type_}; 2]]) {{
        let (a, b) = (x[block::x()], x[thread::x()]);
        out[grid::x()] = [a.wrapping_div(b), a.wrapping_rem(b)];
    }}"""
    dtype = np.dtype(f"{type_[0]}{int(type_[1:]) // 8}")
    half = 1 << (8 * dtype.itemsize - 1)
    x = np.array([1, 3, 100, half - 1, half, half + 1, -7, -1]).astype(dtype)
    xmir.compile(source, native_device, specialize=True).divide[8, 8](x, out := np.zeros((64, 2), dtype))
    a, b = np.repeat(x, 8).astype(int), np.tile(x, 8).astype(int)
    assert out.tolist() == np.stack([np.trunc(a / b).astype(int), np.fmod(a, b)], 1).astype(dtype).tolist()


def test_threads_share_variants(kernels):
    def launch(number):
        kernels.mark[8, 1 + number % 2](out := np.zeros(8, np.uint8))
        return out.tolist()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(launch, range(8))) == [list(range(1, 9))] * 8


def test_properties_follow_the_latest_launch():
    kernels = xmir.compile(SOURCE, "cpu", specialize=True)
    assert ".entry tick" in kernels.quads.ptx
    kernels.quads[1, 8](words(32), words(32))
    assert ".entry tick" not in kernels.quads.ptx and ".entry tick" in kernels.mark.ptx
    assert "ld.global.nc.v4" in kernels.quads.ptx and "LDG.E.128" in kernels.quads.sass
    kernels.quads[1, 8](words(32, 1), words(32))
    assert "ld.global.nc.v4" not in kernels.quads.ptx
    assert (kernels.quads.spill_bytes, kernels.quads.remarks) == (0, [])


def test_sass_says_which_tool_it_lacks(monkeypatch):
    monkeypatch.setenv("XMIR_NVDISASM", "no-such-program")
    with pytest.raises(xmir.CompileError, match="XMIR_NVDISASM names 'no-such-program'"):
        _ = for_gpu().quads.sass


def test_occupancy_needs_no_gpu():
    kernel = for_gpu().mark
    assert [kernel.occupancy(block) for block in (32, 256, (16, 48))] == [0.5, 1, 0.75]
    assert [kernel.occupancy(256, size << 10) for size in (75, 76, 228)] == [3 / 8, 2 / 8, 0]
    with pytest.raises(xmir.LaunchError, match="a block of 2048 threads"):
        kernel.occupancy((32, 64))


def test_a_compile_and_a_first_launch_take_one_trip_and_then_none(trips):
    for _ in range(2):
        xmir.compile(FILL % "", "cuda", arch="sm_90").fill._variant_for(1, 32, words(32))
    assert trips == ["rustc", "variant"]


def test_later_code_needs_no_source(trips, tmp_path):
    (path := tmp_path / "fill.rs").write_text(FILL % "")
    fresh, cached = (xmir.compile(path, "cuda", arch="sm_90").fill for _ in range(2))
    path.write_text("junk")
    assert "4321" in cached.ptx
    assert "4321" in fresh._variant_for(1, 32, words(32)).ptx
    assert "4321" in cached._variant_for(1, 64, words(32)).ptx
    assert trips == ["rustc", "general", "variant", "variant"]


def test_a_module_is_restored_as_it_was_loaded():
    from xmir.dialects.printing import print_module

    from_rust = loading.load(SOURCE, Options())
    text = print_module(from_rust.module, locations=True)
    for loaded in (from_rust, loading.load(loading.MlirSource(text), Options())):
        assert print_module(loaded.snapshot.restore(), locations=True) == text


@pytest.mark.parametrize(
    ("source", "arch", "message"),
    [
        (FILL % 'unsafe { ptx_asm!("nonsense;") }', "sm_90", "nonsense"),
        (FILL % "static mut S: SharedArray<u32, 99999> = SharedArray::UNINIT; "
         "unsafe { (&raw mut S).cast::<u32>().add(*out as usize).write_volatile(1) }", "sm_90", "shared"),
        (FILL % "#[unroll] for _ in 0..5000 { core::hint::black_box(0); }", "sm_90", "unrolling would make"),
        (FILL % 'unsafe extern "C" { fn absent(); } unsafe { absent() }', "sm_90", "absent"),
        (FILL % "", "sm_99", "expected an architecture"),
    ],
)  # fmt: skip
def test_what_a_back_end_refuses_is_refused_at_once(source, arch, message):
    with pytest.raises(xmir.CompileError, match=message):
        xmir.compile(source, "cuda", arch=arch)


def test_a_warning_comes_once_and_again_from_the_cache(trips):
    from xmir.dialects.remarks import warning_at

    class Grumble(ModulePass):
        name = "grumble"

        def apply(self, ctx, op):
            warning_at(op.body.block.last_op, "hmm")

    for _ in range(2):
        with warnings.catch_warnings(record=True, action="always") as caught:
            kernel = xmir.compile(FILL % "", "cuda", arch="sm_90", passes=[Grumble()], cache_key="1").fill
            assert len(caught) == 1
            kernel._variant_for(1, 32, words(32))
        assert [one.message.diagnostic for one in caught] == kernel.remarks
    assert trips == ["rustc", "general", "variant"]


def test_a_variant_that_cannot_be_compiled_leaves_the_launch_to_the_general_kernel(trips, monkeypatch):
    def refuse(*arguments, **keywords):
        raise xmir.CompileError("out of order")

    kernel = xmir.compile(FILL % "", "cpu", specialize=True).fill
    monkeypatch.setattr(pipeline, "for_cpu", refuse)
    kernel[1, 2](out := words(2))
    assert out.tolist() == [4321] * 2
    assert ["out of order" in remark.message for remark in kernel.remarks] == [True]


@pytest.mark.parametrize(
    ("body", "options"),
    [
        ("", {"specialize": False}),
        ("", {"opt_level": 1}),
        ("", {"passes": {"codegen": []}}),
        ('unsafe { ptx_asm!("{{ .global .u32 count; red.add.u32 [count], 1; }}") }', {}),
    ],
)
def test_where_there_are_no_variants(body, options):
    kernel = xmir.compile(FILL % body, "cuda", arch="sm_90", **options).fill
    kernel._variant_for(1, 32, words(32))
    assert facts_of(kernel) is None


def test_a_module_that_may_wait_for_its_host_is_known():
    for name, waits in [("launches", True), ("variants", False)]:
        build = library_of(xmir.compile(INPUTS / f"{name}.rs", "cuda", arch="sm_90")).build
        assert build.plan("cuda", "sm_90").may_wait_for_host == waits


def test_a_saved_module_makes_variants_unless_it_is_old_or_told_not_to(tmp_path):
    for name, specialize in [("with", None), ("without", False)]:
        xmir.save(xmir.compile(FILL % "", "cuda", arch="sm_90", specialize=specialize), tmp_path / name)
    for name, specialize, block in [
        ("with", None, (32, 1, 1)),
        ("with", False, None),
        ("without", None, None),
    ]:
        kernel = xmir.load(tmp_path / name, "cpu", specialize=specialize).fill
        assert "4321" in kernel._variant_for(1, 32, words(32)).ptx
        assert (facts_of(kernel) and facts_of(kernel).block) == block
    old = xmir.load(INPUTS / "first-format-1.xmir", "cpu").saxpy
    old._variant_for(1, 32, 2.0, np.ones(4, np.float32), np.ones(4, np.float32))
    assert facts_of(old) is None


BIG_TILE = """use cuda_device::prelude::*;
#[kernel] pub fn through(at: usize, out: &mut u32) {
    let tile = shared!(u32; 20000);
    tile.set([at], 7);
    *out = tile.get([19999]);
}"""


def test_a_variant_keeps_its_shared_arrays_that_move_to_dynamic_memory(native_device, tmp_path):
    kernels = xmir.compile(BIG_TILE, native_device, specialize=True)
    assert kernels.through.shared_bytes == 80000
    xmir.save(kernels, tmp_path / "tile.xmir")
    for kernel in (
        kernels.through,
        xmir.load(tmp_path / "tile.xmir", native_device, specialize=True).through,
    ):
        kernel[1, 1](19999, out := words(1))
        assert (out[0], facts_of(kernel).block) == (7, (1, 1, 1))
        assert (kernel.shared_bytes, kernel.occupancy(1024)) == (80000, 1)


def test_only_kernels_that_reach_nothing_linked_have_variants(tmp_path):
    (tmp_path / "more.ptx").write_text(
        ".version 8.0\n.target sm_90\n.address_size 64\n.visible .func elsewhere() { ret; }\n"
    )
    source = (
        FILL % "" + 'unsafe extern "C" { fn elsewhere(); } #[kernel] pub fn far() { unsafe { elsewhere() } }'
    )
    kernels = xmir.compile(source, "cuda", arch="sm_90", link=[tmp_path / "more.ptx"])
    (tmp_path / "more.ptx").unlink()
    kernels.far._variant_for(1, 32)
    kernels.fill._variant_for(1, 32, words(32))
    assert (facts_of(kernels.far), facts_of(kernels.fill).block) == (None, (32, 1, 1))


def test_a_kernel_that_sorts_has_variants(kernels):
    kernels.middle[1, 1](np.uint32([9, 2, 5]), out := words(1))
    assert out == 5 and facts_of(kernels.middle).small


@pytest.mark.parametrize("is_capturing", [True, False])
def test_a_compile_within_a_capture_frees_no_garbage(monkeypatch, is_capturing):
    class Graph:
        pass

    cuda = types.SimpleNamespace(
        is_initialized=lambda: True, is_current_stream_capturing=lambda: is_capturing
    )
    monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(cuda=cuda))
    seen = []

    class Look(ModulePass):
        name = "look"

        def apply(self, ctx, op):
            graph = Graph()
            graph.cycle, dead = graph, weakref.ref(graph)
            del graph
            collect_recent_garbage(1)
            seen.append(dead() is not None)

    xmir.compile(FILL % "", "check", passes=[Look()])
    assert seen == [is_capturing] and gc.isenabled()


def test_a_compile_goes_on_after_pytorch_has_lost_its_gpu(monkeypatch):
    def lost():
        raise RuntimeError("CUDA error: an illegal memory access was encountered")

    cuda = types.SimpleNamespace(is_initialized=lambda: True, is_current_stream_capturing=lost)
    monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(cuda=cuda))
    monkeypatch.setenv("XMIR_CACHE_BYTES", "0")
    assert "4321" in xmir.compile(FILL % "", "cuda", arch="sm_90").fill.ptx
