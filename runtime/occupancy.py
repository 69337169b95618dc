"""How many blocks a multiprocessor holds at once, by the limits that NVIDIA states for each architecture."""

from __future__ import annotations

from typing import NamedTuple

from .geometry import max_shared_bytes

_WARP = 32
_PARTITIONS = 4
_REGISTERS_IN_PARTITION = 16384
_REGISTER_UNIT = 256
"""A warp gets its registers in these, from one partition."""


class Multiprocessor(NamedTuple):
    warps: int
    blocks: int
    reserved_shared: int = 1024
    """What the system takes for each block."""
    shared_unit: int = 128


_MULTIPROCESSORS = {
    70: Multiprocessor(64, 32, reserved_shared=0, shared_unit=256),
    75: Multiprocessor(32, 16, reserved_shared=0, shared_unit=256),
    80: Multiprocessor(64, 32),
    86: Multiprocessor(48, 16),
    89: Multiprocessor(48, 24),
    90: Multiprocessor(64, 32),
    110: Multiprocessor(48, 24),
}
"""Each holds from that compute capability up to the next one here."""


def occupancy(capability: int, threads: int, registers: int, shared_bytes: int) -> float:
    """The share of a multiprocessor's warps that are resident, with blocks of this size."""
    limits = _MULTIPROCESSORS[max(known for known in _MULTIPROCESSORS if known <= capability)]
    warps = _round_up(threads, _WARP) // _WARP
    warps_in_partition = _REGISTERS_IN_PARTITION // _round_up(max(registers, 1) * _WARP, _REGISTER_UNIT)
    blocks = min(limits.blocks, limits.warps // warps, _PARTITIONS * warps_in_partition // warps)
    if taken := _round_up(shared_bytes + limits.reserved_shared, limits.shared_unit):
        blocks = min(blocks, (max_shared_bytes(capability) + limits.reserved_shared) // taken)
    return blocks * warps / limits.warps


def _round_up(number: int, unit: int) -> int:
    return number + -number % unit
