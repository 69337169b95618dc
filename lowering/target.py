"""Who will launch the lowered code."""

from enum import Enum


class Target(Enum):
    STANDALONE = "standalone"
    """Another host. A kernel takes only its source's parameters, and a panic traps."""
    CUDA = "cuda"
    """Our runtime, on a GPU. A panic fills the launch's record, since a trap would poison the CUDA context."""
    CPU = "cpu"
    """The same, but intrinsics use their host forms."""
