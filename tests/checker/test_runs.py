"""Sound programs on `check`: their results, the schedule, limits, and what a report shows."""

import csv
import itertools
import re
from pathlib import Path

import numpy as np
import pytest

import xmir
from xmir.checker import Machine, Schedule, scheduler
from xmir.dialects.parsing import parse_module
from xmir.errors import CheckIncomplete

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "inputs" / "cases"
EXPECTED = list(csv.DictReader((CASES / "expected.tsv").read_text().splitlines(), delimiter="\t"))

SOURCE = """\
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
pub fn tickets(next: &AtomicU32, mut out: DisjointSlice<u32>) {
    *out.get_mut(thread::index_1d()).unwrap() = next.fetch_add(1, Ordering::Relaxed);
}

#[kernel]
pub fn count_up(mut n: u64) {
    while n != 0 { n += 1 }
}

#[kernel]
pub fn wait_for_the_last_block(flag: &AtomicU32) {
    if thread::blockIdx_x() + 1 == thread::gridDim_x() { flag.store(1, Ordering::Relaxed) }
    while flag.load(Ordering::Relaxed) == 0 {}
}

#[kernel]
pub fn wait_a_while(flag: &AtomicU32, out: &mut u32) {
    while flag.load(Ordering::Relaxed) == 0 && *out < 1000 { *out += 1 }
    (0..1000).any(|_| flag.load(Ordering::Relaxed) == 1);
}

static mut COUNT: u32 = 0;
static mut KEPT: Option<&'static mut u32> = None;

#[kernel]
pub fn keep() {
    unsafe { KEPT = Some(&mut *&raw mut COUNT) };
}

#[kernel]
pub fn add_directly() {
    unsafe { COUNT += 1 };
}

#[kernel]
pub fn add_through_the_kept_reference(out: &mut u32) {
    let Some(count) = (unsafe { &mut *&raw mut KEPT }) else { panic!("nothing is kept") };
    **count += 1;
    *out = **count;
}

fn get(p: *const u32) -> u32 {
    unsafe { p.read() }
}

#[kernel]
pub fn read_each(x: &[u32]) {
    get(x.as_ptr().wrapping_add(thread::index_1d().get()));
}

#[kernel]
pub fn recurse(n: u32) {
    fn deeper(n: u32) -> u32 { if n == 0 { 0 } else { 1 + deeper(n - 1) } }
    assert!(deeper(n) == n);
}
"""


@pytest.fixture(scope="module")
def kernels():
    return xmir.compile(SOURCE, device="check")


def line_of(text):
    return SOURCE[: SOURCE.index(text)].count("\n") + 1


def zeros(n=1):
    return np.zeros(n, np.uint32)


@pytest.mark.parametrize("file", sorted({row["file"] for row in EXPECTED}))
def test_cases_give_rustcs_results(file):
    wrapper = "#[cuda_device::kernel] pub fn run_case(x: u64, out: &mut u64) { *out = case(x) }"
    kernel = xmir.compile(f"{(CASES / file).read_text()}\n{wrapper}", device="check").run_case[1, 1]
    for row in [row for row in EXPECTED if row["file"] == file][:3]:
        out = np.zeros(1, np.uint64)
        kernel(int(row["x"]), out)
        assert out[0] == int(row["result"])


def test_first_gives_what_cpu_gives():
    def results(device):
        first, x = (
            xmir.compile(ROOT / "examples" / "first.rs", device=device),
            np.sin(np.arange(300, dtype="f")),
        )
        y, filtered, sums, steps = np.ones(300, "f"), np.zeros(40, "f"), np.zeros(2, "f"), np.zeros(3, "i")
        first.saxpy[2, 256](0.3, x, y)
        first.fir[2, 32](x, x[:5].copy(), filtered)
        first.block_sums[2, 256](x, sums)
        first.collatz[1, 32](np.array([1, 27, 2**64 - 1], np.uint64), steps)
        return [out.tobytes() for out in (y, filtered, sums, steps)]

    assert results("check") == results("cpu")


def test_a_seed_fixes_the_schedule(kernels):
    def order(seed):
        out = zeros(32)
        kernels.tickets[4, 8].configure(seed=seed)(zeros(), out)
        assert sorted(out) == list(range(32))
        return list(out)

    assert order(0) == list(range(32))
    assert order(1) == order(1) != order(2)


