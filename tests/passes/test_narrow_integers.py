"""`narrow-integers`, and the ranges that it rests on, against a direct evaluation of random functions."""

import pytest

from support.integer_programs import Writer, evaluate
from xmir.embedding import analysis, parse, run

SEEDS = range(50)
RUNS = 12


class Case:
    def __init__(self, seed):
        writer = Writer(seed)
        self.module = parse("llvm.func @see(i64)\n" + writer.text("f"))
        self.function = self.module.body.block.last_op
        self.narrowed = run(self.module.clone(), "narrow-integers").body.block.last_op
        runs = [writer.arguments() for _ in range(RUNS)]
        self.runs = [
            (each, seen) for each in runs if "undefined" not in (seen := evaluate(self.function, each))
        ]


@pytest.fixture(scope="module")
def cases():
    return {seed: Case(seed) for seed in SEEDS}


def test_results_stay_the_same(cases):
    for seed, case in cases.items():
        for arguments, expected in case.runs:
            assert evaluate(case.narrowed, arguments) == expected, (seed, arguments)


def test_ranges_hold_every_value(cases):
    for seed, case in cases.items():
        ranges = analysis.Ranges(analysis.Program(case.module).flow(case.function))

        def check(value, bits, ranges=ranges, seed=seed):
            assert ranges.of(value).holds(bits), (seed, value, bits)

        for arguments, _ in case.runs:
            evaluate(case.function, arguments, check)


def test_the_functions_run_and_are_narrowed(cases):
    assert sum(len(case.runs) for case in cases.values()) > len(SEEDS) * RUNS / 3
    narrowed = {
        op.name.removeprefix("llvm.")
        for case in cases.values()
        for op in case.narrowed.walk()
        if case.runs and op.operands and str(op.operands[-1].type) == "i32"
    }
    assert narrowed >= {"add", "sub", "mul", "shl", "lshr", "udiv", "urem", "icmp", "select", "cond_br"}
