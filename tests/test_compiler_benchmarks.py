"""These benchmarks still run. Their figures are not judged here."""

import re
import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.parametrize(
    ("script", "ratio", "count"), [("startup", r"ratio +\d", 1), ("scaling", r"time .*\dx", 5)]
)
def test_a_quick_run_prints_its_ratios(script, ratio, count):
    printed = subprocess.check_output(
        [sys.executable, ROOT / f"benchmarks/{script}.py", "--quick"], text=True
    )
    assert len(re.findall(ratio, printed)) == count
