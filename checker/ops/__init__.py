"""The meaning of each op of the `mir` dialect, a file for each family. `meanings` says what form one takes.

Importing a file registers its ops.
"""

from . import aggregates, arithmetic, atomics, calls, casts, control, loads, places

__all__ = ["aggregates", "arithmetic", "atomics", "calls", "casts", "control", "loads", "places"]
