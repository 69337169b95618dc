"""The names that PTX allows, and its names for LLVM's scopes and orderings."""

import re

PTX_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_$]*|[_$][A-Za-z0-9_$]+")

PTX_SCOPES = {"singlethread": "cta", "block": "cta", "cluster": "cluster", "device": "gpu", "": "sys"}
PTX_SEMANTICS = {
    "unordered": "relaxed",
    "monotonic": "relaxed",
    "acquire": "acquire",
    "release": "release",
    "acq_rel": "acq_rel",
    "seq_cst": "acq_rel",
}
"""`seq_cst` also needs a `fence.sc` before the access."""

ORDER_MARK = "xmir_order"
"""The opcode of `xmir_order.acquire.sys;`, which holds LLVM's ordering and PTX's scope for the next `atom`."""

FORWARD = "$forward"
"""Ends the name of a declaration that stands for a global that is defined later."""
PTX_RESERVED = ("WARP_SZ", "function_name", "inlined_at")
