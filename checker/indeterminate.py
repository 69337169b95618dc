"""Two values that stand for no particular bits. Python's operators on them raise, so ops need not look."""

from __future__ import annotations

from typing import Any, NoReturn

from ..errors import Diagnostic, Position
from .faults import Undefined


class Indeterminate:
    """As `UNDEF`, the value of `mir.undef`: it can be moved, stored and taken apart, but not computed with."""

    def __getitem__(self, _: int) -> Indeterminate:
        return self

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self.refuse()

    def refuse(self) -> NoReturn:
        raise Undefined("use of an uninitialised value")


def _refuse(value: Indeterminate, *_: object) -> NoReturn:
    value.refuse()


_BINARY = "add sub mul truediv floordiv mod divmod and or xor lshift rshift"
_OTHERS = "eq ne lt le gt ge neg pos abs invert bool index int float hash iter"
for _name in [*_OTHERS.split(), *(side + name for name in _BINARY.split() for side in ("", "r"))]:
    setattr(Indeterminate, f"__{_name}__", _refuse)

UNDEF: Any = Indeterminate()


class Arbitrary(Indeterminate):
    """What a shuffle reads from an absent lane. Arithmetic passes it on; storing it or branching on it is UB.

    Reductions over part of a warp read such lanes and throw the results away, which is sound.
    """

    def __init__(self, intrinsic: str, site: Position | None) -> None:
        self._intrinsic = intrinsic
        self._site = site

    def refuse(self) -> NoReturn:
        message = f"bad warp mask: use of a value that `{self._intrinsic}` read from a lane that took no part"
        raise ArbitraryUsed(self, message, Diagnostic.note("it was read here", self._site))


class ArbitraryUsed(Undefined):
    def __init__(self, value: Arbitrary, message: str, *notes: Diagnostic) -> None:
        super().__init__(message, *notes)
        self.value = value