def test_chosen_blocks_of_a_huge_grid(kernels):
    out = np.full(12, 99, np.uint32)
    coverage = kernels.tickets[2**30, 4].configure(blocks=[0, 2])(zeros(), out)
    assert list(out) == [0, 1, 2, 3, 99, 99, 99, 99, 4, 5, 6, 7]
    assert coverage.partial
    assert str(coverage).startswith(f"partial: checked 2 of {2**30} blocks")
    assert not kernels.tickets[2, 4].configure(blocks=[0, 1])(zeros(), out).partial


def test_a_block_may_wait_for_a_later_one_unless_that_was_not_chosen(kernels):
    kernels.wait_for_the_last_block[5, 2](zeros())
    with pytest.raises(CheckIncomplete, match="not chosen"):
        kernels.wait_for_the_last_block[5, 2].configure(blocks=[0])(zeros())


def test_a_spin_that_gives_up_is_no_deadlock(kernels):
    out = zeros()
    kernels.wait_a_while[1, 1](zeros(), out)
    assert out[0] == 1000


def test_the_step_limit_is_an_error_of_its_own(kernels):
    with pytest.raises(CheckIncomplete, match="step limit") as caught:
        kernels.count_up[1, 1].configure(step_limit=50_000)(1)
    assert caught.value.diagnostic.position.line == line_of("while n != 0")
    kernels.count_up[1, 1].configure(step_limit=50_000)(2**64 - 100)


def test_deep_recursion_needs_no_python_stack(kernels):
    kernels.recurse[1, 1](20_000)


def test_statics_keep_their_values_and_tags_between_launches():
    kernels, out = xmir.compile(SOURCE, device="check"), zeros()
    with pytest.raises(xmir.KernelPanic, match="nothing is kept"):
        kernels.add_through_the_kept_reference[1, 1](out)
    kernels.add_directly[1, 1]()
    kernels.keep[1, 1]()
    kernels.add_through_the_kept_reference[1, 1](out)
    assert out[0] == 2
    kernels.add_directly[1, 1]()
    with pytest.raises(xmir.UndefinedBehavior, match="Disabled"):
        kernels.add_through_the_kept_reference[1, 1](out)


def test_a_report_names_the_thread_and_the_calls(kernels):
    with pytest.raises(xmir.UndefinedBehavior) as caught:
        kernels.read_each[2, 4](zeros(6))
    headline, thread, *frames = str(caught.value).splitlines()
    assert re.search(
        rf":{line_of('p.read()')}:\d+: error: .* offset 24 of the argument `x`, which has 24", headline
    )
    assert thread == "note: in block (1, 0, 0), thread (2, 0, 0)"
    assert re.search(r"inside `.*::get`", frames[-2])
    assert re.search(rf":{line_of('get(x.as_ptr')}:\d+: note: inside `read_each`", frames[-1])


def launch(body, **schedule):
    module = parse_module(f"mir.func kernel @k() {{\n{body}\nmir.return\n}}", "k.mlir")
    return Machine(module, {}).launch("k", (3, 1, 1), (1, 1, 1), 0, [], schedule=Schedule(**schedule))


def test_what_is_not_modelled_never_passes():
    with pytest.raises(CheckIncomplete, match=r"k.mlir:2:.*cannot check: the intrinsic `mystery`"):
        launch('mir.intrinsic "mystery"() : () -> ()')


def test_an_argument_that_the_launcher_would_refuse():
    module = parse_module("mir.func kernel @k(%flag: i1) { mir.return }", "k.mlir")
    with pytest.raises(xmir.UndefinedBehavior, match="expected a bool, got 0x02, in the argument `flag`"):
        Machine(module, {}).launch("k", (1, 1, 1), (1, 1, 1), 0, [b"\2"])


def test_progress_is_shown_as_time_passes(monkeypatch):
    shown = []
    monkeypatch.setattr(scheduler, "monotonic", itertools.count().__next__)
    launch("", progress=shown.append)
    assert [coverage.blocks_run for coverage in shown] == [1, 2, 3]


def test_an_intrinsic_gives_back_an_array_of_zero_sized_elements():
    source = """#[cuda_device::kernel] pub fn k(out: &mut usize) {
        let (units, n) = core::hint::black_box(([(); 1 << 40], 2));
        *out = units.len() + n;
    }"""
    out = np.zeros(1, np.uint64)
    xmir.compile(source, device="check").k[1, 1](out)
    assert out[0] == 2**40 + 2
