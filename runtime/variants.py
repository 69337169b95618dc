"""Chooses the variant for each launch of a kernel.

The first few different launches each get a variant with all their facts. After that a launch takes the best variant
that it fits. If it fits none, one is made from the facts that all of them share, so a program that goes through many
shapes soon has one for all. The general kernel takes what is left.

A variant also leaves to the launcher each check that a test on the launch's sizes can stand for. A launch that fails
some of those tests gets a second variant with the same facts, which keeps those checks.

A launch like an earlier one costs a look-up. Its key is the packet with each byte reduced to the few bits that
decide a fact, and all other bytes masked.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from ..facts import MOST_BLOCKS, SMALL, Facts, Plan, Specialization
from ..launch_tests import LaunchTests
from ..signature import Dim3
from .device import Entry
from .geometry import MAX_THREADS

_Code = TypeVar("_Code")

MOST_EXACT = 8
MOST_VARIANTS = 12
MOST_RETRIES = 4
"""Variants that keep more checks, beyond those."""
_MOST_KEYS = 4096
_MOST_STAND_INS = 64
"""So that a program which always keeps the GPU busy gets its own variants in the end."""
_FEW_BLOCKS = (SMALL - 1) // MAX_THREADS
"""A grid this long has fewer than 2^31 threads along `x`, whatever its block."""

_NOT_ZERO, _NOT_ONE, _NOT_BY_4, _NOT_BY_16, _HIGH_BIT = (1 << bit for bit in range(5))


def _traits_of(byte: int) -> int:
    traits = {
        _NOT_ZERO: byte != 0,
        _NOT_ONE: byte != 1,
        _NOT_BY_4: byte % 4 != 0,
        _NOT_BY_16: byte % 16 != 0,
        _HIGH_BIT: byte >= 128,
    }
    return sum(trait for trait, holds in traits.items() if holds)


_TRAITS = bytes(map(_traits_of, range(256)))
_from_bytes = int.from_bytes


def _slots_of(entry: Entry) -> list[tuple[int, int]]:
    """Each one's offset in the packet, and its size. The integers within by-value parameters come last."""
    pairs = list(zip(entry.signature.parameters, entry.marshaller.spans, strict=True))
    slots = [(span.start + slot.offset, slot.size) for one, span in pairs for slot in one.slots]
    return slots + [(span.start + field.offset, field.size) for one, span in pairs for field in one.fields]


