"""The callees that are expanded in place: Rust's intrinsics, `cuda_device`'s, libm's and the user's own."""

from __future__ import annotations

from ..libm import libm_name
from ..unit import DEVICE_INTRINSICS, USERS_INTRINSICS
from . import atomics, core, host, launch, shared, simd
from .site import Expansion, Site

__all__ = ["Site", "expansion_of"]

_RUST = core.EXPANSIONS | atomics.RUST_EXPANSIONS | simd.EXPANSIONS


_DEVICE = atomics.DEVICE_EXPANSIONS | launch.EXPANSIONS | shared.EXPANSIONS


def expansion_of(site: Site) -> Expansion | None:
    callee = site.callee
    path, symbol = callee["path"], callee["symbol"]
    if callee["kind"] == "intrinsic":
        return core.expansion_for_type(site) or _RUST.get(path)
    if path.startswith(DEVICE_INTRINSICS):
        name = path.removeprefix(DEVICE_INTRINSICS)
        return _DEVICE.get(name) or (lambda site: site.row(name, site.constants()))
    if path in host.SHORTCUTS:
        return host.SHORTCUTS[path]
    if callee["kind"] != "foreign":
        return None if callee["body"] else _constructor(site)
    if "definition" in callee:
        return None
    if symbol.startswith(USERS_INTRINSICS):
        return lambda site: site.row(symbol.removeprefix(USERS_INTRINSICS))
    if row := libm_name(callee):
        return lambda site: site.row(row)
    return host.FOREIGN.get(symbol)


def _constructor(site: Site) -> Expansion | None:
    """Another crate's tuple struct or variant, used as a function. rustc has no MIR for those."""
    result, path = site.frame.table[site.result], site.callee["path"]
    owner = result.get("path")
    variants = {
        f"{owner}::{variant['name']}": index for index, variant in enumerate(result.get("variants", ()))
    }
    if path != owner and path not in variants:
        return None
    return lambda site: site.emit.aggregate(site.result_type, site.values(), variants.get(path))
