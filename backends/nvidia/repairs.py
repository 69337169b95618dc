"""What PTX must say, and neither back end can be made to write."""

from __future__ import annotations

import re

from .signs import keep_nan_bits, widen_negations
from .widths import extend_after_loading, truncate_before_storing

_DEFINITION = re.compile(r"^\.visible (\.(?:global|const) [^=;]* ([\w$]+)(?:\[\d+\])?) =", re.MULTILINE)
_NEVER_RETURNS = re.compile(r"\.func +([\w$]+)\s*\([^()]*\)\s*\.noreturn")
_CALL = re.compile(r"^\tcall(?:\.uni)?\s+([\w$]+)\b[^;]*;", re.MULTILINE)
_LOCAL_ATOMIC = re.compile(r"(?<!inline asm\n)^\tatom\.(?:\w+\.)*local\.[^;]*;", re.MULTILINE)


def repair(ptx: str) -> str:
    for step in (
        _remove_local_atomics,
        _end_calls_that_never_return,
        widen_negations,
        keep_nan_bits,
        truncate_before_storing,
        extend_after_loading,
    ):
        ptx = step(ptx)
    return ptx


def _remove_local_atomics(ptx: str) -> str:
    """These never run, but ptxas rejects them.

    Each is on the atomic side of a test from `legalize-stack-atomics`. The optimiser may learn that a pointer
    is local only after it has shared that test with other code, where it cannot fold.
    """
    return _LOCAL_ATOMIC.sub("\ttrap;", ptx) if "local" in ptx else ptx


def declare_ahead(ptx: str, suffix: str) -> str:
    """Turns the declaration of each name with this suffix into one of the variable without it.

    ptxas wants the declaration to match the definition word for word.
    """
    if suffix not in ptx:
        return ptx
    headers = {name: header for header, name in _DEFINITION.findall(ptx)}

    def declaration(found: re.Match[str]) -> str:
        return f".extern {headers[found[1]]};" if found[1] in headers else found[0]

    ptx = re.sub(rf"(?m)^\.extern .* ([\w$]+){re.escape(suffix)}\b.*;$", declaration, ptx)
    return re.sub(rf"([\w$]+){re.escape(suffix)}\b", lambda name: name[1 if name[1] in headers else 0], ptx)


def _end_calls_that_never_return(ptx: str) -> str:
    """The optimiser deletes all that follows such a call, the exit that `legalize-unreachable` added too."""
    callees = set(_NEVER_RETURNS.findall(ptx))
    if not callees:
        return ptx
    return _CALL.sub(lambda call: call[0] + "\n\texit;" * (call[1] in callees), ptx)
