"""The dtypes of enums, and how long a buffer's values are trusted."""

import numpy as np
import pytest

import xmir
from support.runtime import compiled
from xmir.runtime.arguments import pointers


@pytest.fixture
def kernels(device):
    return compiled("buffers", device)


@pytest.fixture
def checks(monkeypatch):
    """The type of each array whose values have been checked."""
    seen, real = [], pointers.require_valid

    def counted(types, layout, data):
        seen.append(layout.name)
        real(types, layout, data)

    monkeypatch.setattr(pointers, "require_valid", counted)
    return seen


def three_nodes(kernel):
    nodes, tags = np.zeros(3, kernel.dtype("nodes")), kernel.tags("nodes")
    nodes["tag"] = tags["Inner"], tags["Leaf"], tags["Empty"]
    nodes["Inner"][0] = ([1, 2], 3)
    nodes["Leaf"][1] = (0.5, True)
    return nodes


def weights(kernels, nodes):
    out = np.zeros(3, np.float32)
    kernels.weigh[1, 1](nodes, out)
    return out.tolist()


def test_python_fills_and_reads_an_enum(kernels):
    nodes = three_nodes(kernels.weigh)
    assert weights(kernels, nodes) == [9, 100.5, -1]
    out = np.zeros(1, np.float32)
    kernels.weigh_one[1, 1](nodes[1], out)
    assert out == 100.5
    kernels.prune[1, 1](nodes)
    assert (nodes["tag"] == kernels.prune.tags("nodes")["Leaf"]).all()
    assert nodes["Leaf"].tolist() == [(9, False), (100.5, False), (-1, False)]


def test_an_enum_with_a_niche_in_a_struct(kernels):
    slots, tags = np.zeros(2, kernels.flip_slots.dtype("slots")), kernels.flip_slots.tags("slots", "letter")
    assert tags["Some"] is None
    slots["id"] = 7, 8
    slots["letter"]["tag"][0] = tags["None"]
    slots["letter"]["Some"]["0"][1] = (1, ord("a"))
    kernels.flip_slots[1, 1](slots)
    assert slots["letter"]["Some"]["0"][0].tolist() == (7, ord("x"))
    assert slots["letter"]["tag"][1] == tags["None"]


def test_tags():
    kernels = compiled("buffers", "cpu")
    assert kernels.read_signs.dtype("signs") == np.int8
    assert kernels.read_signs.tags("signs") == {"Minus": -1, "Zero": 0}
    with pytest.raises(xmir.LaunchError, match="`Slot` is no enum"):
        kernels.flip_slots.tags("slots")
    with pytest.raises(xmir.LaunchError, match="no field `sign`"):
        kernels.flip_slots.tags("slots", "sign")


def test_raw_bytes_are_still_taken(kernels, device):
    nodes = three_nodes(kernels.weigh)
    raw, buffer = nodes.view(f"V{nodes.itemsize}"), xmir.Buffer.zeros(3, nodes.dtype, device)
    buffer.write(raw)
    assert weights(kernels, raw) == weights(kernels, buffer) == [9, 100.5, -1]


def test_a_buffer_is_checked_once(kernels, device, checks):
    nodes = xmir.Buffer(three_nodes(kernels.weigh), device)
    for _ in range(3):
        assert weights(kernels, nodes) == [9, 100.5, -1]
        kernels.prune[1, 1].enqueue(nodes)
        nodes.numpy()
    assert checks == ["Node"]


def write_by_kernel(kernels, buffer, value):
    kernels.fill_bytes[1, 1].enqueue(buffer[1:2], value)


def write_from_host(kernels, buffer, value):
    buffer[1].write(np.int8(value))


def write_through_pointer(kernels, buffer, value):
    kernels.fill_through[1, 1].enqueue(buffer[1:], value)


def write_through_address(kernels, buffer, value):
    kernels.fill_through[1, 1](buffer.address + 1, value)


def write_by_pytorch(kernels, buffer, value):
    pytest.importorskip("torch").from_dlpack(buffer)[1] = value


@pytest.mark.parametrize(
    "write",
    [write_by_kernel, write_from_host, write_through_pointer, write_through_address, write_by_pytorch],
)
def test_each_way_of_breaking_a_value_is_noticed(native_device, write):
    kernels, out = compiled("buffers", native_device), np.zeros(1, np.int32)
    # With the later buffers, the writing launch is a repeat.
    for _ in range(5):
        signs = xmir.Buffer.zeros(3, np.int8, native_device)
        kernels.read_signs[1, 1](signs, out)
        write(kernels, signs, 5)
        for _ in range(2):
            with pytest.raises(xmir.LaunchError, match=r"`signs\[1\]`: expected a valid `Sign`"):
                kernels.read_signs[1, 1](signs, out)
        write(kernels, signs, -1)
        kernels.read_signs[1, 1](signs, out)
        assert out == -1


def test_a_verdict_is_of_one_part_and_lapses_once_the_memory_is_lent(native_device):
    kernels, out = compiled("buffers", native_device), np.zeros(1, np.int32)
    signs = xmir.Buffer(np.array([0, 0, 5], np.int8), native_device)
    kernels.read_signs[1, 1](signs[:2], out)
    with pytest.raises(xmir.LaunchError, match="expected a valid"):
        kernels.read_signs[1, 1](signs[1:], out)
    tensor = pytest.importorskip("torch").from_dlpack(signs)
    kernels.read_signs[1, 1](signs[:2], out)
    tensor[0] = 5
    with pytest.raises(xmir.LaunchError, match="expected a valid"):
        kernels.read_signs[1, 1](signs[:2], out)
