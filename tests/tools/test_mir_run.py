"""`mir-run`, called in this process."""

import io
import sys

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS, compiled
from xmir.tools.mir_run import main

ARGUMENTS, LAUNCHES = INPUTS / "arguments.rs", INPUTS / "launches.rs"


@pytest.fixture
def run(capsys):
    def run(*arguments, device="cpu"):
        try:
            status = main([*map(str, arguments), "--device", device])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_literals_in_and_results_out(run, device):
    result = run(ARGUMENTS, "add", "--block", 2, "--grid", "2,1", "[1, 2.5, -inf]", "[0.1; 3]", device=device)
    assert result == (0, "y = [1.1, 2.6, -inf]\n", "")


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (("scalars", "0xffu8", "-7", "-1e3", "()", "1_0", "true", "a", "2f64", "[0; 8]"),
         "out = [255, -7, -1000, 10, 0, 1, 97, 2]"),
        (("enums", "Minus", "Rectangle(2, 3)", "Some(4)", "5", "[0, 0, 0, 0]"), "out = [-1, 6, 4, 5]"),
        (("structs", "[(1, 2, (0, 3.0))]", "[0]"), "out = [321]"),
        (("text", "a;b.npy", "[0; 2]"), "out = [7, 97]"),
        (("dot", "[2]", "[3]", "9"), "out = 6.0"),
    ],
)  # fmt: skip
def test_each_kind_of_literal(run, arguments, output):
    assert run(ARGUMENTS, *arguments) == (0, output + "\n", "")


def test_npy_files_are_read_and_never_changed(run, tmp_path):
    np.save(path := tmp_path / "x.npy", np.float32([1, 2]))
    assert run(ARGUMENTS, "add", path, path, "--block", 2, "--output-dir", tmp_path / "results") == (
        0,
        "",
        "",
    )
    assert (np.load(path).tolist(), np.load(tmp_path / "results" / "y.npy").tolist()) == ([1, 2], [2, 4])


def test_a_result_never_replaces_an_input(run, tmp_path):
    np.save(path := tmp_path / "y.npy", np.float32([1, 2]))
    status, _, err = run(ARGUMENTS, "add", path, "[0, 0]", "--block", 2, "--output-dir", tmp_path)
    assert (status, err) == (1, f"{path}: error: cannot write the file: it is an input\n")
    assert np.load(path).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("body", "device", "status", "message"),
    [
        ("assert!(core::hint::black_box(1) == 1)", "cpu", 0, ""),
        (
            'panic!("no good")',
            "cpu",
            101,
            "main.rs:1:13: panicked in block (0, 0, 0), thread (0, 0, 0): no good",
        ),
        ("unsafe { core::hint::unreachable_unchecked() }", "check", 3, "main.rs:1:"),
        ("let _: u8 = true;", "cpu", 1, "main.rs:1:25: error: mismatched types"),
    ],
)
def test_main_and_its_exit_status(run, tmp_path, body, device, status, message):
    (tmp_path / "main.rs").write_text(f"fn main() {{ {body} }}")
    result = run(tmp_path / "main.rs", device=device)
    assert result[0] == status
    assert message in result[2]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ((), 1, "there is no `fn main()`; name a kernel: "),
        (("ad",), 1, "no kernel is named `ad`"),
        (("add", "[1]"), 1, "expected the arguments of `fn add(x: &[f32], y: DisjointSlice<f32>)`, got 1"),
        (("add", "[1", "[1]"), 1, "argument `x`: expected a literal"),
        (("add", "1", "[1]"), 1, "argument `x`: expected a list"),
        (("add", "[1]", "[1, 'a']"), 1, "argument `y[1]`: expected a number"),
        (("add", "missing.npy", "[1]"), 1, "missing.npy: error: cannot read the array"),
        (("add", "[1]", "[1]", "--block", "2000"), 1, "expected a block"),
        (("add", "--grid", "1,x"), 2, "expected X, X,Y or X,Y,Z"),
    ],
)
def test_bad_input(run, arguments, status, message):
    result = run(ARGUMENTS, *arguments)
    assert result[:2] == (status, "")
    assert message in result[2]


def test_rows_and_chosen_blocks(run):
    arguments = ("columns", "[[9; 2]; 2]", "--grid", "1,2", "--block", 2, "--only-block", "0,1")
    status, output, notes = run(LAUNCHES, *arguments, device="check")
    assert (status, output) == (0, "out = [[9, 9], [0, 1]]\n")
    assert "1 of 2" in notes


def test_standard_input_and_saved_modules(run, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(xmir.emit(LAUNCHES, "mlir").encode())))
    xmir.save(compiled("launches", "cpu"), tmp_path / "launches.xmir")
    for file in ("-", tmp_path / "launches.xmir"):
        assert run(file, "tick", "0") == (0, "out = 1\n", "")
