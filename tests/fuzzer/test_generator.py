"""The programs themselves: as text, built by plain rustc, and run."""

import hashlib
import os
import re
import subprocess
import sys

import numpy as np
import pytest

import xmir
from support import INPUTS
from xmir.fuzzer.census import take_census
from xmir.fuzzer.generator import generate
from xmir.fuzzer.language.harness import TRACE_LENGTH
from xmir.fuzzer.language.parsing import parse_program
from xmir.fuzzer.language.printing import show_program
from xmir.fuzzer.language.types import SCALARS
from xmir.fuzzer.model.execution import execute
from xmir.importer.toolchain import find_toolchain

PRINT_PINS = """
import hashlib, sys
sys.modules["xmir.fuzzer.generator.statics"] = None
from xmir.fuzzer.running.steps import generate_source
for seed in range(20):
    print(seed, hashlib.sha256(generate_source(seed, 0).encode()).hexdigest()[:16])
"""
FEATURES = {
    **{name: rf"let v\d+: {name};" for name in SCALARS},
    "tuple": r"= \(v\d+.*\);",
    "array": r"= \[v\d+",
    "struct": r"= T\d\(",
    "enum": r"= T\d::V\d",
    "enum built in steps": r"SetDiscriminant\(",
    "negative discriminant": r"V\d = -\d",
    "packed struct": r"packed",
    "reference": r"= &mut ",
    "raw pointer": r"= &raw const ",
    "nested projection": r"\(\*v\d+\)(\.\d|\[v\d+\]){2}",
    "field of a variant": r"Variant\(",
    "cast": r" as f\d\d;",
    "transmute": r"CastTransmute\(",
    "decoy arm": r"Unreachable\(\)\n    \} b",
    "loop": r"v(\d+) = v\1 \+ 1usize",
    "moved argument": r"= f\d\(t, .*Move\(",
    "copied argument": r"= f\d\(t, v\d+",
    "static in a static": r"^static .*&(raw mut )?S\d",
}


@pytest.fixture(scope="module")
def texts():
    return [show_program(generate(seed, 8)) for seed in range(40)]


def test_seeds_without_statics_are_pinned_and_never_load_that_code():
    environment = {**os.environ, "PYTHONHASHSEED": "random"}
    done = subprocess.run(
        [sys.executable, "-P", "-c", PRINT_PINS], env=environment, capture_output=True, text=True
    )
    assert done.stdout == (INPUTS / "fuzzer" / "pins.txt").read_text(), done.stderr
    text = show_program(generate(0))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == done.stdout.split()[1]
    assert not re.search("^static ", text, re.MULTILINE)


def test_programs_have_every_feature(texts):
    rare = [name for name, sign in FEATURES.items() if sum(bool(re.search(sign, t, re.M)) for t in texts) < 2]
    assert rare == []
    assert {len(re.findall("^static ", text, re.MULTILINE)) for text in texts} == {8}


def test_nothing_about_statics_or_aliases_is_rare():
    census = take_census(range(40), 8)
    assert len(census) == 25
    assert {deed: share for deed, (share, _) in census.items() if share < 0.2} == {}
    immutable, mutable = (
        census[f"{kind} is read"].mean for kind in ("an immutable `static`", "a `static mut`")
    )
    assert 0.8 < immutable / mutable < 1.25


def test_text_reads_back(texts):
    for text in texts:
        assert show_program(parse_program(text)) == text


def test_plain_rustc_and_main_on_a_device_print_the_values_that_the_model_expects(texts, tmp_path, capfd):
    (source := tmp_path / "program.rs").write_text(texts[1])
    environment = {**os.environ, "RUSTC_BOOTSTRAP": "1"}
    subprocess.run(
        [find_toolchain().rustc, source, "--cfg=verbose"], cwd=tmp_path, env=environment, check=True
    )
    printed = subprocess.run([tmp_path / "program"], capture_output=True, text=True, check=True).stdout
    *values, digest = printed.splitlines()
    assert values == [f"{n}: {bits:032x}" for n, (_, bits) in enumerate(execute(generate(1, 8)).dumps)]
    assert len(values) > 10
    for device, cfg, expected in (("cpu", ["verbose"], printed), ("check", [], digest + "\n")):
        xmir.compile(source, device, cfg=cfg).main[1, 1]()
        assert capfd.readouterr().out == expected


def test_statics_are_global_symbols_that_ptx_loads_and_stores(texts):
    ptx = xmir.emit(texts[4], "ptx")
    symbols = "|".join(re.findall(r"^\.global .* (\w*_S\d_\w+)", ptx, re.MULTILINE))
    assert symbols
    assert re.search(rf"ld\.global\S*\s.*\[({symbols})", ptx)
    assert re.search(rf"st\.global\S*\s+\[({symbols})", ptx)


@pytest.mark.gpu
@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_dumps_the_same_on_the_gpu(seed, backend):
    program, trace = generate(seed, 8), np.zeros((TRACE_LENGTH, 2), np.uint64)
    xmir.compile(show_program(program), "cuda", backend=backend).run[1, 1](trace)
    _, count, *values = (low | high << 64 for low, high in trace.tolist())
    assert values[:count] == [bits for _, bits in execute(program).dumps]
