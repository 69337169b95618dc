"""Checks a launch's shape against the hardware's limits and the kernel's contract, alike on every device."""

from __future__ import annotations

import math
import operator
import warnings
from typing import Any, cast

from ..errors import Diagnostic, KernelWarning, LaunchError
from ..signature import Dim3, KernelSignature, LaunchContract

MAX_GRID = (2**31 - 1, 65535, 65535)
MAX_BLOCK = (1024, 1024, 64)
MAX_THREADS = 1024
_WARP = 32
_USUAL_THREADS = 256
"""A block of this size fills a multiprocessor well, and fits however many registers its threads take."""
_SHARED_KIB = {70: 96, 75: 64, 80: 163, 86: 99, 87: 163, 88: 99, 90: 227, 100: 227, 120: 99}
"""Each holds from that compute capability up to the next one here, so a new GPU has its family's."""


def max_shared_bytes(compute_capability: int) -> int:
    """The most that one block may use, static and dynamic together."""
    older = [capability for capability in _SHARED_KIB if capability <= compute_capability]
    return 1024 * _SHARED_KIB[max(older, default=min(_SHARED_KIB))]


def dim3(value: Any, what: str, fill: int = 1) -> Dim3:
    try:
        if not isinstance(value, tuple | list):
            return operator.index(value), fill, fill
        extents = tuple(map(operator.index, cast("tuple[Any, ...]", value)))
        if 1 <= len(extents) <= 3:
            return cast("Dim3", (*extents, fill, fill)[:3])
    except TypeError:
        pass
    raise LaunchError(f"expected {what} to be an integer or a tuple of one to three, got {value!r}")


def extents_of(given: tuple[Any, ...]) -> Dim3:
    """The arguments of `forall`, which may also be one tuple."""
    extents = dim3(given[0] if len(given) == 1 else given, "the extents of `forall`")
    if min(extents) < 0:
        raise LaunchError(f"expected the extents of `forall` to be at least 0, got {given!r}")
    return extents


