"""Remembers winners: with the module, which `save` writes, and in the cache."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arguments.arrays import as_view, row_major_strides
from ..arguments.refusal import is_one_of
from ..build import Build
from ..storage import cache
from ..storage.container import Container


def describe(value: Any) -> str:
    """The same in every process, and for the arrays of every library. An array's contents do not count."""
    if is_one_of(value, np.generic):
        return repr(value.item())
    if is_one_of(value, Mapping):
        return f"{{{', '.join(sorted(f'{name}: {describe(part)}' for name, part in value.items()))}}}"
    if is_one_of(value, tuple, list):
        return f"({', '.join(map(describe, value))})"
    if is_one_of(value, type, bytes):
        return repr(value)
    if dataclasses.is_dataclass(value):
        return describe({field.name: getattr(value, field.name) for field in dataclasses.fields(value)})
    if array := as_view(value):
        strides = array.strides or row_major_strides(array.shape, array.dtype.itemsize)
        return f"{array.dtype_name} of {array.shape} by {strides}"
    return "a function" if callable(value) else repr(value)


def recall(module: Build, contest: str) -> int | None:
    if contest not in module.winners:
        slot = module.cache_slot(contest)
        if slot and (hit := cache.read(slot.key, slot.environment)):
            module.winners[contest] = hit[0].contents["winner"]
    return module.winners.get(contest)


def remember(module: Build, contest: str, winner: int) -> None:
    module.winners[contest] = winner
    if slot := module.cache_slot(contest):
        cache.write(slot.key, Container({"winner": winner}, {}), slot.inputs)
