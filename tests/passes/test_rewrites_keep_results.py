"""Real programs give native rustc's results after the passes, in several orders."""

import csv
import random
from pathlib import Path

import numpy as np
import pytest

import xmir
from xmir import embedding, loading
from xmir.importer import RustSource

CASES = Path(__file__).parents[1] / "inputs" / "cases"
REWRITES = ["mir-inline", "mir-mem2reg", "canonicalize", "cse", "symbol-dce"]
KERNEL = """
#[cuda_device::kernel]
pub fn run_cases(values: &mut [u64]) {
    for value in values { *value = case(*value); }
}
"""


def expected_results(name):
    with (CASES / "expected.tsv").open() as table:
        return {
            int(r["x"]): int(r["result"]) for r in csv.DictReader(table, delimiter="\t") if r["file"] == name
        }


def load(path, opt_level):
    source = RustSource(path.read_text() + KERNEL, path.name)
    return loading.load(source, embedding.Options(opt_level=opt_level)).module


def results(module, inputs, device):
    values = np.array(inputs, np.uint64)
    xmir.compile(module, device=device, opt_level=0).run_cases[1, 1](values)
    return dict(zip(inputs, values.tolist(), strict=True))


@pytest.mark.parametrize("path", sorted(CASES.glob("*.rs")), ids=lambda path: path.stem)
def test_a_case(path):
    """Unoptimised MIR gives the passes the most to do, and `check` also finds any UB that they bring in."""
    expected = expected_results(path.name)
    order = random.Random(path.name).sample(REWRITES, len(REWRITES))
    module = embedding.run(load(path, 0), "mir-check-escapes", *order, *REWRITES)
    assert results(module, list(expected), "cpu") == expected
    few = list(expected)[-2:]
    assert results(module, few, "check").items() <= expected.items()
