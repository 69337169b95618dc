"""The profile `loops`: what it writes, and how results are judged."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from xmir.errors import CompileError
from xmir.fuzzer.kernels import results, shrinking
from xmir.fuzzer.kernels.program import Contents
from xmir.fuzzer.kernels.results import DeviceRun
from xmir.fuzzer.kernels.text import parse_program, show_program
from xmir.fuzzer.loops import generate
from xmir.fuzzer.profiles import PROFILES
from xmir.fuzzer.running.native import run_natively
from xmir.fuzzer.running.outcomes import Outcome
from xmir.fuzzer.verdicts import judge

LOOPS = PROFILES["loops"]
SIGNS = (
    *(f".{name}(" for name in ("zip", "enumerate", "rev", "step_by", "chunks", "chunks_exact", "windows")),
    *(f".{name}(" for name in ("chain", "flat_map", "filter", "iter_mut", "min", "saturating_sub")),
    *(f".{name}(" for name in ("sort_unstable", "swap", "fill", "copy_from_slice")),
    *("..=", "while ", "continue;", "break;", "return;", "assert!(", "[(keys_", " as i32", " as isize"),
    *("threadIdx_x", "threadIdx_y", "threadIdx_z"),
)


@pytest.fixture(scope="module")
def programs():
    return [generate(seed) for seed in range(150)]


def test_programs_are_safe_and_have_every_feature(programs):
    bodies = "\n".join(line for program in programs for line in program.body)
    assert [sign for sign in SIGNS if sign not in bodies] == []
    assert not any("unsafe" in show_program(program) for program in programs)


def test_arguments_lie_on_both_sides_of_every_boundary(programs):
    arguments = [one for program in programs for launch in program.launches for one in launch.arguments]
    numbers = {one for one in arguments if not isinstance(one, Contents)}
    assert {0, 1, 3, 4, 5, 15, 16, 17, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**64 - 1} <= numbers
    assert {0, 1, 2, 3} <= {one.offset for one in arguments if isinstance(one, Contents)}


def test_a_seed_gives_the_same_text_in_any_process_and_it_reads_back(programs):
    command = [sys.executable, "-P", "-m", "xmir.tools.mir_fuzz", "gen", "--profile=loops", "--seed=7"]
    done = subprocess.run(
        command, env={**os.environ, "PYTHONHASHSEED": "random"}, capture_output=True, text=True
    )
    assert done.stdout == show_program(programs[7])
    assert [parse_program(show_program(program)) for program in programs] == programs


def test_a_third_of_the_launches_panic_and_the_others_have_no_element_to_spare(programs):
    def without_last_total(program):
        *others, totals = program.launches[0].arguments
        short = program.launches[0]._replace(arguments=(*others, totals._replace(length=totals.length - 1)))
        return replace(program, launches=(*program.launches, short))

    chosen = [program for program in programs[:12] if program.parameters[-1].is_output]
    sources = dict(enumerate(show_program(without_last_total(program)) for program in chosen))
    outcomes = run_natively(LOOPS, sources, 0, 300).values()
    panics = [[any(thread.panic for thread in launch) for launch in outcome.values] for outcome in outcomes]
    assert len(panics) > 8
    assert all(each[-1] and not each[0] for each in panics)
    assert 0.28 < sum(sum(each[:-1]) for each in panics) / sum(len(each[:-1]) for each in panics) < 0.38


BOUNDS = "index out of bounds"
THREADS = [
    {"launch": 0, "panic": None, "stores": {"y[0]": 1}},
    {"launch": 0, "panic": None, "stores": {"y[1]": 2}},
    {"launch": 1, "panic": None, "stores": {"y[0]": 1}},
    {"launch": 1, "panic": [9, f"{BOUNDS}: the len is 2 but the index is 2"], "stores": {"y[1]": 2}},
    {"launch": 1, "panic": [0, "assertion failed: step != 0"], "stores": {}},
]


def native(threads):
    return results.native_outcome("\n".join(map(json.dumps, threads)).encode())


@pytest.mark.parametrize(
    ("launch", "thread", "panic", "stores", "complaint"),
    [
        (0, 0, None, {"y[0]": 1, "y[1]": 2}, None),
        (0, 0, None, {"y[0]": 1}, "y[1] is unchanged, but natively 0x2"),
        (0, 0, None, {"y[0]": 1, "y[1]": 2, "y[-1]": 0}, "y[-1] is 0x0, but natively unchanged"),
        (0, 1, (9, BOUNDS), {}, "natively no panic"),
        (1, 1, (9, BOUNDS), {"y[0]": 1, "y[1]": 2}, None),
        (1, 1, (9, BOUNDS), {"y[1]": 2}, None),
        (1, 2, (14, "assertion failed: step != 0"), {}, None),
        (1, 0, None, {"y[0]": 1, "y[1]": 2}, "no panic, but natively thread 1"),
        (1, 1, (10, BOUNDS), {"y[1]": 2}, "at line 10"),
        (1, 1, (9, "index"), {"y[1]": 2}, "the panic 'index'"),
        (1, 1, (9, BOUNDS), {"y[0]": 1}, "y[1] is unchanged"),
        (1, 1, (9, BOUNDS), {"y[1]": 2, "y[2]": 3}, "y[2] is 0x3"),
    ],
)
def test_any_thread_that_panics_may_be_reported_with_exactly_its_stores(
    launch, thread, panic, stores, complaint
):
    device = Outcome("ok", values=[DeviceRun(launch, "a variant", thread, panic, stores)])
    verdict = judge({"rustc-O0": native(THREADS), "cpu-variants": device}, LOOPS)
    if complaint is None:
        assert verdict is None
    else:
        assert (verdict.kind, verdict.columns, verdict.first_difference) == (
            "mismatch",
            ("cpu-variants",),
            launch,
        )
        assert complaint in verdict.explanation


def test_a_race_is_the_generators_bug():
    outcomes = {"rustc-O0": native([THREADS[0]] * 2), "cpu-variants": Outcome("ok")}
    assert (
        judge(outcomes, LOOPS).headline
        == "the generator's bug on rustc-O0: in launch 0, 2 threads write y[0]"
    )


def test_shrinking_keeps_blocks_whole_and_variables_declared(programs):
    body = ("let n_1 = 2;", "for i_2 in 0..n_1 {", "if n_1 > 1 {", "f(i_2);", "}", "}")
    program = replace(programs[0], parameters=(), body=body, launches=())
    bodies = {one.body for strategy in shrinking.STRATEGIES for one in strategy(program, None)}
    kept = [(0, 1, 2, 4, 5), (0, 1, 5), (0, 1, 3, 5), (0,), range(6)]
    assert bodies == {tuple(body[line] for line in lines) for lines in kept}


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [(r"pub fn run", "fn walk"), (r"&mut \[", "&mut [&"), (r"\(\[(\d), ", r"(7, [\1, "), (r", -1\)", ")")],
)
def test_a_damaged_program_is_refused(programs, pattern, replacement):
    with pytest.raises(CompileError, match=r"p\.rs: error: not a program as mir-fuzz writes them"):
        parse_program(re.sub(pattern, replacement, show_program(programs[0])), "p.rs")
