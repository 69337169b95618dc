"""Telling outcomes apart."""

import os
import time

import numpy as np
import pytest

import xmir
from xmir.errors import Position
from xmir.fuzzer.language.harness import batch_source, with_own_lines
from xmir.fuzzer.running import sandbox, steps
from xmir.fuzzer.running.batches import Batch, run_batch
from xmir.fuzzer.running.columns import MIR_PASSES, Column, columns_for
from xmir.fuzzer.running.outcomes import Failure, Outcome
from xmir.fuzzer.running.steps import generate_source
from xmir.fuzzer.verdicts import judge
from xmir.importer.diagnostics import read_errors
from xmir.passes.registry import PASSES

RIGHT, WRONG = Outcome.of_trace([7, 2, 1, 2, 0]), Outcome.of_trace([8, 2, 1, 3, 0])
UB = Outcome("undefined", "undefined behaviour")


@pytest.mark.parametrize(
    ("changes", "kind", "columns"),
    [
        ({"cpu-O3": WRONG}, "mismatch", ("cpu-O3",)),
        ({"check": WRONG, "cpu-O3": Outcome("crash", "boom")}, "mismatch", ("check",)),
        ({"check+cse": UB}, "mismatch", ("check+cse",)),
        ({"cpu-O3": Outcome("crash", "boom")}, "crash", ("cpu-O3",)),
        ({"cuda-llvm": Outcome("refusal", "no")}, "refusal", ("cuda-llvm",)),
        ({"check": Outcome("timeout", "slow")}, "timeout", ("check",)),
        ({"check": UB, "cpu-O3": WRONG}, "generator", ("check",)),
        ({"check": UB, "miri": UB}, "generator", ("check", "miri")),
        ({"rustc-O0": Outcome("refusal", "mismatched types")}, "generator", ("rustc-O0",)),
        ({"check": UB, "miri": RIGHT}, "disagreement", ("check",)),
        ({"miri": UB}, "disagreement", ("miri",)),
    ],
)
def test_verdicts(changes, kind, columns):
    agreeing = dict.fromkeys(["check", "rustc-O0", "cpu-O3"], RIGHT)
    assert judge(agreeing) is None
    assert judge(agreeing | changes)[:2] == (kind, columns)


def test_a_mismatch_names_the_first_difference():
    verdict = judge({"check": RIGHT, "cpu-O0": WRONG})
    assert verdict.headline == "mismatch on cpu-O0: dump 1 is 0x3, but 0x2 on check"


def test_the_sandbox_survives_its_child():
    def outcome(function, *arguments, timeout=60):
        with pytest.raises(Failure) as failure:
            sandbox.call(function, *arguments, timeout=timeout)
        return failure.value.outcome

    first = sandbox.call(os.getpid, timeout=60)
    assert outcome(int, "x").detail.startswith("ValueError")
    assert sandbox.call(os.getpid, timeout=60) == first
    assert outcome(time.sleep, 60, timeout=0.1).status == "timeout"
    assert outcome(os.abort)[:2] == ("crash", "the process died: Aborted")
    assert sandbox.call(os.getpid, timeout=60) != first


def spin():
    source = "#[cuda_device::kernel] pub fn k(n: &mut u64) { while *n < u64::MAX { *n += 1 } }"
    xmir.compile(source, device="check").k[1, 1].configure(step_limit=1000)(np.zeros(1, np.uint64))


ABORTS_LLVM = (
    'llvm.func @f() {\n llvm.call_intrinsic "llvm.nvvm.tcgen05.wait.ld"() : () -> ()\n llvm.return\n}'
)


@pytest.mark.parametrize(
    ("action", "status"),
    [
        (spin, "timeout"),
        (lambda: xmir.emit(ABORTS_LLVM, "ptx"), "crash"),
        (lambda: read_errors("", -11, Position("a.rs")), "crash"),
        (lambda: xmir.emit('compile_error!("rustc crashed");\n', "mlir"), "refusal"),
    ],
    ids=["step limit", "LLVM", "rustc", "only words"],
)
def test_a_failure_is_told_by_its_class(action, status):
    with pytest.raises(Failure) as failure, steps._classified():
        action()
    assert failure.value.outcome.status == status


def test_one_bad_program_in_a_batch_is_blamed_alone_and_at_its_own_line():
    good = generate_source(0, 0)
    bad = good.replace("\n    {\n", "\n    {\n        unit = 1u8;\n", 1)
    batch = Batch({3: good, 4: bad})
    run_batch(batch, dict.fromkeys(batch.sources, ("check", "rustc-O0")), 300)
    assert judge(batch.outcomes[3]) is None
    verdict = judge(batch.outcomes[4])
    assert verdict.kind == "generator"
    assert verdict.explanation.startswith(f"line {bad.splitlines().index('        unit = 1u8;') + 1}: error")


def test_lines_of_a_batch_become_those_of_the_program():
    sources = {seed: generate_source(seed, 0) for seed in (1, 2, 3)}
    lines, own = batch_source(sources).splitlines(), sources[2].splitlines()
    for text in (next(line for line in own if "fn f0" in line), own[-3]):
        message = with_own_lines(f"at /some/batch.rs:{lines.index(text) + 1}:5: oops", sources, 2)
        assert message == f"at line {own.index(text) + 1}: oops"


def test_orders_of_passes_vary_and_use_every_pass_on_mir():
    columns = [Column.named(columns_for(["passes"], seed)[-1]) for seed in range(0, 500, 5)]
    assert len(set(columns)) > 80
    assert {column.device for column in columns} == {"check", "cpu"}
    rewriting = {name for name, load in PASSES.items() if load().__module__.startswith("xmir.passes.mir.")}
    rewriting.remove("mir-check-escapes")
    assert {name for column in columns for name in column.passes} == set(MIR_PASSES) == rewriting
