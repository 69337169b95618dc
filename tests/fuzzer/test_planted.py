"""A small part of what `planting/find_planted.py` does."""

import importlib
import inspect
import sys
from pathlib import Path

import pytest

from xmir.fuzzer.findings import read_finding

sys.path.append(str(Path(__file__).parent / "planting"))
find_planted, planted_faults = map(importlib.import_module, ("find_planted", "planted_faults"))
# Left on the path, its `sitecustomize` would reach the processes that other tests start.
sys.path.pop()
FAULTS = planted_faults.FAULTS


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_still_fits_the_source(fault):
    if fault in planted_faults.LIBRARY_FAULTS:
        source = (find_planted.LIBRARY / FAULTS[fault][0]).read_text()
        assert planted_faults.planted(fault, source) != source
        return
    source = inspect.getsource(importlib.import_module(FAULTS[fault][0]))
    assert compile(planted_faults.planted(fault, source), fault, "exec") != compile(source, fault, "exec")


def test_a_compiler_fault_is_found_reduced_and_reproduced(tmp_path):
    fault = "unsigned-converts-as-signed"
    _, headline, finding = find_planted.hunt(fault, "4-4", tmp_path)
    assert headline.startswith("mismatch on cpu-O0")
    reduced = find_planted.reduce(fault, finding)
    assert len(reduced.read_text().splitlines()) <= find_planted.LONGEST_REDUCED
    assert "mismatch on cpu-O0" in find_planted.mir_fuzz("run", reduced, fault=fault)
    assert "agreed on check" in find_planted.mir_fuzz("run", reduced)


def test_an_optimiser_fault_is_found_reduced_and_reproduced(tmp_path):
    fault = "block-lacks-its-last-thread"
    _, headline, finding = find_planted.hunt(fault, "0-0", tmp_path)
    assert headline.startswith("mismatch on cpu-variants: launch 0 of a variant")
    reduced = find_planted.reduce(fault, finding)
    program = read_finding(reduced).program
    assert len(program.launches) == 1
    assert len(program.body) < len(read_finding(finding).program.body)
    assert "mismatch on cpu-variants" in find_planted.mir_fuzz("run", reduced, fault=fault)
    assert "agreed on rustc-O0,cpu-variants" in find_planted.mir_fuzz("run", reduced)


def test_an_alias_mistake_is_the_generators_bug(tmp_path):
    _, headline, finding = find_planted.hunt("mutable-reborrow-grants-writes", "0-0", tmp_path)
    assert headline.startswith("the generator's bug on check")
    assert "undefined behaviour: write to read-only memory" in finding.read_text()


def test_a_missing_bounds_check_is_found_reduced_and_reproduced(tmp_path):
    fault = "tensor-contains-its-end"
    _, headline, finding = find_planted.hunt(fault, "2-2", tmp_path)
    assert headline.startswith("mismatch on check") and "out-of-bounds read" in headline
    reduced = find_planted.reduce(fault, finding)
    assert len(read_finding(reduced).program.body) < len(read_finding(finding).program.body)
    assert "out-of-bounds read" in find_planted.mir_fuzz("run", reduced, fault=fault)
    assert "agreed on rustc-O0,check" in find_planted.mir_fuzz("run", reduced)
