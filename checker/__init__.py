"""The `check` device: an interpreter of the `mir` dialect that finds undefined behaviour.

`ops/` gives each op's meaning, `memory` the checks on every access, `borrows` Tree Borrows, `races` the
rules between threads, and `scheduler` the order in which they run.
"""

from . import ops
from .arguments import HostBuffer
from .machine import Machine
from .scheduler import Coverage, Schedule

__all__ = ["Coverage", "HostBuffer", "Machine", "Schedule", "ops"]
