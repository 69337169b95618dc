"""What functions of `core` demand of their callers, where their optimised bodies no longer show it."""

from __future__ import annotations

from collections.abc import Callable

from ...dialects import mir
from .builtins import Site
from .types import fields_of, is_empty


def _uninitialized(site: Site) -> None:
    """`core` fills the result to limit the damage. Show the checker what was asked for."""
    if not is_empty(site.subject):
        site.emit.copy(site.emit.alloca(site.result_type), site.emit.alloca(site.result_type))


def _range_in_bounds(site: Site) -> None:
    """The slice may be part of a larger allocation, which would let the range pass."""
    frame, emit, (sequence, index) = site.frame, site.emit, site.arguments
    bounds = frame.table[index.type]
    path = bounds.get("path", "")
    for number, field in enumerate(fields_of(bounds) if path.startswith("core::") else ()):
        if field["name"] in ("end", "last") and frame.types[field["type"]] == mir.USIZE:
            end, length = frame.read(frame.field(index, number)), emit.metadata(frame.read(sequence))
            fits = emit.cmp(mir.Predicate.LT if path.endswith("Inclusive") else mir.Predicate.LE, end, length)
            emit.require(fits, f"out-of-bounds range in `{site.callee['path'].rpartition('::')[2]}`")


_PRECONDITIONS: dict[str, Callable[[Site], None]] = {
    "core::mem::uninitialized": _uninitialized,
    **{
        f"core::{owner}::get_unchecked{suffix}": _range_in_bounds
        for owner in ("slice::<impl [T]>", "str::<impl str>")
        for suffix in ("", "_mut")
    },
}


def require_preconditions(site: Site) -> None:
    if site.frame.unit.checked and (require := _PRECONDITIONS.get(site.callee["path"])):
        require(site)
