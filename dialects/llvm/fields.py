"""Where integers lie within a kernel's by-value parameters. A launcher can read them, as it does the others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..locations import error_at
from .parameters import facts_at
from .symbols import FuncOp, pass_through, passed_through

_KEY = "xmir-fields"


class IntegerField(NamedTuple):
    """`5:2:8:4` in text."""

    slot: int
    """The launcher's number for it, which comes after those of the parameters."""
    parameter: int
    offset: int
    size: int


def state_fields(kernel: FuncOp, fields: Sequence[IntegerField]) -> None:
    if fields:
        text = " ".join(":".join(map(str, field)) for field in fields)
        pass_through(kernel, {_KEY: text})


def fields_of(kernel: FuncOp) -> dict[int, IntegerField]:
    """By the slot."""
    found: dict[int, IntegerField] = {}
    count = len(kernel.body.blocks[0].args)
    for entry in (dict(passed_through(kernel)).get(_KEY) or "").split():
        numbers = [int(part) for part in entry.split(":") if part.isdecimal()]
        field = IntegerField(*numbers) if len(numbers) == 4 else None
        is_valid = field is not None and field.parameter < count and field.size in (4, 8)
        if (
            field is None
            or not is_valid
            or "llvm.byval" not in facts_at(kernel, "arg_attrs", field.parameter)
        ):
            raise error_at(kernel, f"expected '{_KEY}' to describe by-value parameters, got '{entry}'")
        found[field.slot] = field
    return found
