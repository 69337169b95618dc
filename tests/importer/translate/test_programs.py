"""Whole programs give native rustc's results, bit for bit."""

import csv
from collections import defaultdict

import pytest

from support.cases import INPUTS, Suite, device_results
from support.native import native_results

VALUES = [*range(40), 255, 1000, 65535, 1 << 31, (1 << 32) + 5, 0x12_3456_789A_BCDE, (1 << 56) - 1]
RECURSIVE = {"calls", "expression_parser", "number_transform", "queens", "ray_tracer", "search_tree", "sort"}
STACK_BYTES = 8 << 10


def variants(*ways):
    return pytest.mark.parametrize(
        ("device", "options"),
        [
            pytest.param(
                device,
                options,
                id="-".join([device, *map(str, options.values())]),
                marks=[pytest.mark.gpu] * (device == "cuda"),
            )
            for device, options in ways
        ],
    )


CHECK = ("check", {})
OPTIMISED = [("cpu", {"opt_level": 3}), ("cuda", {"opt_level": 3})]
UNOPTIMISED = [("cpu", {"opt_level": 0}), ("cuda", {"opt_level": 0})]
LIBNVVM = ("cuda", {"backend": "libnvvm"})


def files(folder):
    return pytest.mark.parametrize("path", sorted((INPUTS / folder).glob("*.rs")), ids=lambda path: path.stem)


def sample(values, device):
    """The checker is an interpreter, so it gets a few."""
    return values[3::16] if device == "check" else values


def run(path, source, inputs, device, options):
    stack = {"stack_bytes": STACK_BYTES} if device == "cuda" and path.stem in RECURSIVE else {}
    return device_results(source, inputs, device, **options, **stack)


@pytest.fixture(scope="module")
def expected():
    table = defaultdict(dict)
    with (INPUTS / "cases" / "expected.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            table[row["file"]][int(row["x"])] = int(row["result"])
    return table


@variants(*OPTIMISED, *UNOPTIMISED, LIBNVVM, CHECK)
@files("cases")
def test_case_gives_its_recorded_results(path, device, options, expected):
    inputs = sample(list(expected[path.name]), device)
    assert inputs
    assert run(path, path.read_text(), inputs, device, options) == [expected[path.name][x] for x in inputs]


@variants(*OPTIMISED, CHECK)
@files("programs")
def test_program_agrees_with_native_rustc(path, device, options):
    source, values = path.read_text(), [*VALUES, (1 << 64) - 1]
    native = native_results(source, values)
    assert len(set(native)) > 4, "the program ignores its input"
    assert run(path, source, sample(values, device), device, options) == sample(native, device)


@variants(*OPTIMISED, *UNOPTIMISED, CHECK)
@files("language")
def test_language_feature_agrees_with_native_rustc(path, device, options):
    suite = Suite(path.read_text())
    native = suite.by_name(native_results(suite.source, suite.inputs(VALUES)))
    results = suite.by_name(run(path, suite.source, suite.inputs(sample(VALUES, device)), device, options))
    assert results == {name: sample(values, device) for name, values in native.items()}
