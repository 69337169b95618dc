"""What the runtime makes of other libraries' protocols and of the driver's errors, with no GPU."""

import types

import numpy as np
import pytest

from xmir.runtime.arguments.arrays import as_array
from xmir.runtime.arguments.refusal import Refusal
from xmir.runtime.cuda import discovery, driver

MEMORY = np.zeros(4, np.float32)


@pytest.fixture(autouse=True)
def on_the_first_gpu(monkeypatch):
    monkeypatch.setattr(discovery, "gpu_holding", lambda address: 0)


def producer(**more):
    layout = {"shape": (4,), "typestr": "<f4", "data": (MEMORY.ctypes.data, True)}
    return types.SimpleNamespace(__cuda_array_interface__=layout | more)


@pytest.mark.parametrize(
    ("more", "stream"),
    [
        ({"version": 2}, 0),
        ({"stream": None}, None),
        ({"stream": 1}, 0),
        ({"stream": 2}, 2),
        ({"stream": 99}, 99),
    ],
)
def test_the_stream_that_an_interface_names(more, stream):
    assert as_array(producer(**more)).stream == stream


def test_a_stream_that_is_no_handle_is_refused():
    with pytest.raises(Refusal, match="the stream is 'main'"):
        as_array(producer(stream="main"))


def test_a_producer_that_names_no_stream_is_asked_through_dlpack_and_stays_read_only():
    value, asked = producer(version=2), []
    value.__dlpack_device__ = lambda: (2, 0)
    value.__dlpack__ = lambda stream: asked.append(stream) or MEMORY.__dlpack__()
    assert as_array(value, 99).read_only
    assert as_array(value, None).read_only
    assert asked == [99, 1]


@pytest.mark.parametrize(
    ("code", "is_lost"), [(226, True), (700, True), (810, True), (911, True), (2, False)]
)
def test_which_errors_lose_the_context(monkeypatch, code, is_lost):
    monkeypatch.setattr(driver, "cu", types.SimpleNamespace(cuGetErrorString=lambda status: (0, b"reason")))
    assert ("context is lost" in str(driver.failure(code, "launching"))) == is_lost
