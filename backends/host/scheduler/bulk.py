"""The `memset`, `memcpy` and `memmove` that kernels are linked with. They keep time, so a huge one can be stopped.

LLVM makes such calls out of loops, and as late as code generation, so only the linker sees them all.
"""

from __future__ import annotations

from .fibers import FUEL, burn, current
from .language import inline
from .primitives import copy, fill

BYTES_FOR_FUEL = 256
PIECE = FUEL * BYTES_FOR_FUEL


@inline
def pay_for(size: int) -> None:
    burn(current().worker, size // BYTES_FOR_FUEL)


@inline
def fill_in_pieces(target: int, byte: int, size: int) -> int:
    done = 0
    while done < size:
        piece = PIECE if size - done > PIECE else size - done
        fill(target + done, byte, piece)
        pay_for(piece)
        done += piece
    return target


@inline
def copy_in_pieces(target: int, source: int, size: int) -> int:
    # Where the target begins inside the source, the end must move first.
    backwards = source < target and target - source < size
    done = 0
    while done < size:
        piece = PIECE if size - done > PIECE else size - done
        offset = size - done - piece if backwards else done
        copy(target + offset, source + offset, piece)
        pay_for(piece)
        done += piece
    return target
