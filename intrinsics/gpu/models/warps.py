"""What shuffles, votes, matches, reductions and `elect` give, once the lanes have met."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from ....dialects.gpu_effects import WARP_SIZE
from .numbers import Number, Numbers, signed

ALL_LANES = (1 << WARP_SIZE) - 1
_LANE_BITS = WARP_SIZE - 1
_WORD = 0xFFFF_FFFF

SHUFFLES = ("up", "down", "bfly", "idx")


def shuffle_source(
    n: Numbers, mode: str, lane: Number, operand: Number, bounds: Number
) -> tuple[Number, Number]:
    """The lane whose value this one takes, and whether the lane asked for was in range. If not, it keeps its own.

    Bits 8 to 12 of `bounds` mark the bits of a lane's number that name its segment. Bits 0 to 4 limit the others.
    """
    operand = operand & _LANE_BITS
    of_segment = (bounds >> 8) & _LANE_BITS
    within_segment = of_segment ^ _LANE_BITS
    start = lane & of_segment
    limit = start | (bounds & within_segment)
    match mode:
        case "up":
            source = lane - operand
        case "down":
            source = lane + operand
        case "bfly":
            source = lane ^ operand
        case _:
            source = start | (operand & within_segment)
    in_range = source >= limit if mode == "up" else source <= limit
    return n.select(in_range, source, lane), in_range


class Lanes(NamedTuple):
    """A meeting, as one of its lanes sees it."""

    members: Number
    """A bit for each lane that came: those in the mask that exist and have not exited."""
    value_of: Callable[[Number], Number]
    """What a member brought."""
    own: Number
    """What this lane brought."""


Rule: TypeAlias = Callable[[Numbers, Lanes], Number]
"""A lane's result. Only that of `match_any` differs between the members."""


def _members_where(n: Numbers, lanes: Lanes, holds: Callable[[Number], Number]) -> Number:
    def include(found: Number, lane: Number) -> Number:
        return found | n.select(holds(lanes.value_of(lane)), 1 << lane, 0)

    return n.fold_bits(lanes.members, 0, include)


def ballot(n: Numbers, lanes: Lanes) -> Number:
    return _members_where(n, lanes, lambda vote: vote != 0)


def _any(n: Numbers, lanes: Lanes) -> Number:
    return n.select(ballot(n, lanes) != 0, 1, 0)


def _all(n: Numbers, lanes: Lanes) -> Number:
    return n.select(ballot(n, lanes) == lanes.members, 1, 0)


def _uniform(n: Numbers, lanes: Lanes) -> Number:
    return n.select(match_any(n, lanes) == lanes.members, 1, 0)


VOTES: dict[str, Rule] = {"ballot": ballot, "any": _any, "all": _all, "uni": _uniform}


def match_any(n: Numbers, lanes: Lanes) -> Number:
    return _members_where(n, lanes, lambda value: value == lanes.own)


def match_all(n: Numbers, lanes: Lanes) -> Number:
    """The members, and not the mask that was asked for."""
    return n.select(match_any(n, lanes) == lanes.members, lanes.members, 0)


def elect(n: Numbers, lanes: Lanes) -> Number:
    """PTX promises only the same lane for the same mask. This is the lowest."""
    return n.fold_bits(lanes.members, WARP_SIZE, lambda lowest, lane: n.select(lane < lowest, lane, lowest))


def _reduction(identity: int, combine: Callable[[Numbers, Number, Number], Number]) -> Rule:
    def rule(n: Numbers, lanes: Lanes) -> Number:
        return n.fold_bits(
            lanes.members, identity, lambda total, lane: combine(n, total, lanes.value_of(lane))
        )

    return rule


REDUCTIONS: dict[str, Rule] = {
    "add": _reduction(0, lambda n, a, b: (a + b) & _WORD),
    "and": _reduction(_WORD, lambda n, a, b: a & b),
    "or": _reduction(0, lambda n, a, b: a | b),
    "xor": _reduction(0, lambda n, a, b: a ^ b),
    "umin": _reduction(_WORD, lambda n, a, b: n.select(b < a, b, a)),
    "umax": _reduction(0, lambda n, a, b: n.select(b > a, b, a)),
    "min": _reduction(0x7FFF_FFFF, lambda n, a, b: n.select(signed(b, 32) < signed(a, 32), b, a)),
    "max": _reduction(0x8000_0000, lambda n, a, b: n.select(signed(b, 32) > signed(a, 32), b, a)),
}
