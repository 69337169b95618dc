"""Finds GPUs without starting the CUDA driver, which a forked child could not then use."""

from __future__ import annotations

import ctypes
import functools
import glob
import importlib.util
import os
from collections.abc import Callable

from ...errors import DeviceError


def _visible() -> list[str] | None:
    """The entries of CUDA_VISIBLE_DEVICES that count, or None if it hides nothing."""
    if (value := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return None
    entries: list[str] = []
    for entry in map(str.strip, value.split(",")):
        if not (entry.isdigit() or entry.startswith(("GPU-", "MIG-"))):
            break
        entries.append(entry)
    return entries


def is_gpu_present() -> bool:
    """Whether there is one that the user has not hidden, usable or not."""
    if _visible() == []:
        return False
    try:
        return bool(_installed_capabilities())
    except DeviceError:
        return bool(glob.glob("/dev/nvidia[0-9]*"))


def require_gpu(ordinal: int | None) -> tuple[int, ...]:
    """The compute capabilities that a launch may meet. Raises `DeviceError` if none could succeed."""
    capabilities, visible = _installed_capabilities(), _visible()
    count = len(capabilities) if visible is None else min(len(visible), len(capabilities))
    if not count:
        why = "CUDA_VISIBLE_DEVICES hides every GPU" if capabilities else "the NVIDIA driver finds no GPU"
        raise DeviceError(why)
    if ordinal is not None and ordinal >= count:
        raise DeviceError(f"there is no cuda:{ordinal}; the last GPU is cuda:{count - 1}")
    if not (importlib.util.find_spec("cuda") and importlib.util.find_spec("cuda.bindings")):
        raise DeviceError("cuda-bindings is not installed: install xmir with its `cuda` extra")
    # The driver may number the GPUs in another order, so any of them could be the one that is meant.
    return tuple(sorted(set(capabilities)))


@functools.cache
def _installed_capabilities() -> tuple[int, ...]:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        raise DeviceError(f"the NVIDIA driver cannot be loaded ({error})") from None
    try:
        return _ask_nvml(ctypes.CDLL("libnvidia-ml.so.1"))
    except OSError:
        return _ask_driver(driver)


def _ask_nvml(nvml: ctypes.CDLL) -> tuple[int, ...]:
    def call(name: str, *arguments: object) -> None:
        if status := nvml[name](*arguments):
            raise OSError(f"{name} failed with status {status}")

    call("nvmlInit_v2")
    try:
        count, handle, major, minor = ctypes.c_uint(), ctypes.c_void_p(), ctypes.c_int(), ctypes.c_int()
        call("nvmlDeviceGetCount_v2", ctypes.byref(count))
        capabilities: list[int] = []
        for index in range(count.value):
            call("nvmlDeviceGetHandleByIndex_v2", index, ctypes.byref(handle))
            call("nvmlDeviceGetCudaComputeCapability", handle, ctypes.byref(major), ctypes.byref(minor))
            capabilities.append(10 * major.value + minor.value)
        return tuple(capabilities)
    finally:
        nvml.nvmlShutdown()


def _ask_driver(driver: ctypes.CDLL) -> tuple[int, ...]:
    """For systems without a working management library. The driver also says best what is wrong."""
    no_device, major_attribute, minor_attribute = 100, 75, 76
    if status := driver.cuInit(0):
        if status == no_device:
            return ()
        text = ctypes.c_char_p()
        driver.cuGetErrorString(status, ctypes.byref(text))
        raise DeviceError(
            f"the NVIDIA driver does not start: {(text.value or b'').decode()} (error {status})"
        )
    count, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    driver.cuDeviceGetCount(ctypes.byref(count))
    capabilities: list[int] = []
    for ordinal in range(count.value):
        driver.cuDeviceGetAttribute(ctypes.byref(major), major_attribute, ordinal)
        driver.cuDeviceGetAttribute(ctypes.byref(minor), minor_attribute, ordinal)
        capabilities.append(10 * major.value + minor.value)
    return tuple(capabilities)


ANY_GPU = -2
"""In place of an ordinal, for memory that no one GPU owns: an empty array's, or pinned host memory."""


def gpu_holding(address: int) -> int:
    """The ordinal of the GPU whose memory this is."""
    try:
        find = _finder()
    except DeviceError:
        return ANY_GPU
    ordinal = find(address) if address else None
    return ANY_GPU if ordinal is None else ordinal


@functools.cache
def _finder() -> Callable[[int], int | None]:
    require_gpu(None)
    from .direct import ordinal_holding
    from .driver import initialise

    initialise()
    return ordinal_holding
