"""Two values that stand for no particular bits. Any use of one is UB.

Python's operators and attributes raise that fault on them. So a rule that takes an `int` or a `Pointer` need not
look for them first.
"""

from __future__ import annotations

from typing import NoReturn

from ..errors import Diagnostic, Position
from .faults import Undefined


class Indeterminate:
    """As `UNDEF`, the value of `mir.undef`: it can be moved, stored and taken apart, but not computed with."""

    def refuse(self) -> NoReturn:
        raise Undefined("use of an uninitialised value")

    def __getitem__(self, _: int) -> Indeterminate:
        return self

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self.refuse()

    def _use(self, *_: object) -> NoReturn:
        self.refuse()

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _use
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = _use
    __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _use
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = _use
    __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = _use
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _use
    __neg__ = __pos__ = __abs__ = __invert__ = _use
    __bool__ = __index__ = __int__ = __float__ = __hash__ = __iter__ = _use


UNDEF = Indeterminate()


class Arbitrary(Indeterminate):
    """What a shuffle reads from an absent lane. Storing it or branching on it is UB.

    An op on scalars gives it as its result instead. Reductions over part of a warp read such lanes and throw the
    results away, which is sound.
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
