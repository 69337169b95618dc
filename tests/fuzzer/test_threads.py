"""The profile `threads`: what it writes, how `check` goes on past its mistakes, and how results are judged."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

import xmir
from xmir.checker.mistakes import Mistake
from xmir.errors import Deadlock
from xmir.fuzzer.campaign import Plan, advance
from xmir.fuzzer.kernels.program import KINDS, RACE_FREE
from xmir.fuzzer.kernels.results import DeviceRun
from xmir.fuzzer.profiles import PROFILES
from xmir.fuzzer.running.columns import columns_for
from xmir.fuzzer.running.native import run_natively
from xmir.fuzzer.running.outcomes import Outcome
from xmir.fuzzer.threads import generate, results
from xmir.fuzzer.trials import judge_programs
from xmir.fuzzer.verdicts import judge
from xmir.runtime.kernels import library_of

THREADS = PROFILES["threads"]
SIGNS = (
    *(
        f".{name}("
        for name in ("row", "column", "slice", "narrow", "step_by", "flip", "transpose", "permute")
    ),
    *(f".{name}(" for name in ("try_get", "update", "store", "store_clipped", "iter", "contains")),
    *(f".atomic_{name}(" for name in ("add", "min", "xor", "update", "compare_exchange", "load", "store")),
    *(
        f"{group}::{name}("
        for group in ("warp", "block")
        for name in ("sync", "reduce", "inclusive_scan", "exclusive_scan", "broadcast", "share_of")
    ),
    *("::from_below(", "::from_above(", "::from_xor(", "::ballot(", "::any(", "::all("),
    *(".load::<", ".load_or::<", "shared!(Affine;", "shared!(bf16;", "return;"),
)


@pytest.fixture(scope="module")
def programs():
    return [generate(seed) for seed in range(400)]


def test_programs_forbid_unsafe_code_have_every_feature_and_read_back(programs):
    bodies = "\n".join(line for program in programs for line in program.body)
    assert [sign for sign in SIGNS if sign not in bodies] == []
    assert {program.kind for program in programs} == set(KINDS)
    texts = [THREADS.show(program) for program in programs[:50]]
    assert THREADS.batch_source(dict(enumerate(texts))).startswith("#![forbid(unsafe_code)]")
    assert [THREADS.parse(text, "p.rs") for text in texts] == programs[:50]


def test_a_tensor_that_leaves_its_slice_is_refused(programs):
    text = re.sub(r"\[\((\d+), -?\d+\)\]", r"[(\1, 999)]", THREADS.show(programs[0]))
    with pytest.raises(xmir.CompileError, match=r"p\.rs: error: .* to lie within its slice"):
        THREADS.parse(text, "p.rs")


def test_check_runs_every_seed_and_the_compiled_devices_every_race_free_one(programs):
    for seed, program in enumerate(programs):
        columns = {*columns_for(["check", "cpu", "cuda"], seed, THREADS)}
        assert columns >= ({"check", "cpu-O3", "cuda-variants"} if program.kind == RACE_FREE else {"check"})


def test_a_program_of_each_kind_agrees(programs):
    chosen = [next(program for program in programs if program.kind == kind) for kind in KINDS]
    assert judge_programs(THREADS, chosen, ["rustc-O0", "check", "cpu-O3"], 300) == [None] * 3


def test_a_campaign_is_compiled_for_just_the_seeds_that_a_gpu_runs(programs):
    seeds = range(1, 7)
    plan = Plan(seeds, 0, ("cuda",), 300, compile_only=True, profile=THREADS)
    (export,) = advance(plan, seeds, None, "").exports
    assert export.indices == [seed for seed in seeds if programs[seed].kind == RACE_FREE] != []


def test_the_native_model_finds_a_race_in_a_kernel_that_claims_to_have_none(programs):
    program = next(one for one in programs if one.kind == RACE_FREE)
    lines = ("let tile_1 = shared!(u32; 65);", "tile_1.set([thread::rank()], 1);")
    bodies = [(*lines, barrier, "tile_1.get([0]);") for barrier in ("block::sync();", "warp::sync();")]
    launches = (program.launches[0]._replace(block=(33, 1, 1)),)
    sources = [THREADS.show(replace(program, body=body, launches=launches)) for body in bodies]
    outcomes = run_natively(THREADS, dict(enumerate(sources)), 0, 300)
    assert [outcome.status for outcome in outcomes.values()] == ["ok", "undefined"]


def test_the_native_model_lets_only_a_store_come_first(programs):
    program = next(one for one in programs if one.kind == RACE_FREE)
    accesses = ("atomic_store([0], 1)", "atomic_add([0], 1)", "get([0])")
    bodies = [("let tile_1 = shared!(u32; 1);", f"tile_1.{access};") for access in accesses]
    sources = [THREADS.show(replace(program, body=body)) for body in bodies]
    outcomes = run_natively(THREADS, dict(enumerate(sources)), 0, 300)
    assert [outcome.status for outcome in outcomes.values()] == ["ok", "undefined", "undefined"]


MISTAKEN = """
use cuda_device::prelude::*;

