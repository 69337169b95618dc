"""A typed copy that makes no value where the bytes alone decide."""

from __future__ import annotations

from ..allocation import Contents
from ..representation import Representation
from ..values import Value


def copy_value(type_: Representation[Value], source: Contents, start: int, target: Contents, at: int) -> None:
    """The same as `type_.store(target, at, type_.decode(source, start))`."""
    end = start + type_.size
    if type_.plain:
        type_.require_initialised(source, start)
        target.put_data(at, bytes(source.data[start:end]))
    elif type_.opaque:
        target.put(at, source.get(start, end))
    else:
        type_.store(target, at, type_.decode(source, start))
