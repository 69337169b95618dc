"""The analyses' public names, as `xmir.embedding.analysis`. docs/analysis.md explains them."""

from ..dialects.effects import Group
from .allocations import Kind
from .divisibility import Divisibility, LowBits
from .dominance import PostDominators
from .flow import Flow
from .frames import Program
from .induction import inductions_of, trip_count
from .intervals import Interval
from .loops import Loops
from .origins import Origins
from .ranges import Ranges
from .uniformity import Uniformity

__all__ = [
    "Divisibility",
    "Flow",
    "Group",
    "Interval",
    "Kind",
    "Loops",
    "LowBits",
    "Origins",
    "PostDominators",
    "Program",
    "Ranges",
    "Uniformity",
    "inductions_of",
    "trip_count",
]