#[kernel]
pub fn mistaken(y: TensorMut<u8, 1>, first: u32, then: u32) {
    let is_first = thread::rank() == 0;
    match first {
        0 => y.set([0], 7),
        1 if is_first => block::sync(),
        1 => { y.get([0]); block::sync() }
        2 | 3 if is_first => return,
        2 => block::sync(),
        3 => { warp::from_xor(1u32, 1); }
        _ if is_first => block::sync(),
        _ => warp::sync(),
    }
    match then {
        1 if !is_first => unsafe { *y.as_ptr().add(1) = 1 },
        2 if !is_first => y.set([0], unsafe { *y.as_ptr().cast::<bool>() } as u8),
        _ => {}
    }
}
"""


@pytest.fixture(scope="module")
def mistaken():
    with pytest.warns(xmir.KernelWarning):
        return xmir.compile(MISTAKEN, "check")


@pytest.mark.parametrize(("first", "mistake"), [*enumerate(Mistake)])
def test_a_mistake_hides_no_later_stray_access_or_invalid_value(mistaken, first, mistake):
    launch, device, told = mistaken.mistaken[1, 2], library_of(mistaken).program, []
    device.forgive = told.append
    launch(np.uint8([7]), first, 0)
    assert set(told) == {mistake}
    for then, report in ((1, "out.of.bounds"), (2, "bool")):
        with pytest.raises(xmir.UndefinedBehavior, match=report):
            launch(np.uint8([7]), first, then)


def test_a_deadlock_is_told_from_undefined_behaviour_by_its_type(mistaken):
    library_of(mistaken).program.forgive = [].append
    with pytest.raises(Deadlock):
        mistaken.mistaken[1, 2](np.uint8([7]), len(Mistake), 0)


@pytest.mark.parametrize(
    ("launch", "panic", "stores", "complaint"),
    [
        (0, None, {"y[0]": 1}, None),
        (0, None, {"y[0]": 2}, "y[0] is 0x2, but natively 0x1"),
        (0, (9, "index"), {}, "but natively none"),
        (1, (12, "index"), {"y[1]": 5}, None),
        (1, (10, "index"), {}, "at line 10"),
        (1, None, {}, "no panic, but natively one at line 9"),
    ],
)
def test_a_race_free_launch_leaves_the_models_stores_or_has_one_of_its_panics(
    launch, panic, stores, complaint
):
    printed = "\n".join(map(json.dumps, [[[], "", {"y[0]": 1}], [[1012, 1009], "", {}]]))
    device = Outcome("ok", values=[DeviceRun(launch, "the kernel", 0, panic, stores)])
    verdict = judge({"rustc-O0": results.native_outcome(printed.encode()), "cpu-O3": device}, THREADS)
    assert complaint in verdict.explanation if complaint else verdict is None


def test_a_store_between_a_tensors_elements_is_stray(programs):
    trips, totals, *others = programs[0].launches[0].arguments
    spaced = programs[0].launches[0]._replace(arguments=(trips, totals._replace(axes=((2, 2),)), *others))
    program = replace(programs[0], launches=(spaced,))
    runs = {at: [DeviceRun(0, "the kernel", 0, None, {f"totals_0[{at}]": 1})] for at in range(-1, 4)}
    assert [at for at in runs if results.stray_store(program, runs[at])] == [-1, 1, 3]
