"""Gathers the families into one table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache

from ..errors import CompileError
from . import floats, gpu, hints, integers, memory, obligations, plain
from .row import Intrinsic, Row

__all__ = ["Intrinsic", "Table", "intrinsic_table"]

Table = Mapping[str, Row | Intrinsic]


@cache
def _built_in() -> Table:
    families = (integers, floats, memory, hints, obligations, plain, gpu)
    return _keyed({}, (row for family in families for row in family.ROWS))


def _keyed(known: Table, rows: Iterable[Row | Intrinsic]) -> Table:
    table = dict(known)
    for row in rows:
        if table.setdefault(row.name, row) is not row:
            raise CompileError(f"expected each intrinsic to have a name of its own, got `{row.name}` twice")
    return table


def intrinsic_table(extra: Iterable[Intrinsic] = ()) -> Table:
    """Our rows, and the caller's."""
    return _keyed(_built_in(), extra)
