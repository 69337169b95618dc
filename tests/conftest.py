"""Fixtures for every test: the devices, and skipping where there is no GPU."""

import ctypes
import functools
import os
import shutil
import signal
import sys

import pytest

# A shell starts a background job with Ctrl-C ignored, and the tests of Ctrl-C would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

GPU = pytest.param("cuda", marks=pytest.mark.gpu)


@functools.cache
def has_gpu():
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def pytest_runtest_setup(item):
    # While `scripts/gpu-bundle` records, `cpu` stands in for the GPU.
    if item.get_closest_marker("gpu") and not has_gpu() and os.environ.get("XMIR_RECORDING") != "record":
        pytest.skip("no GPU")


@pytest.fixture(params=["cpu", GPU])
def native_device(request):
    """Each device that runs compiled code."""
    return request.param


@pytest.fixture(params=["cpu", "check", GPU])
def device(request):
    """Each device."""
    return request.param


@pytest.fixture
def compute_sanitizer():
    """The start of a command that runs Python under NVIDIA's memory checker."""
    if not shutil.which("compute-sanitizer"):
        pytest.skip("no compute-sanitizer")
    return ["compute-sanitizer", "--error-exitcode=1", "--report-api-errors=no", sys.executable]
