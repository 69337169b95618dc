"""An `mbarrier` as one word: the arrivals still due, those due in each phase, the bytes due, and the parity."""

from __future__ import annotations

from .numbers import Number, Numbers

MAX_COUNT = (1 << 20) - 1
_EXPECTED, _BYTES, _PARITY = 20, 40, 62


def initial(count: Number) -> Number:
    return count << _EXPECTED | count


def parity(state: Number) -> Number:
    return (state >> _PARITY) & 1


def arrivals_due(state: Number) -> Number:
    return state & MAX_COUNT


def after_arrival(n: Numbers, state: Number, more_bytes: Number) -> Number:
    state = state - 1 + (more_bytes << _BYTES)
    is_over = state & (MAX_COUNT << _BYTES | MAX_COUNT) == 0
    return n.select(
        is_over, initial((state >> _EXPECTED) & MAX_COUNT) | (parity(state) ^ 1) << _PARITY, state
    )
