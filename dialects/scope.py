"""What a verifier may know beyond its own op."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation
from xdsl.utils.exceptions import VerifyException

_Op = TypeVar("_Op", bound=Operation)
_Analysis = TypeVar("_Analysis")


def symbol_name(op: Operation) -> str | None:
    name = op.get_attr_or_prop("sym_name")
    return name.data if isinstance(name, StringAttr) else None


class Scope:
    """One module's symbols, and the analyses that its ops' verifiers share."""

    def __init__(self, module: Operation) -> None:
        self.module = module
        self.symbols: dict[str, Operation] = {}
        self._analyses: dict[object, Any] = {}
        for block in module.regions[0].blocks:
            for op in block.ops:
                if (name := symbol_name(op)) is not None:
                    self.symbols.setdefault(name, op)

    def lookup(self, name: str, kind: type[_Op], what: str) -> _Op:
        found = self.symbols.get(name)
        if not isinstance(found, kind):
            raise VerifyException(
                f"expected @{name} to be {what}, got {found.name if found else 'no such symbol'}"
            )
        return found

    def analysis(self, compute: Callable[[Operation], _Analysis]) -> _Analysis:
        if compute not in self._analyses:
            self._analyses[compute] = compute(self.module)
        return self._analyses[compute]


class VerifiedInScope:
    """An op with rules that need its module. They run once every op has passed its own `verify_`."""

    def verify_in(self, scope: Scope) -> None:
        raise NotImplementedError