class Geometry:
    def __init__(self, signature: KernelSignature) -> None:
        self._name = signature.name
        self._contract = contract = signature.contract
        self._index_sites = signature.index_sites
        self._max_threads = min(MAX_THREADS, contract.max_threads or MAX_THREADS)
        self._has_contract = contract != LaunchContract(contract.max_threads, contract.min_blocks)
        self.default_shared_bytes = contract.dynamic_shared[0] if contract.dynamic_shared else 0

    def check(self, shape: Any) -> tuple[Dim3, Dim3]:
        """`shape` is what stands between a kernel's brackets."""
        if type(shape) is not tuple or len(cast("tuple[Any, ...]", shape)) != 2:
            raise LaunchError(f"expected `{self._name}[grid, block]`, got [{shape!r}]")
        blocks, threads = cast("tuple[Any, Any]", shape)
        linear = type(blocks) is int and type(threads) is int
        if linear and 0 < blocks < 2**31 and 0 < threads <= self._max_threads:
            grid, block = (blocks, 1, 1), (threads, 1, 1)
        else:
            grid, block = dim3(blocks, "the grid"), dim3(threads, "the block")
            self._check_limits(grid, block)
        if self._has_contract:
            self._check_contract(grid, block)
        return grid, block

    def check_block(self, threads: Any) -> Dim3:
        """Against the limits alone."""
        block = dim3(threads, "the block")
        self._check_limits((1, 1, 1), block)
        return block

    def cover(self, extents: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """A grid and a block with at least that many threads along each axis, if the contract allows any."""
        block = self._contract.block or self._block_for(extents)
        cluster = self._contract.cluster or (1, 1, 1)
        grid = (
            _ceiling(extent, threads * blocks) * blocks
            for extent, threads, blocks in zip(extents, block, cluster, strict=True)
        )
        return tuple(grid), block

    def _block_for(self, extents: tuple[int, ...]) -> tuple[int, ...]:
        most = min(_USUAL_THREADS, self._max_threads)
        if extents[1:] == (1, 1):
            return most - most % _WARP or most, 1, 1
        block = [1, 1, 1]

        def widen(axis: int, wanted: int) -> None:
            while block[axis] < min(wanted, MAX_BLOCK[axis]) and 2 * math.prod(block) <= most:
                block[axis] *= 2

        # A grid is short along `y` and `z`. After that, a warp should lie along `x`, as memory usually does.
        for axis in (1, 2):
            widen(axis, _ceiling(extents[axis], MAX_GRID[axis]))
        widen(0, min(extents[0], _WARP))
        for axis in (1, 2, 0):
            widen(axis, extents[axis])
        widen(0, _WARP // (block[1] * block[2]))
        return tuple(block)

    def check_shared(self, size: Any) -> int:
        if not hasattr(size, "__index__") or size < 0:
            raise LaunchError(f"expected shared_bytes to be a count of bytes, got {size!r}")
        if allowed := self._contract.dynamic_shared:
            least, most = allowed
            if not least <= size <= most:
                wanted = str(least) if least == most else f"{least} to {most}"
                raise self._breach(f"{wanted} bytes of dynamic shared memory", size)
        return operator.index(size)

    def _check_limits(self, grid: Dim3, block: Dim3) -> None:
        for what, (x, y, z), limits in (("grid", grid, MAX_GRID), ("block", block, MAX_BLOCK)):
            if not (0 < x <= limits[0] and 0 < y <= limits[1] and 0 < z <= limits[2]):
                raise LaunchError(
                    f"`{self._name}`: expected a {what} from (1, 1, 1) to {limits}, got {x, y, z}"
                )
        if (threads := math.prod(block)) > self._max_threads:
            whose = "the device's limit" if threads > MAX_THREADS else "its launch bound"
            limit = MAX_THREADS if threads > MAX_THREADS else self._max_threads
            raise LaunchError(f"`{self._name}`: a block of {threads} threads is beyond {whose} of {limit}")

    def warn_of_indices(self, grid: Dim3, block: Dim3) -> bool:
        """Gives whether it has warned."""
        rank = 3 if grid[2] * block[2] > 1 else 2 if grid[1] * block[1] > 1 else 1
        sites = [site for site in self._index_sites if site.rank < rank]
        for site in sites:
            message = (
                f"this {site.rank}-dimensional index gives no thread an element: "
                f"`{self._name}` is launched in {rank} dimensions, with grid {grid} and block {block}"
            )
            warnings.warn(KernelWarning(Diagnostic(message, site.position, severity="warning")), stacklevel=4)
        return bool(sites)

    def _check_contract(self, grid: Dim3, block: Dim3) -> None:
        contract = self._contract
        if contract.block and block != contract.block:
            raise self._breach(f"a block of {contract.block}", block)
        for axis in range(contract.dimensions, 3):
            if grid[axis] != 1 or block[axis] != 1:
                raise self._breach(
                    f"a {contract.dimensions}-dimensional launch", f"grid {grid} and block {block}"
                )
        if contract.u32_coordinates and max(map(operator.mul, grid, block)) > 2**32:
            raise self._breach("at most 2^32 threads on each axis", f"grid {grid} and block {block}")
        if contract.cluster and any(map(operator.mod, grid, contract.cluster)):
            raise self._breach(f"a grid of whole clusters of {contract.cluster}", grid)

    def _breach(self, wanted: str, got: object) -> LaunchError:
        return LaunchError(f"`{self._name}`: its launch contract asks for {wanted}, got {got}")


def _ceiling(dividend: int, divisor: int) -> int:
    return (dividend + divisor - 1) // divisor


def require_shared_fits(kernel: str, dynamic: int, static: int, limit: int) -> None:
    if dynamic + static > limit:
        both = f"{dynamic} dynamic and {static} static bytes"
        total = both if dynamic and static else f"{dynamic + static} bytes"
        raise LaunchError(f"`{kernel}`: {total} of shared memory are beyond the device's limit of {limit}")
