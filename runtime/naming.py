"""Devices' names."""

from __future__ import annotations

import re

from ..errors import DeviceError
from .cuda import discovery


def resolve_device(device: object, *, require_gpu: bool = True) -> tuple[str, int | None]:
    """`cpu`, `check` or `cuda`, and the GPU's ordinal if one was named. This creates no context."""
    name = str(device)
    if name in ("cpu", "check"):
        return name, None
    if name == "auto":
        if not discovery.is_gpu_present():
            return "cpu", None
        try:
            discovery.require_gpu(None)
        except DeviceError as error:
            raise DeviceError(f"there is a GPU, but {error}. Choose device 'cpu' to do without it") from None
        return "cuda", None
    match = re.fullmatch(r"cuda(?::([0-9]{1,4}))?", name)
    if not match:
        raise DeviceError(f"expected device 'auto', 'cpu', 'check', 'cuda' or 'cuda:N', got {device!r}")
    ordinal = int(match[1]) if match[1] else None
    if require_gpu:
        discovery.require_gpu(ordinal)
    return "cuda", ordinal
