"""What safe code may assume of a struct's private fields, and so what a launcher may put there.

`cuda_device` says it in attributes. The standard library cannot, so its structs are closed to the host
unless they are known to be plain data, or to have no invariant beyond their layout's valid range.
"""

from __future__ import annotations

from ...dialects.mir.shapes import FLOAT_FORMATS
from ..schema import Type

_STANDARD_CRATES = ("core::", "alloc::", "std::")
_OPEN_MODULES = (
    "core::cmp::",
    "core::core_arch::",
    "core::core_simd::vector::",
    "core::marker::",
    "core::mem::",
    "core::net::",
    "core::num::",
    "core::ops::range::",
    "core::panic::unwind_safe::",
    "core::pin::",
    "core::ptr::non_null::",
    "core::sync::atomic::",
    "core::time::",
)
_OPEN_TYPES = {
    "core::cell::Cell",
    "core::cell::RefCell",
    "core::cell::SyncUnsafeCell",
    "core::cell::UnsafeCell",
    "core::cell::once::OnceCell",
    "core::range::Range",
    "core::range::RangeFrom",
    "core::range::RangeInclusive",
    "core::range::RangeToInclusive",
}


def index_bound(type_: Type) -> int | None:
    """The number that a struct's only field is below, if it has such a promise."""
    match type_:
        case {"attributes": attributes, "arguments": [("const", _, int(bound))]} if "index" in attributes:
            return bound
        case _:
            return None


def float_format(type_: Type) -> str | None:
    """The format of the float whose bits a struct holds."""
    return next((name for name in FLOAT_FORMATS if f"float({name})" in type_.get("attributes", ())), None)


def is_device_only(type_: Type) -> bool:
    """Whether only the device's own code can make a value that keeps the type's promises."""
    if (
        type_["kind"] == "coroutine"
        or "device_only" in type_.get("attributes", ())
        or index_bound(type_) == 0
    ):
        return True
    path = type_.get("path", "")
    is_standard = type_["kind"] == "struct" and path.startswith(_STANDARD_CRATES)
    # One with no fields, such as `fmt::Error`, has nothing to forge.
    return (
        is_standard
        and bool(type_.get("fields"))
        and not (path in _OPEN_TYPES or path.startswith(_OPEN_MODULES))
    )
