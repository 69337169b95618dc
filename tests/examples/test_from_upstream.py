import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from support.llvm_kernels import each_dialect, each_route, entry, run_cubin, run_on_host
from xmir import emit

SCRIPT = Path(__file__).parents[2] / "examples" / "from_upstream" / "compile.py"
pytestmark = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="no upstream MLIR")


@pytest.fixture(scope="module")
def lowered():
    return runpy.run_path(str(SCRIPT))["lower_upstream"]()


def test_the_script_prints_ptx():
    printed = subprocess.check_output([sys.executable, SCRIPT], text=True)
    assert ".entry sum_of_exponentials" in printed and "makes a cubin" in printed


@each_dialect
def test_the_atomic_and_the_exponential_are_legalized(lowered, route):
    ptx = emit(lowered, "ptx", **route)
    assert "isspacep.local" in entry(ptx, "accumulate") and "ex2.approx" in entry(ptx, "sum_of_exponentials")


def test_the_legalized_kernel_computes_the_sum(lowered):
    values, total = np.linspace(-1, 1, 1024, dtype=np.float32), np.zeros(1, np.float32)
    text = lowered.replace("@sum_of_exponentials", "@k")
    run_on_host(text, 32, values, total, passes=("legalize-stack-atomics",))
    assert total.item() == pytest.approx(np.exp(values).sum(), rel=1e-5)


@pytest.mark.gpu
@each_route
def test_the_kernel_computes_the_sum_on_the_gpu(lowered, route):
    values, total = np.linspace(-1, 1, 1024, dtype=np.float32), np.zeros(1, np.float32)
    run_cubin(emit(lowered, "cubin", **route), "sum_of_exponentials", 32, values, total)
    assert total.item() == pytest.approx(np.exp(values).sum(), rel=1e-5)
