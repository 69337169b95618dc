"""Volatile accesses of any type stay volatile, and inline PTX that is given a parameter costs it its `noalias`."""

import re

import numpy as np
import pytest

import xmir
from support.cases import INPUTS

SOURCE = INPUTS / "reference_uses.rs"
WORDS = {"pair": 2, "short": 3, "long": 100, "vector": 4}


@pytest.mark.parametrize(
    ("backend", "arch"), [("llvm", "sm_90"), ("libnvvm", "sm_90"), ("libnvvm", "sm_120")]
)
def test_volatile_aggregates_stay_volatile(backend, arch):
    ptx = xmir.emit(SOURCE, "ptx", backend=backend, arch=arch)
    for kind in WORDS:
        for kernel, opcode in ((f"read_{kind}", "ld"), (f"write_{kind}", "st")):
            code = re.search(rf"\.entry {kernel}\(.*?^}}", ptx, re.DOTALL | re.MULTILINE)[0]
            accesses = re.findall(rf"\b{opcode}\.(?!param|local)(\w+)", code)
            assert len(accesses) >= 2 and set(accesses) == {"volatile"}, kernel


def test_volatile_aggregates_are_copied_whole(device):
    kernels = xmir.compile(SOURCE, device=device)
    for kind, words in WORDS.items():
        dtype = np.float32 if kind == "vector" else np.uint32
        given, twice, once = (
            np.arange(1, words + 1, dtype=dtype),
            np.zeros((2, words), dtype),
            np.zeros(words, dtype),
        )
        kernels[f"read_{kind}"][1, 1](given, twice)
        kernels[f"write_{kind}"][1, 1](given, once)
        assert (twice == given).all() and (once == given).all()


def test_a_thread_that_polls_an_array_lets_the_others_run():
    flags = np.zeros(2, np.uint32)
    xmir.compile(SOURCE, device="cpu").wait_for_array[1, 2](flags)
    assert flags.tolist() == [0, 1]


def test_inline_ptx_withholds_noalias_from_what_it_may_write():
    signatures = dict(re.findall(r"@ptx_(\w+)\((.*)\) ", xmir.emit(SOURCE, "llvm")))
    assert {name: ["noalias" in one for one in text.split(",")] for name, text in signatures.items()} == {
        "atomic_by_pointer": [False, True],
        "atomic_by_integer": [False, True],
        "registers_only": [True, True],
    }
