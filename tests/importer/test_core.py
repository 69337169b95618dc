"""The functions of `core` whose MIR is not shipped give native rustc's results."""

import random
from pathlib import Path

import pytest

import xmir
from support.cases import INPUTS, device_results
from support.native import native_results
from support.source_trees import export
from xmir.importer import missing_mir
from xmir.importer.toolchain import Toolchain, find_toolchain

SEEDS = [random.Random(seed).getrandbits(64) for seed in range(1500)]
PROGRAMS = {
    "strings": SEEDS,
    "unicode": [*range(0, 0x20000, 256), 0x323AF, 0xE0000, 0xE0100, 0x10FF00],
    "float_parsing": [*range(30), *SEEDS],
    "formatting": [0, 1, 2**63, 2**64 - 1, *SEEDS[:100]],
}


def source_of(name):
    return (INPUTS / "core" / f"{name}.rs").read_text()


@pytest.fixture
def without_rust_src(monkeypatch):
    monkeypatch.setattr(Toolchain, "core_source", Path("/nonexistent"))


@pytest.mark.parametrize("name", PROGRAMS)
def test_with_nothing_but_rustc(name, native_device, without_rust_src):
    source, inputs = source_of(name), PROGRAMS[name]
    assert device_results(source, inputs, native_device) == native_results(source, inputs)


@pytest.mark.parametrize("name", ["strings", "formatting"])
def test_without_std_and_without_undefined_behaviour(name, without_rust_src):
    source, inputs = source_of(name), PROGRAMS[name]
    results = device_results(f"#![no_std]\n{source}", inputs[30:31], "check", opt_level=0)
    assert results == native_results(source, inputs)[30:31]


@pytest.mark.rust_src
def test_the_rest_of_core_is_rebuilt_from_its_source():
    if not find_toolchain().core_source.exists():
        pytest.skip("needs the rust-src component")
    source, inputs = source_of("from_source"), SEEDS[:50]
    assert device_results(source, inputs, "cpu") == native_results(source, inputs)


def test_without_the_source_the_refusal_gives_the_command(without_rust_src):
    with pytest.raises(
        xmir.CompileError, match=r"Display for f64>::fmt` needs the source of `core`: run `.*rust-src"
    ):
        device_results(source_of("from_source"), [0], "cpu")


def test_a_replacement_with_another_layout_is_not_used():
    program = export('fn main() { core::str::from_utf8(std::hint::black_box(b"a")).unwrap(); }').program
    [original] = [function for function in program["functions"] if "replacement" in function]
    [ours] = [type for type in program["types"] if type.get("path") == "xmir_core::strings::Utf8Error"]
    assert original["body"]
    original["body"] = None
    ours["fields"][1]["offset"] += 1
    missing_mir.use_replacements(program)
    assert original["body"] is None
