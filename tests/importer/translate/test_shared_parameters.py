"""All threads share a `&mut` parameter, and may exchange data through it if something orders their accesses."""

import re

import numpy as np
import pytest

import xmir
from support.cases import INPUTS
from xmir.embedding import Intrinsic

SOURCE = INPUTS / "shared_parameters.rs"


def assert_right_values(kernels):
    for name in ("block_barrier", "warp_barrier", "by_link_name", "through_a_pointer", "inside_a_struct"):
        values = np.ones(32, np.uint32)
        kernels[name][1, 32](values)
        assert values.tolist() == list(range(1, 33)), name
    for name in ("release_and_acquire", "fences"):
        value = np.zeros(2, np.uint32)
        kernels[name][1, 2](value, np.zeros(1, np.uint32))
        assert value.tolist() == [9, 7], name


def test_threads_see_each_others_writes(device):
    assert_right_values(xmir.compile(SOURCE, device=device))


@pytest.mark.gpu
def test_threads_see_each_others_writes_through_libnvvm():
    assert_right_values(xmir.compile(SOURCE, device="cuda", backend="libnvvm"))


@pytest.mark.parametrize("backend", ["llvm", "libnvvm"])
def test_every_round_of_the_scan_loads_again(backend):
    ptx = xmir.emit(SOURCE, "ptx", backend=backend, arch="sm_90")
    code = re.search(r"\.entry block_barrier\(.*?^}", ptx, re.DOTALL | re.MULTILINE)[0]
    steps = "".join(step[0] for step in re.findall(r"ld\.global|st\.global|bar(?:rier)?\.sync", code))
    assert re.fullmatch("(lblsb)+", steps), steps


@pytest.mark.parametrize("name", ["bump", "atomic_bump"])
def test_a_users_intrinsic_may_order_threads_whatever_its_name(name):
    source = f"""
    mir.func kernel @k(%counter: !mir.ref<ui32>, %input: !mir.ref<ui32>, %output: !mir.ref<mut ui32>)
        attributes {{reference_param_validity = [
          #mir.reference_param_validity<argument = 0, noalias>,
          #mir.reference_param_validity<argument = 1, noalias>,
          #mir.reference_param_validity<argument = 2, noalias>]}} {{
      mir.intrinsic "{name}"(%counter) : (!mir.ref<ui32>) -> ()
      mir.return
    }}"""
    bump = Intrinsic(name, "ptr ->", lower=lambda call, counter: None)
    parameters = re.search(r"@k\((.*?)\)", xmir.emit(source, "llvm", intrinsics=[bump]))[1]
    assert ["noalias" in parameter for parameter in parameters.split(",")] == [False, True, False]
