"""The marks that `cuda_device`'s attribute macros leave in a body: launch contracts and unrolling."""

from __future__ import annotations

from ....dialects import mir
from ..emitter import constant_of
from ..refusals import Unsupported
from .site import Expansion, Site

_MOST_SHARED_BYTES = (1 << 32) - 1


def _constant(site: Site) -> int:
    value = constant_of(site.values()[0])
    if value is None:
        raise Unsupported(f"expected a constant as the argument of `{site.callee['name']}`")
    return value


def _facts_of_kernel(site: Site) -> dict[str, int]:
    if site.frame.launch_facts is not None:
        return site.frame.launch_facts
    if "kernel" in site.frame.function["attributes"]:
        # Its body relies on them, and its caller's launch need not keep them.
        raise Unsupported(
            "a kernel with launch bounds or a contract cannot be called: move its body to a function"
        )
    raise Unsupported("launch bounds and contracts belong on a `#[kernel]`")


def _fact(site: Site) -> None:
    key, value = str(site.constants()[0]), _constant(site)
    # The body relies on each, and the launcher would check only one.
    if (stated := _facts_of_kernel(site).setdefault(key, value)) != value:
        raise Unsupported(f"the launch's `{key}` is given as both {stated} and {value}")


def _requires(site: Site) -> None:
    _facts_of_kernel(site)
    site.frame.launch_requires.append(str(site.constants()[0]))


def _unroll(site: Site) -> None:
    site.frame.unroll = _constant(site)


def launch_contract(facts: dict[str, int], requires: list[str]) -> mir.Contract:
    def shape(name: str) -> tuple[int, int, int] | None:
        x, y, z = (facts.get(f"{name}_{axis}", 1) for axis in "xyz")
        return (x, y, z) if any(f"{name}_{axis}" in facts for axis in "xyz") else None

    shared = (facts.get("dynamic_shared_min", 0), facts.get("dynamic_shared_max", _MOST_SHARED_BYTES))
    return mir.Contract(
        max_threads=facts.get("max_threads"),
        min_blocks=facts.get("min_blocks") or None,
        block=shape("block"),
        dimensions=facts.get("domain"),
        u32_coordinates=bool(facts.get("coordinates_u32")),
        cluster=shape("cluster"),
        cooperative=bool(facts.get("cooperative")),
        dynamic_shared=None if shared == (0, _MOST_SHARED_BYTES) else shared,
        dynamic_shared_align=facts.get("dynamic_shared_align"),
        min_compute_capability=facts.get("min_arch"),
        requires=tuple(requires),
    )


EXPANSIONS: dict[str, Expansion] = {
    "launch_fact": _fact,
    "launch_requires": _requires,
    "unroll_hint": _unroll,
    # `index_ranks.py` has read it.
    "index_rank": lambda _: None,
}
