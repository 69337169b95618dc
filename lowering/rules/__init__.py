"""One rule for each `mir` op, a file for each family. Importing a family enters its rules in the table."""

from ..emitter import RULES
from . import aggregates, arithmetic, atomics, calls, casts, control, memory, places

__all__ = ["RULES", "aggregates", "arithmetic", "atomics", "calls", "casts", "control", "memory", "places"]
