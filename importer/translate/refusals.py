"""Says in the user's terms why something cannot be compiled."""

from __future__ import annotations

from ..schema import Function

_HEAP = "heap allocation is not supported"
_PLACEHOLDERS = "cuda_intrinsics::"
"""cuda-oxide's crate of raw intrinsics, whose bodies only panic."""
_REASONS = {
    _PLACEHOLDERS: "the crate `cuda_intrinsics` is not supported: use `cuda_device` or `ptx_asm!`",
    "alloc::": _HEAP,
    "std::alloc::": _HEAP,
    "std::collections::": _HEAP,
    "std::hash::random::": _HEAP,
    "hashbrown::": _HEAP,
    "std::io::": "input and output through `std::io` are not supported",
    "std::fs::": "files are not supported",
    "std::path::": "files are not supported",
    "std::net::": "networking is not supported",
    "std::env::": "the process's environment is not available",
    "std::process::": "processes are not supported",
    "std::panicking::": "unwinding is not supported: a panic ends its thread",
    "std::time::": "the system's clock is not available",
    "std::thread::local::": "thread-local storage is not supported",
    "std::sys::thread_local::": "thread-local storage is not supported",
    "std::thread::": "operating-system threads are not supported",
    "std::sync::": "the locks of `std::sync` are not supported",
    "std::sys::sync::": "the locks of `std::sync` are not supported",
    "std_detect::": "detecting the host's CPU features is not supported",
}


class Unsupported(Exception):
    """Raised for one statement or terminator, which then becomes `mir.unsupported`."""


def is_placeholder(function: Function) -> bool:
    return function["path"].startswith(_PLACEHOLDERS)


def why_unavailable(function: Function) -> str:
    """Why a function with no body cannot be called."""
    path = function["path"]
    if function["kind"] == "intrinsic":
        return f"the intrinsic `{path}` is not supported"
    if function["symbol"].startswith("llvm."):
        return f"the LLVM intrinsic `{function['symbol']}` is not supported"
    # A trait method's path starts with its type.
    owner = path.lstrip("<&").removeprefix("mut ")
    for prefix, reason in _REASONS.items():
        if owner.startswith(prefix):
            return reason
    if function["kind"] == "foreign":
        kind = "variadic" if function["variadic"] else "operating system's"
        return f"the {kind} function `{function['symbol']}` is not supported"
    return function.get("missing", f"`{function['name']}` has no body that can be compiled")
