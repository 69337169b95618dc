"""PTX's instructions on the bytes of a word."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from .numbers import Number, Numbers, clamped, signed

_Choice = Callable[[Numbers, Number, int], Number]

# From the selector and a byte's place in the result, which of the eight source bytes goes there.
_CHOICES: dict[str, _Choice] = {
    "": lambda n, selector, place: selector >> (4 * place),
    ".f4e": lambda n, selector, place: (selector & 3) + place,
    ".b4e": lambda n, selector, place: ((selector & 3) - place) & 7,
    ".rc8": lambda n, selector, place: selector & 3,
    ".ecl": lambda n, selector, place: clamped(n, selector & 3, place, 3),
    ".ecr": lambda n, selector, place: clamped(n, selector & 3, 0, place),
    ".rc16": lambda n, selector, place: (selector & 1) * 2 + place % 2,
}


def _permute(choose: _Choice, n: Numbers, a: Number, b: Number, selector: Number) -> Number:
    def byte(place: int) -> Number:
        choice = choose(n, selector, place)
        source = ((b << 32 | a) >> ((choice & 7) * 8)) & 0xFF
        return n.select(choice & 8 == 0, source, (source >> 7) * 0xFF)

    return sum(byte(place) << (8 * place) for place in range(4))


def element(word: Number, index: int, width: int, is_signed: bool) -> Number:
    bits = word >> (index * width)
    return signed(bits, width) if is_signed else bits & ((1 << width) - 1)


def _dot(count: int, is_signed: bool, n: Numbers, a: Number, b: Number, c: Number) -> Number:
    products = (element(a, i, 32 // count, is_signed) * element(b, i, 8, is_signed) for i in range(count))
    return sum(products, c) & 0xFFFF_FFFF


INTEGER_INSTRUCTIONS: dict[str, Callable[..., Number]] = {
    **{f"prmt.b32{mode}": partial(_permute, choose) for mode, choose in _CHOICES.items()},
    **{
        f"{name}.{type_}.{type_}": partial(_dot, count, type_ == "s32")
        for name, count in (("dp4a", 4), ("dp2a.lo", 2))
        for type_ in ("u32", "s32")
    },
}
"""Each takes three words."""
