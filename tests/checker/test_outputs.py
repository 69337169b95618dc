"""What `lit/checker/outputs.rs` cannot show from the command line: unions, structs of references, and buffers."""

from pathlib import Path

import numpy as np
import pytest

import xmir

FILE = Path(__file__).parents[2] / "lit" / "checker" / "outputs.rs"


@pytest.fixture(scope="module")
def kernels():
    return xmir.compile(FILE, device="check")


@pytest.mark.parametrize(
    ("name", "out", "expected"),
    [
        ("unions", np.zeros(1, "u4"), [1]),
        ("one_field_of_garbage", np.zeros(1, "u4,u4"), [(0, 7)]),
        ("untyped", np.zeros(8, "u1"), [1, 0, 0, 0, 7, 0, 0, 0]),
    ],
)
def test_bytes_that_the_type_allows_or_that_were_not_written(kernels, name, out, expected):
    kernels[name][1, 1](out)
    assert out.tolist() == expected


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        ("slice_copy", lambda buffer: buffer),
        ("in_a_struct", lambda buffer: {"out": buffer}),
        ("raw_copy", lambda buffer: buffer.address),
        ("through_a_table", lambda buffer: np.array([buffer.address], "u8")),
    ],
)
def test_each_way_to_a_buffer(kernels, name, argument):
    buffer = xmir.Buffer.zeros(4, "u4", "check")
    with pytest.raises(xmir.UndefinedBehavior, match="leaves uninitialised bytes") as caught:
        kernels[name][1, 1](argument(buffer))
    assert "copy" in FILE.read_text().splitlines()[caught.value.diagnostic.position.line - 1]


def test_a_buffer_of_numbers_needs_no_typed_parameter(kernels):
    kernels.untyped[1, 1](xmir.Buffer.zeros(8, "u1", "check"))
    with pytest.raises(xmir.UndefinedBehavior, match="leaves uninitialised bytes"):
        kernels.untyped[1, 1](xmir.Buffer.zeros(2, "u4", "check"))


@pytest.mark.parametrize("writer", ["host", "check", "cpu", "cpu, by address"])
def test_a_later_launch_sees_what_is_uninitialised_in_a_buffer(kernels, writer):
    buffer, out = xmir.Buffer.zeros(4, "u4", "check"), np.zeros(1, "u4")
    kernels.maybe_uninit[1, 1](buffer)
    kernels.read[1, 1](buffer, 0, out)
    assert out[0] == 1
    with pytest.raises(xmir.UndefinedBehavior, match="read of uninitialised memory at offset 4"):
        kernels.read[1, 1](buffer, 1, out)
    if writer == "host":
        buffer.write(np.zeros(4, "u4"))
    elif writer == "cpu, by address":
        xmir.compile(FILE, device="cpu").raw_zero[1, 1](buffer.address)
    else:
        xmir.compile(FILE, device=writer).zero[1, 1](buffer)
    kernels.read[1, 1](buffer, 1, out)
    assert out[0] == 0
