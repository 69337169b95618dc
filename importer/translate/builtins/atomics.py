"""Atomic operations: `core`'s, which hold for the whole system, and `cuda_device`'s scoped ones."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from ....dialects.mir import Ordering, SyncScope, Update
from ..refusals import Unsupported
from .site import Expansion, Site

_ORDERINGS = {ordering.title().replace("_", ""): ordering for ordering in Ordering} | {
    o.value: o for o in Ordering
}
_UPDATES = {"xadd": "add", "xsub": "sub", "umin": "min", "umax": "max"}

_Atomic = Callable[[Site, list[Ordering], SyncScope], SSAValue | None]


def _operands(site: Site) -> list[SSAValue]:
    if site.subject["size"] > 8:
        raise Unsupported(f"an atomic operation on `{site.subject['name']}` is not supported")
    return site.values()


def _load(site: Site, orderings: list[Ordering], scope: SyncScope) -> SSAValue:
    return site.emit.atomic_load(_operands(site)[0], orderings[0], scope)


def _store(site: Site, orderings: list[Ordering], scope: SyncScope) -> None:
    place, value = _operands(site)
    site.emit.atomic_store(value, place, orderings[0], scope)


def _update(update: str) -> _Atomic:
    def expand(site: Site, orderings: list[Ordering], scope: SyncScope) -> SSAValue:
        place, value = _operands(site)
        return site.emit.atomic_rmw(Update(update), place, value, orderings[0], scope)

    return expand


def _compare_exchange(site: Site, orderings: list[Ordering], scope: SyncScope) -> SSAValue:
    place, expected, value = _operands(site)
    results = site.emit.atomic_cmpxchg(place, expected, value, orderings[0], orderings[1], scope)
    return site.emit.aggregate(site.result_type, results)


def _fence(site: Site, orderings: list[Ordering], scope: SyncScope) -> None:
    site.emit.fence(orderings[0], scope)


def _run(atomic: _Atomic, site: Site, orderings: list[bool | int | str], scope: SyncScope) -> SSAValue | None:
    return atomic(site, [_ORDERINGS[str(ordering)] for ordering in orderings], scope)


def _unscoped(atomic: _Atomic, scope: SyncScope = SyncScope.SYSTEM) -> Expansion:
    return lambda site: _run(atomic, site, site.constants(), scope)


def _scoped(atomic: _Atomic | None) -> Expansion:
    """With None, the first constant names an update."""

    def expand(site: Site) -> SSAValue | None:
        *orderings, scope = site.constants()
        return _run(atomic or _update(str(orderings.pop(0))), site, orderings, SyncScope(str(scope)))

    return expand


RUST_EXPANSIONS: dict[str, Expansion] = {
    "atomic_load": _unscoped(_load),
    "atomic_store": _unscoped(_store),
    "atomic_cxchg": _unscoped(_compare_exchange),
    "atomic_cxchgweak": _unscoped(_compare_exchange),
    "atomic_fence": _unscoped(_fence),
    "atomic_singlethreadfence": _unscoped(_fence, SyncScope.THREAD),
    **{f"atomic_{name}": _unscoped(_update(_UPDATES.get(name, name))) for name in (*Update, *_UPDATES)},
}
DEVICE_EXPANSIONS: dict[str, Expansion] = {
    "atomic_load": _scoped(_load),
    "atomic_store": _scoped(_store),
    "atomic_rmw": _scoped(None),
    "atomic_cmpxchg": _scoped(_compare_exchange),
    "atomic_fence": _scoped(_fence),
}
