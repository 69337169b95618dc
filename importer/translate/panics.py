"""Panics. A message is a literal or a `&str`: values are never formatted into it."""

from __future__ import annotations

from ..schema import Panic
from .frame import Frame

_MESSAGES = {
    "unwrap_failed": "called `Option::unwrap()` on a `None` value",
    "panic_bounds_check": "index out of bounds",
    "assert_failed": "assertion failed",
    "assert_matches_failed": "assertion `left matches right` failed",
    "unreachable_display": "internal error: entered unreachable code",
    "slice_index_fail": "range out of bounds for slice",
    "slice_error_fail": "byte range is out of bounds or not on a char boundary",
    "len_mismatch_fail": "copy_from_slice: source slice length does not match destination slice length",
    "panic_already_borrowed": "RefCell already borrowed",
    "panic_already_mutably_borrowed": "RefCell already mutably borrowed",
    "panic_poisoned": "LazyCell instance has previously been poisoned",
    "panic_on_ord_violation": "user-provided comparison function does not correctly implement a total order",
    "panic_for_nonpositive_argument": "argument of integer logarithm must be positive",
    "panic_for_negative_argument": "argument of integer square root cannot be negative",
    "from_ascii_radix_panic": "from_ascii_radix: radix must lie in the range `[2, 36]`",
    "panic_cannot_unwind": "panic in a function that cannot unwind",
    "panic_const_div_by_zero": "attempt to divide by zero",
    "panic_const_rem_by_zero": "attempt to calculate the remainder with a divisor of zero",
}
_OVERFLOWS = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "div": "divide",
    "rem": "calculate the remainder",
    "neg": "negate",
    "shl": "shift left",
    "shr": "shift right",
}


def _default_message(path: str) -> str:
    module, _, name = path.rpartition("::")
    operation = name.removeprefix("panic_const_").removesuffix("_overflow")
    if operation in _OVERFLOWS:
        return f"attempt to {_OVERFLOWS[operation]} with overflow"
    if name in _MESSAGES:
        return _MESSAGES[name]
    return "explicit panic" if module.endswith("panicking") else f"panic in `{path}`"


def panic(frame: Frame, call: Panic) -> None:
    text = [frame.value(call["text"])] if call["text"] else []
    message = _default_message(call["function"]) if call["message"] is None else call["message"]
    frame.emit.panic(message, text + frame.blame(call["caller"]))
