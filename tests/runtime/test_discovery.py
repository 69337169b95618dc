"""Which device `auto` picks, with the driver's answer made up."""

import pytest

import xmir
from xmir.runtime.cuda import discovery
from xmir.runtime.naming import resolve_device


@pytest.fixture(autouse=True)
def two_gpus(monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(discovery, "_installed_capabilities", lambda: (90, 80))


@pytest.mark.parametrize(("visible", "kind"), [("1", "cuda"), ("GPU-1f", "cuda"), ("", "cpu"), ("-1", "cpu")])
def test_hidden_gpus_do_not_count(monkeypatch, visible, kind):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert resolve_device("auto") == (kind, None)


def test_ordinals():
    assert resolve_device("cuda:1") == ("cuda", 1)
    with pytest.raises(xmir.DeviceError, match="there is no cuda:2"):
        resolve_device("cuda:2")


def test_an_unusable_gpu_is_an_error_and_an_absent_one_is_not(monkeypatch):
    def broken():
        raise xmir.DeviceError("the driver does not start")

    monkeypatch.setattr(discovery, "_installed_capabilities", broken)
    monkeypatch.setattr(discovery.glob, "glob", lambda pattern: [])
    assert resolve_device("auto") == ("cpu", None)
    monkeypatch.setattr(discovery.glob, "glob", lambda pattern: ["/dev/nvidia0"])
    with pytest.raises(xmir.DeviceError, match="there is a GPU, but the driver does not start"):
        resolve_device("auto")
