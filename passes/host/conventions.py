"""What the host's passes, its scheduler and its loader agree on. Launching reads this, so it needs no xDSL."""

from dataclasses import dataclass

SCHEDULER = "xmir."
"""Starts the symbol of each function of the scheduler. All of them take and return 64-bit words."""
EXPORTED = "export."
"""Starts the symbol of each kernel and static that Python can reach."""
CONSTANT_RANGES = "xmir.constant_table"
"""The symbol of the address and size of each static in constant memory, and then 0."""

SHARED_START = 1024
"""Where a block's shared memory starts in its window. As on the GPU, no shared address is 0."""
SHARED_END = 1 << 18

# In a kernel's `passthrough`, since LLVM keeps that.
SHARED_BYTES = "xmir-shared-bytes"
"""How much static shared memory it uses."""
DYNAMIC_START = "xmir-dynamic-start"
"""Where its dynamic shared memory starts in the window."""


@dataclass(frozen=True)
class MappedStatic:
    """A static that is not in the object. Its bytes are zeros but for some pieces, in hexadecimal by their offsets."""

    size: int
    align: int
    pieces: list[tuple[int, str]]
