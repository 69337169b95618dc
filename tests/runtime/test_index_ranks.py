"""A launch with more dimensions than a kernel's index gives no thread an element, which is worth a warning."""

import subprocess
import warnings

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS, compiled, line_of


@pytest.mark.parametrize(
    ("kernel", "shape", "call"),
    [
        ("line", (1, (2, 2)), "index_1d()"),
        ("line", ((1, 1, 2), 2), "index_1d()"),
        ("through_helper", ((1, 2), 2), "get_mut_indexed()"),
        ("plane", (1, (2, 1, 2)), "index_2d()"),
    ],
)
def test_it_is_warned_of_at_the_index(device, kernel, shape, call):
    out = np.zeros(4, np.uint32)
    with pytest.warns(xmir.KernelWarning, match="gives no thread an element") as caught:
        compiled("ranks", device)[kernel][shape](out)
    [warning] = caught
    assert warning.message.diagnostic.position.line == line_of("ranks", call)
    assert warning.filename == __file__
    assert not out.any()


@pytest.mark.parametrize(
    ("kernel", "shape"),
    [("line", ((1, 1), (4, 1, 1))), ("plane", (1, (2, 2))), ("any_shape", (1, (2, 1, 2)))],
)
def test_other_launches_are_not(device, kernel, shape):
    out = np.zeros(4, np.uint32)
    with warnings.catch_warnings(action="error"):
        compiled("ranks", device)[kernel][shape](out)
    assert out.all()


def test_a_saved_module_warns_too(tmp_path):
    xmir.save(compiled("ranks", "cpu"), tmp_path / "saved")
    with pytest.warns(xmir.KernelWarning, match=f"ranks.rs:{line_of('ranks', 'index_1d()')}:"):
        xmir.load(tmp_path / "saved", device="cpu").line[1, (2, 2)](np.zeros(4, np.uint32))


def test_the_command_line_prints_it():
    command = ["mir-run", INPUTS / "ranks.rs", "line", "[0; 4]", "--block", "2,2", "--device", "cpu"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr.startswith(f"{INPUTS / 'ranks.rs'}:{line_of('ranks', 'index_1d()')}:37: warning: ")
