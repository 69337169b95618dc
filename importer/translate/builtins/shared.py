"""The shared memory that `cuda_device` asks for, and its intrinsics on `Plain` values."""

from __future__ import annotations

from xdsl.ir import SSAValue

from ..emitter import constant_of
from ..refusals import Unsupported
from ..types import is_empty, pointee_of
from .site import Expansion, Site


def _scratch(site: Site) -> SSAValue:
    symbol = site.frame.unit.statics.scratch(pointee_of(site.frame.table[site.result]))
    return site.emit.address_of(symbol, site.result_type)


def _array(site: Site) -> SSAValue:
    key, length = site.arguments
    count = constant_of(site.frame.read(length))
    if count is None:
        raise Unsupported("expected a constant as the length of a shared array")
    element = pointee_of(site.frame.table[site.result])
    static = site.frame.unit.statics.shared_array(key.type, element, count)
    static.location = site.emit.location
    return site.emit.address_of(static.symbol, site.result_type)


def _unless_empty(name: str) -> Expansion:
    """A value of no bytes takes no instruction."""
    return lambda site: None if is_empty(site.subject) else site.row(name, site.constants())


EXPANSIONS: dict[str, Expansion] = {
    "shared_scratch": _scratch,
    "shared_array": _array,
    **{name: _unless_empty(name) for name in ("racy_load", "wide_load", "wide_store", "shuffle_plain")},
}
