"""Bytes that are no value are reported if they reach an output, at the line that wrote them."""

import re
from pathlib import Path

import numpy as np
import pytest

import xmir

FILE = Path(__file__).parents[1] / "inputs" / "checked" / "outputs.rs"
PADDED = np.dtype([("flag", "?"), ("number", "u4")], align=True)
DTYPES = {"bools": "?", "enums": "u1", "repaired": "?"}


@pytest.fixture(scope="module")
def kernels():
    return xmir.compile(FILE, device="check")


def marked_writes():
    for number, line in enumerate(FILE.read_text().splitlines(), 1):
        if function := re.match(r"pub unsafe fn (\w+)", line):
            name = function[1]
        elif mark := re.search(r"; // LEAVES: (.*)", line):
            yield pytest.param(name, number, mark[1], id=name)


@pytest.mark.parametrize("in_a_buffer", [False, True])
@pytest.mark.parametrize(("name", "line", "pattern"), list(marked_writes()))
def test_the_last_write_of_the_bytes_is_blamed(kernels, name, line, pattern, in_a_buffer):
    out = np.zeros(2, PADDED) if name == "one_field" else np.ones(4, DTYPES.get(name, "u4"))
    out = xmir.Buffer(out, "check") if in_a_buffer else out
    with pytest.raises(xmir.UndefinedBehavior, match=f"(?s){pattern}") as caught:
        kernels[name][1, 1]({"out": out} if name == "in_a_struct" else out)
    position = caught.value.diagnostic.position
    assert (Path(position.file).name, position.line) == (FILE.name, line)


@pytest.mark.parametrize(
    ("name", "out", "expected"),
    [
        ("overwritten", np.zeros(4, "u4"), [1, 7, 7, 7]),
        ("repaired", np.zeros(2, "?"), [True, False]),
        ("padding", np.zeros(2, PADDED), [(True, 7), (True, 7)]),
        ("no_payload", np.array([1, 5], "u4").view("V8"), [bytes([0, 0, 0, 0, 5, 0, 0, 0])]),
        ("unions", np.zeros(1, "u4"), [1]),
        ("maybe_uninit", np.zeros(4, "u4"), [1, 0, 0, 0]),
        ("one_field_of_garbage", np.zeros(1, "u4,u4"), [(0, 7)]),
        ("untyped", np.zeros(8, "u1"), [1, 0, 0, 0, 7, 0, 0, 0]),
    ],
)
def test_bytes_that_the_type_allows_or_that_do_not_last(kernels, name, out, expected):
    kernels[name][1, 1](out)
    assert out.tolist() == expected


def test_a_buffer_of_numbers_needs_no_typed_parameter(kernels):
    kernels.untyped[1, 1](xmir.Buffer.zeros(8, "u1", "check"))
    with pytest.raises(xmir.UndefinedBehavior, match="leaves uninitialised bytes"):
        kernels.untyped[1, 1](xmir.Buffer.zeros(2, "u4", "check"))


@pytest.mark.parametrize("writer", ["host", "check", "cpu"])
def test_a_later_launch_sees_what_is_uninitialised_in_a_buffer(kernels, writer):
    buffer, out = xmir.Buffer.zeros(4, "u4", "check"), np.zeros(1, "u4")
    kernels.maybe_uninit[1, 1](buffer)
    kernels.read[1, 1](buffer, 0, out)
    assert out[0] == 1
    with pytest.raises(xmir.UndefinedBehavior, match="read of uninitialised memory at offset 4"):
        kernels.read[1, 1](buffer, 1, out)
    if writer == "host":
        buffer.write(np.zeros(4, "u4"))
    else:
        xmir.compile(FILE, device=writer).zero[1, 1](buffer)
    kernels.read[1, 1](buffer, 1, out)
    assert out[0] == 0