class FactReader:
    """Finds which of the `wanted` facts hold in a launch. Each holds if the packet has none of some traits."""

    def __init__(self, entry: Entry, wanted: Facts) -> None:
        slots = _slots_of(entry)

        def masks(numbers: Iterable[int], by_byte: bytes) -> dict[int, int]:
            return {n: _from_bytes(by_byte[: slots[n][1]], "little") << 8 * slots[n][0] for n in numbers}

        self._small = masks(wanted.small, bytes([0, 0, 0, _HIGH_BIT, *[_NOT_ZERO] * 4]))
        self._tiny = masks(wanted.tiny, bytes([0, _HIGH_BIT, *[_NOT_ZERO] * 6]))
        self._ones = masks(wanted.ones, bytes([_NOT_ONE, *[_NOT_ZERO] * 7]))
        self._by_4 = masks(wanted.multiples_of_4, bytes([_NOT_BY_4]))
        self._by_16 = masks(wanted.multiples_of_16, bytes([_NOT_BY_16]))
        every = (self._small, self._tiny, self._ones, self._by_4, self._by_16)
        self.mask = functools.reduce(int.__or__, (mask for some in every for mask in some.values()), 0)

    def read(self, grid: Dim3, block: Dim3, data: bytes) -> Facts:
        traits = _from_bytes(data.translate(_TRAITS), "little")

        def holding(masks: dict[int, int]) -> tuple[int, ...]:
            return tuple(slot for slot, mask in masks.items() if not traits & mask)

        limits = (_FEW_BLOCKS, (SMALL - 1) // block[0], MOST_BLOCKS)
        return Facts(
            block=block,
            rank=3 if grid[2] * block[2] > 1 else 2 if grid[1] * block[1] > 1 else 1,
            most_blocks=next(limit for limit in limits if grid[0] <= limit),
            small=holding(self._small),
            tiny=holding(self._tiny),
            ones=holding(self._ones),
            multiples_of_4=holding(self._by_4),
            multiples_of_16=holding(self._by_16),
        )


class Variants(Generic[_Code]):
    """Those of one kernel on one device."""

    def __init__(self, entry: Entry, plan: Plan) -> None:
        wanted = plan.kernels.get(entry.signature.symbol)
        self._reader = wanted and FactReader(entry, wanted)
        self._mask = self._reader.mask if self._reader else 0
        self._most = 1 if plan.may_wait_for_host else MOST_VARIANTS
        self._made: list[Facts] = []
        self._entry = entry
        self._has_one_try = plan.may_wait_for_host
        self._kept: dict[Facts, list[tuple[int, ...] | None]] = {}
        self._retries = 0
        self._loaded: dict[Specialization, tuple[LaunchTests | None, _Code]] = {}
        self._stand_ins = 0
        self._by_key: dict[object, list[tuple[LaunchTests | None, _Code]]] = {}
        self._lock = threading.Lock()

    def find(self, grid: Dim3, block: Dim3, data: bytes) -> _Code | None:
        """The code that an earlier launch of the same kind got."""
        for tests, code in self._by_key.get(self._key(grid, block, data), ()):
            if tests is None or not tests.failing(grid, block, data):
                return code
        return None

    def _key(self, grid: Dim3, block: Dim3, data: bytes) -> object:
        if not self._reader:
            return None
        x, y, z = grid
        traits = _from_bytes(data.translate(_TRAITS), "little") & self._mask
        return traits, block, x > _FEW_BLOCKS and x, y > 1, z > 1

    def resolve(
        self,
        grid: Dim3,
        block: Dim3,
        data: bytes,
        load_variant: Callable[[Specialization], tuple[_Code, str] | None],
        load_general: Callable[[], _Code],
        is_busy: Callable[[], bool] = lambda: False,
    ) -> _Code:
        """`load_variant` gives the code and its launch tests, or None for one that cannot serve this launch."""
        if code := self.find(grid, block, data):
            return code
        with self._lock:
            exact = self._reader and self._reader.read(grid, block, data)
            if exact and (code := self._stand_in(exact, (grid, block, data))) and is_busy():
                self._stand_ins += 1
                return code
            facts = exact and self._choose(exact)
            candidates: list[tuple[LaunchTests | None, _Code]] = []
            if not (facts and self._try_variants(facts, (grid, block, data), load_variant, candidates)):
                candidates.append((None, load_general()))
            if len(self._by_key) >= _MOST_KEYS:
                self._by_key.clear()
            self._by_key[self._key(grid, block, data)] = candidates
            return candidates[-1][1]

    def _stand_in(self, facts: Facts, launch: tuple[Dim3, Dim3, bytes]) -> _Code | None:
        """Loaded code that will do for now. Loading the launch's own would wait for the kernels that are running."""
        if facts in self._made or self._stand_ins >= _MOST_STAND_INS:
            return None
        for variant, (tests, code) in self._loaded.items():
            fits = variant.facts.block == facts.block and facts.implies(variant.facts)
            if fits and not (tests and tests.failing(*launch)):
                return code
        return None

    def _try_variants(
        self,
        facts: Facts,
        launch: tuple[Dim3, Dim3, bytes],
        load: Callable[[Specialization], tuple[_Code, str] | None],
        tried: list[tuple[LaunchTests | None, _Code]],
    ) -> bool:
        """Whether the last that it adds to `tried` takes the launch. Each keeps more checks than the one before."""
        chain = self._kept.setdefault(facts, [None if self._has_one_try else ()])
        for kept in chain:
            variant = Specialization(self._entry.signature.symbol, facts, kept)
            if (loaded := load(variant)) is None:
                break
            code, text = loaded
            tests = LaunchTests(text, _slots_of(self._entry)) if text else None
            tried.append((tests, code))
            self._loaded[variant] = tests, code
            if not (failing := tests and tests.failing(*launch)):
                return True
            if kept is chain[-1] and self._retries < MOST_RETRIES:
                self._retries += 1
                chain.append(tuple(sorted((*(kept or ()), *failing))))
        return False

    def _choose(self, facts: Facts) -> Facts | None:
        made = self._made
        if facts in made:
            return facts
        if len(made) >= min(MOST_EXACT, self._most):
            if fitting := [known for known in made if facts.implies(known)]:
                return functools.reduce(lambda best, other: other if other.implies(best) else best, fitting)
            if len(made) >= self._most:
                return None
            facts = functools.reduce(Facts.shared_with, made, facts)
        made.append(facts)
        return facts
