"""What every test shares: its cache, the devices, and when it may be skipped."""

import ctypes
import functools
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

# A shell starts a background job with Ctrl-C ignored, and the tests of Ctrl-C would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The user's own cache could hide a fault with an old entry, and the tests would fill it with theirs.
os.environ["XMIR_CACHE_DIR"] = str(Path(__file__).parent.parent / ".pytest_cache" / "xmir")
os.environ.pop("XMIR_CACHE_BYTES", None)
# JAX would take three quarters of the GPU's memory, and keep it from the other tests.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

GPU = pytest.param("cuda", marks=pytest.mark.gpu)


@functools.cache
def has_gpu():
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def lacks_gpu(item):
    # While `scripts/gpu-bundle` records, `cpu` stands in for the GPU.
    return item.get_closest_marker("gpu") and not has_gpu() and os.environ.get("XMIR_RECORDING") != "record"


def pytest_addoption(parser):
    parser.addoption(
        "--forbid-skips", action="store_true", help="fail each skip that is not for want of a GPU"
    )


def pytest_runtest_setup(item):
    if lacks_gpu(item):
        pytest.skip("no GPU")


def fail_if_skipped(report, config):
    if report.skipped and config.getoption("forbid_skips"):
        report.outcome, report.longrepr = (
            "failed",
            f"only the want of a GPU excuses a skip: {report.longrepr}",
        )
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    return report if lacks_gpu(item) else fail_if_skipped(report, item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return fail_if_skipped((yield), collector.config)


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
