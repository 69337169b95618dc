"""What an op does besides giving its results. Analyses and passes ask here, and never go by a name.

An op states its effects with the trait `Declares`, from which xDSL's own traits follow, so xDSL's generic passes
see the same facts. An op that states nothing gets the worst case.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Final

from xdsl.ir import Operation
from xdsl.traits import (
    ConditionallySpeculatable,
    EffectInstance,
    MemoryEffect,
    MemoryEffectKind,
    get_effects,
    is_speculatable,
)


class Group(IntEnum):
    """Threads that belong together, from the narrowest to the widest."""

    THREAD = 0
    WARP = 1
    WARPGROUP = 2
    BLOCK = 3
    CLUSTER = 4
    GRID = 5


class Memory(Enum):
    ANYWHERE = "anywhere"


ANYWHERE: Final = Memory.ANYWHERE
Places = tuple[int, ...] | Memory
"""The indexes of the operands that point to the memory, or `ANYWHERE`."""


@dataclass(frozen=True, kw_only=True)
class Effects:
    """With no field set, the results depend on the operands alone, and the op may be UB for some of them."""

    reads: Places = ()
    writes: Places = ()
    atomic: bool = False
    """Its accesses may meet those of other threads without a race."""
    volatile: bool = False
    """It shows or sees something else: it prints, panics, reads a clock. It is never dropped, merged or repeated."""
    orders: bool = False
    """It can put one thread's accesses before another's, as a barrier, a fence or an acquiring load does."""
    polls: bool = False
    """Its result can change by another thread's doing, so a loop around it may be a wait."""
    convergent: Group | None = None
    """The widest group whose threads run it together. It must not move to run under another condition."""
    speculatable: bool = False
    """It has no effect and is never UB, so it may run where the program would not have run it."""
    uniform: Group = Group.GRID
    """The widest group in which equal operands and memory give equal results."""
    bounds: range | None = None
    """The values that its one integer result can have."""


PURE = Effects(speculatable=True)
WORST = Effects(
    reads=ANYWHERE,
    writes=ANYWHERE,
    atomic=True,
    volatile=True,
    orders=True,
    polls=True,
    convergent=Group.GRID,
    uniform=Group.THREAD,
)


@dataclass(frozen=True)
class Declares(MemoryEffect, ConditionallySpeculatable):
    """The trait that gives an op's effects: the same for all its instances, or from a function of the op."""

    effects: Effects | Callable[..., Effects]

    @classmethod
    def get_effects(cls, op: Operation) -> set[EffectInstance]:
        effects = effects_of(op)
        if effects.volatile or effects.orders or effects.polls or effects.convergent is not None:
            # xDSL knows only of memory. To read and write all of it is what keeps an op in its place.
            return {EffectInstance(MemoryEffectKind.READ), EffectInstance(MemoryEffectKind.WRITE)}
        return {
            *_instances(op, MemoryEffectKind.READ, effects.reads),
            *_instances(op, MemoryEffectKind.WRITE, effects.writes),
        }

    @classmethod
    def is_speculatable(cls, op: Operation) -> bool:
        return effects_of(op).speculatable


def _instances(op: Operation, kind: MemoryEffectKind, places: Places) -> list[EffectInstance]:
    if places is ANYWHERE:
        return [EffectInstance(kind)]
    return [EffectInstance(kind, op.operands[index]) for index in places]


def effects_of(op: Operation) -> Effects:
    """For an op of any dialect."""
    if trait := op.get_trait(Declares):
        return trait.effects if isinstance(trait.effects, Effects) else trait.effects(op)
    if op.regions or get_effects(op) != set():
        return WORST
    return PURE if is_speculatable(op) else Effects()
