"""How a thread's total takes in a value."""

from __future__ import annotations

from ..kernels.program import INTEGERS
from .builder import Builder
from .pieces import Number, Statement


def add_to_total(builder: Builder, value: Number) -> Statement:
    """Mostly so that the order counts: an integer total is multiplied first, and a float rounds."""
    total, term = builder.total, value.cast(builder.total.type)
    if builder.maybe(0.3):
        line = f"{total.rust} += {term.rust};"
    elif total.type in INTEGERS:
        line = f"{total.rust} = {total.rust} * 31 + {term.operand};"
    else:
        line = f"{total.rust} += {term.operand} * 0.3;"
    return Statement.using(line, term)
