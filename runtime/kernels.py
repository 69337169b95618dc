"""What `compile` and `load` give: a module's kernels and constants, by their names."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Iterator

from ..errors import LaunchError
from . import jobs
from .arguments.refusal import Refusal
from .arguments.values import pack
from .generics.family import Family, is_instance_of
from .generics.kernel import GenericKernel
from .handle import Handle
from .kernel import Kernel
from .library import Library


class _Names:
    def __init__(self, library: Library) -> None:
        self.library = library
        signatures = library.build.outline.kernels
        self._generic = {one.name: GenericKernel(Family(library, one)) for one in signatures}
        self._unnamed = [
            one.name for one in signatures if not any(is_instance_of(one, name) for name in library.kernels)
        ]
        """The generic kernels that no instance from `instantiate` stands for."""
        plain = [name for name in library.kernels if name.partition("::<")[0] not in self._generic]
        self._by_short_name: dict[str, list[str]] = {}
        for name in (*plain, *self._generic):
            self._by_short_name.setdefault(_short_name(name), []).append(name)

    def listed(self) -> list[str]:
        return [*self.library.kernels, *self._unnamed, *self.library.build.instances]

    def attributes(self) -> dict[str, str]:
        """From each short name that is not ambiguous to the full one."""
        found: dict[str, str] = {}
        for short, names in self._by_short_name.items():
            if len(matches := [short] if short in names else self._foremost(names)) == 1:
                found[short] = matches[0]
        return found

    def _foremost(self, names: list[str]) -> list[str]:
        """A kernel that has code hides a generic namesake that has none."""
        return [name for name in names if name not in self._unnamed] or names

    def full_name(self, name: str) -> str | None:
        names = list(dict.fromkeys([*self.listed(), *self._generic]))
        if name in names:
            return name
        wanted = _unspaced(name).removeprefix("crate::")
        matches = self._foremost([one for one in names if f"::{_unspaced(one)}".endswith(f"::{wanted}")])
        return matches[0] if len(matches) == 1 else self.attributes().get(name)

    def kernel(self, full_name: str) -> Kernel:
        library = self.library
        return library.kernels.get(full_name) or self._generic.get(full_name) or library.instance(full_name)

    def why_missing(self, name: str) -> str:
        if candidates := self._by_short_name.get(name):
            return f"`{name}` could be any of {candidates}; index with the full name"
        listed = self.listed()
        shown = listed if len(listed) <= 10 else difflib.get_close_matches(name, listed, 5, 0)
        hint = (
            " (an instance exists once it is launched, or if `instantiate` names it)" if "<" in name else ""
        )
        return f"no kernel is named `{name}`{hint}; the module has {_joined(shown)}"


class Kernels(Handle):
    """The kernels of one module, by attribute or by full name. It has no other attributes, so none can clash."""

    __slots__ = ("__dict__", "__names", "__weakref__")

    def __init__(self, library: Library) -> None:
        self.__names = names = _Names(library)
        vars(self).update({short: names.kernel(full) for short, full in names.attributes().items()})

    def __getitem__(self, name: str) -> Kernel:
        names = self.__names
        if found := names.library.kernels.get(name) or vars(self).get(name):
            return found
        if (full_name := names.full_name(str(name))) is None:
            raise KeyError(names.why_missing(str(name)))
        return names.kernel(full_name)

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith(("__", "_Kernels__")):
            raise AttributeError(name)
        raise AttributeError(self.__names.why_missing(name))

    def __contains__(self, name: str) -> bool:
        return self.__names.full_name(str(name)) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.__names.listed())

    def __len__(self) -> int:
        return len(self.__names.listed())

    def __dir__(self) -> list[str]:
        return list(vars(self))

    def __repr__(self) -> str:
        return f"<xmir.Kernels on {self.__names.library.program.name}: {_joined(self)}>"


def library_of(kernels: object) -> Library:
    if not isinstance(kernels, Kernels):
        raise TypeError(f"expected what xmir.compile or xmir.load returns, got a {type(kernels).__name__}")
    return object.__getattribute__(kernels, "_Kernels__names").library


def _short_name(name: str) -> str:
    return re.sub(r"(::)?<.*", "", name).rpartition("::")[2].removeprefix("r#")


def _unspaced(name: str) -> str:
    return "".join(name.split())


def _joined(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"


def set_constant(kernels: Kernels, name: str, value: object) -> None:
    """Set a `ConstantMemory` static for later launches. This first waits for those that are pending."""
    library = library_of(kernels)
    constants = library.constants()
    found = [one for one in constants if one[0].name == name] or [
        one for one in constants if _short_name(one[0].name) == name
    ]
    if len(found) != 1:
        names = _joined(static.name for static, _, _ in found or constants)
        raise LaunchError(f"expected one static in constant memory to be named `{name}`; there is {names}")
    static, types, layout = found[0]
    try:
        data = pack(types, layout, value)
    except Refusal as refusal:
        raise LaunchError(f"constant `{name}{refusal.path}`: {refusal.reason}") from None
    jobs.wait_for_all()
    library.write_constant(static.symbol, data)
