"""Addresses that reach a kernel as numbers."""

import numpy as np
import pytest

import xmir
from support.runtime import compiled


def test_a_buffer_is_reached_by_its_address(device):
    kernels, buffer = compiled("addresses", device), xmir.Buffer(np.array([7, 0, 0, 0, 0], np.uint32), device)
    start = buffer.address
    kernels.by_pointer[1, 1](start)
    kernels.by_integer[1, 1](start + 4)
    kernels.in_struct[1, 1]({"value": 5, "target": start + 8})
    kernels.in_table[1, 1](np.array([start + 12] * 2, np.uint64))
    kernels.beside[1, 1](buffer, start + 16)
    assert buffer.numpy().tolist() == [8, 1, 5, 2, 8]


@pytest.mark.parametrize("kernel", ["by_pointer", "by_integer"])
@pytest.mark.parametrize(("offset", "message"), [(8, "out-of-bounds"), (2, "misaligned")])
def test_check_knows_the_buffers_bounds(kernel, offset, message):
    buffer = xmir.Buffer.zeros(2, np.uint32, "check")
    with pytest.raises(xmir.UndefinedBehavior, match=message):
        compiled("addresses", "check")[kernel][1, 1](buffer.address + offset)


def test_check_finds_a_race_on_it():
    buffer = xmir.Buffer.zeros(1, np.uint32, "check")
    with pytest.raises(xmir.UndefinedBehavior, match="race"):
        compiled("addresses", "check").by_pointer[1, 2](buffer.address)


@pytest.mark.parametrize("count", [1, 1 << 27])
def test_a_dead_buffers_address_dangles(count):
    launch = compiled("addresses", "check").by_pointer[1, 1]
    address = xmir.Buffer.zeros(count, np.uint32, "check").address
    successors = [xmir.Buffer.zeros(1, np.uint32, "check") for _ in range(8)]
    assert address not in [buffer.address for buffer in successors]
    with pytest.raises(xmir.UndefinedBehavior, match="dangling"):
        launch(address)


def test_check_gives_no_verdict_on_memory_that_it_cannot_know():
    launch, array = compiled("addresses", "check").by_pointer[1, 1], np.zeros(1, np.uint32)
    with pytest.raises(xmir.CheckIncomplete, match="no argument and no Buffer"):
        launch(array.ctypes.data)
    with pytest.raises(xmir.UndefinedBehavior, match="dangling"):
        launch(8)
