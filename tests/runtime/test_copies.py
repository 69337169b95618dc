"""`copy` and `pickle` of the objects that hold an address or a handle."""

import copy
import gc
import pickle

import numpy as np
import pytest

import xmir
from support.runtime import compiled, floats

WAYS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda original: pickle.loads(pickle.dumps(original)),
}
every_way = pytest.mark.parametrize("duplicate", WAYS.values(), ids=WAYS)


@every_way
def test_a_buffers_copy_is_independent(native_device, duplicate):
    add, original = compiled("launches", native_device).add[1, 2], xmir.Buffer(floats(1, 2), native_device)
    add.enqueue(floats(10, 10), original)
    second = duplicate(original)
    add(floats(100, 100), second)
    assert original.numpy().tolist() == [11, 12]
    del original
    others = [xmir.Buffer(floats(7, 7), native_device) for _ in range(4)]
    assert second.numpy().tolist() == [111, 112]
    assert repr(second) == repr(others[0])


@every_way
@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3)])
def test_a_copy_keeps_the_bytes_between_fields(duplicate, shape):
    dtype = np.dtype({"names": ["tag"], "formats": ["u1"], "itemsize": 4})
    array = np.full(shape, 0x04030201, np.uint32).view(dtype)
    contents = duplicate(xmir.Buffer(array, "cpu")).numpy()
    assert (contents.shape, contents.dtype) == (shape, dtype)
    assert (contents.view(np.uint32) == 0x04030201).all()


@every_way
def test_a_streams_copy_outlives_it(native_device, duplicate):
    stream, y = duplicate(xmir.Stream(native_device)), floats(1)
    gc.collect()
    compiled("launches", native_device).add[1, 1].configure(stream=stream)(floats(2), y)
    assert y == 3


def test_handles_are_their_own_copies_and_cannot_be_pickled(device):
    kernels = compiled("launches", device)
    pending = kernels.fail_at[1, 1].start(0, 0)
    for handle in (kernels, kernels.add, kernels.add[1, 1], pending):
        assert copy.copy(handle) is copy.deepcopy(handle) is handle
        with pytest.raises(TypeError, match="belongs to its process"):
            pickle.dumps(handle)
    with pytest.raises(xmir.KernelPanic):
        pending.finalize()
    xmir.synchronize()
