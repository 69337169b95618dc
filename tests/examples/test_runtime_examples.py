"""The examples check their own results, against py_ecc and PyTorch."""

import runpy
from pathlib import Path

import pytest

import xmir

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_msm(native_device, capsys):
    pytest.importorskip("py_ecc")
    runpy.run_path(str(EXAMPLES / "msm" / "prover.py"))["main"](native_device)
    assert capsys.readouterr().out.count("agree with py_ecc") == 2


def test_pytorch_operator(native_device, capsys):
    xmir.compile(EXAMPLES / "torch_op" / "swiglu.rs", device=native_device)
    pytest.importorskip("torch")
    runpy.run_path(str(EXAMPLES / "torch_op" / "swiglu.py"))["main"](native_device)
    assert capsys.readouterr().out.count("agree with PyTorch's") == (3 if native_device == "cuda" else 2)


def benchmark(name, *arguments):
    runpy.run_path(str(EXAMPLES.parent / "benchmarks" / f"{name}.py"))["main"](["--quick", *arguments])


def test_msm_benchmark(native_device, capsys):
    pytest.importorskip("py_ecc")
    benchmark("msm", "--device", native_device)
    assert "proofs/s" in capsys.readouterr().out


def test_cache_benchmark(capsys):
    benchmark("cache")
    assert capsys.readouterr().out.count("ratio") == 3
