"""The dialects that we can read: ours, xDSL's, and those that other packages register with xDSL."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from xdsl.context import Context
from xdsl.dialects import get_all_dialects
from xdsl.ir import Dialect

from ..errors import CompileError

if TYPE_CHECKING:
    from xdsl.universe import Universe


def _loader(name: str) -> Callable[[], Dialect]:
    return lambda: getattr(import_module(f".{name}", __package__), name.upper())


DIALECTS = {name: _loader(name) for name in ("mir", "llvm", "nvvm")}
"""Ours. Each is imported when its first op, type or attribute is read."""


def plugins() -> Universe:
    """What the installed packages register under the entry point `xdsl.universe`."""
    from xdsl.universe import Universe

    try:
        return Universe.get_multiverse()
    except Exception as error:
        raise CompileError(f"cannot load the packages that extend xDSL: {error}") from error


class _Registry(dict[str, Callable[[], Dialect]]):
    """Searches the installed packages only for a name that it lacks, since the search is slow."""

    searched = False

    def __contains__(self, name: object) -> bool:
        if not super().__contains__(name) and not self.searched:
            self.searched = True
            self.update(plugins().all_dialects | self)
        return super().__contains__(name)


def new_context(*, allow_unregistered: bool = False) -> Context:
    context = Context(allow_unregistered, _registered_dialects=_Registry(get_all_dialects() | DIALECTS))
    context.load_registered_dialect("builtin")
    return context


def dialect_names() -> list[str]:
    return sorted({*DIALECTS, *plugins().all_dialects})
