"""What Rust's `core` needs on any machine: numbers, bulk memory, hints, and obligations for the checker."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...effects import PARTIAL, PURE, Effects
from ..base import pure_with_pointers
from ..types import bit_width
from .declaration import Declaration

if TYPE_CHECKING:
    from ..functions import IntrinsicOp

LIBM_FUNCTIONS = {
    1: "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p "
    "cbrt tgamma lgamma erf erfc",
    2: "pow atan2 hypot fdim fmod nextafter",
}
"""By the number of operands."""
_EXACT_FUNCTIONS = {
    1: "sqrt fabs floor ceil trunc round round_ties_even",
    2: "copysign minnum maxnum",
    3: "fma",
}
_HINT = Effects(hint=True)


def _of_count(op: IntrinsicOp) -> Effects:
    """Speculatable, from 0 to the width."""
    return Effects(speculatable=True, bounds=range(bit_width(op.operands[0].type) + 1))


def _of_count_in_nonzero(op: IntrinsicOp) -> Effects:
    """Below the width."""
    return Effects(bounds=range(bit_width(op.operands[0].type)))


_INTEGERS = [
    *(Declaration(name, "int -> ui32", _of_count) for name in ("ctpop", "ctlz", "cttz")),
    *(Declaration(name, "int -> ui32", _of_count_in_nonzero) for name in ("ctlz_nonzero", "cttz_nonzero")),
    *(Declaration(name, "T:int -> T", PURE) for name in ("bswap", "bitreverse")),
    *(Declaration(name, "T:int, ui32 -> T", PURE) for name in ("rotate_left", "rotate_right")),
    *(Declaration(name, "T:int, T -> T", PURE) for name in ("saturating_add", "saturating_sub")),
    Declaration("exact_div", "T:int, T -> T", PARTIAL),
]
_FLOATS = [
    *(
        Declaration(name, ", ".join(["T:float"] * arity) + " -> T", PURE)
        for functions in (_EXACT_FUNCTIONS, LIBM_FUNCTIONS)
        for arity, names in functions.items()
        for name in names.split()
    ),
    Declaration("powi", "T:float, si32 -> T", PURE),
    Declaration("float_to_int_unchecked", "float -> int", PARTIAL),
]
_MEMORY = [
    Declaration("copy", "*T, *T, ui64 ->", Effects(reads=(0,), writes=(1,))),
    Declaration("copy_nonoverlapping", "*T, *T, ui64 ->", Effects(reads=(0,), writes=(1,))),
    Declaration("write_bytes", "ptr, ui8, ui64 ->", Effects(writes=(0,))),
    Declaration("compare_bytes", "ptr, ptr, ui64 -> si32", Effects(reads=(0, 1))),
    Declaration("raw_eq", "*T, *T -> i1", Effects(reads=(0, 1))),
    Declaration("ptr_offset_from", "*T, *T -> si64", PARTIAL),
    Declaration("ptr_offset_from_unsigned", "*T, *T -> ui64", PARTIAL),
    Declaration("ptr_mask", "P:ptr, ui64 -> P", pure_with_pointers),
]
_HINTS = [
    Declaration("assume", "i1 ->", _HINT),
    Declaration("black_box", "T -> T", Effects(volatile=True)),
    Declaration("require", "i1 ->", _HINT, params=[str]),
    Declaration("require_apart", "ptr, ptr ->", _HINT),
    # The callee may overwrite what is lent to it.
    Declaration("lend", "P:ptr -> P", Effects(writes=(0,), fresh=True, hint=True)),
    Declaration("reclaim", "ptr ->", Effects(writes=(0,), hint=True)),
]

DECLARATIONS = [*_INTEGERS, *_FLOATS, *_MEMORY, *_HINTS]
