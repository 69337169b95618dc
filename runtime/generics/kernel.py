"""A generic kernel and its launches. Each call goes on to the kernel and the launch of one instance."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ...errors import LaunchError
from ...facts import Specialization
from ...outline import GenericSignature
from ...signature import KernelSignature
from ..device import Entry
from ..geometry import Geometry
from ..gpu_code import GpuCode
from ..kernel import Kernel
from ..launch import Launch
from ..pending import Pending
from .family import Family


class GenericLaunch(Launch):
    """What depends on an instance's contract is checked at the call."""

    __slots__ = ("_by_key", "_family", "_launch_of")

    def __init__(self, family: Family, launch_of: Callable[[Kernel], Launch]) -> None:
        self._family = family
        self._launch_of = launch_of
        self._by_key: dict[object, tuple[Kernel, Launch]] = {}

    def configure(self, **settings: Any) -> Launch:
        if unknown := settings.keys() - (Launch.configure.__kwdefaults__ or {}).keys():
            raise TypeError(f"configure() got an unexpected keyword argument {min(unknown)!r}")
        if "blocks" in settings and np.iterable(settings["blocks"]):
            settings["blocks"] = tuple(settings["blocks"])
        launch_of = self._launch_of
        return GenericLaunch(self._family, lambda instance: launch_of(instance).configure(**settings))

    def enqueue(self, /, *arguments: Any, **keywords: Any) -> None:
        family = self._family
        try:
            values, key = family.bind(*arguments, **keywords) if keywords else family.bind(*arguments)
            found = self._by_key.get(key)
        except TypeError:
            values, found = arguments, None
        if found:
            family.latest, launch = found
        else:
            launch, values = self._resolve(arguments, keywords)
        # This is `launch.enqueue(*values)`, less the cost of a call.
        if (recalled := launch._memo.recall(launch._shape, launch._stream, values, False)) is not True:
            launch._enqueue_afresh(values, recalled)

    def _start(self, arguments: tuple[Any, ...], keywords: dict[str, Any], blocking: bool) -> Pending:
        launch, values = self._resolve(arguments, keywords)
        return launch._start(values, {}, blocking)

    def _resolve(
        self, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Launch, tuple[Any, ...]]:
        instance, values, key = self._family.choose(arguments, keywords)
        found = self._by_key.get(key) or (instance, self._launch_of(instance))
        if key is not None:
            self._by_key[key] = found
        self._family.latest, launch = found
        return launch, values


class GenericKernel(Kernel):
    """Whatever only an instance has, such as `ptx`, is that of the one which it has used last."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._module = family.library.build
        self._launches = {}
        self._covers = {}

    def __getattr__(self, name: str) -> Any:
        if name not in ("_build", "_program", "_types", "_signature"):
            raise AttributeError(f"a kernel has no attribute `{name}`")
        return getattr(self._latest(), name)

    @property
    def _entry(self) -> Entry:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._latest()._entry

    @property
    def _origin(self) -> tuple[str, Specialization | None]:
        return self._latest()._origin

    def _variant_for(self, grid: Any, block: Any, *arguments: Any, **generics: Any) -> GpuCode:
        return self.instance(*arguments, **generics)._variant_for(grid, block, *arguments)

    @staticmethod
    def signature_of(kernel: GenericKernel) -> GenericSignature:
        return kernel._family.signature

    def _latest(self) -> Kernel:
        if not (latest := self._family.latest):
            raise LaunchError(
                f"`{self.name}` is generic, and only an instance has code and layouts: "
                f"launch it first, or ask `{self.name}.instance(...)`"
            )
        return latest

    @functools.cached_property
    def _any_geometry(self) -> Geometry:
        return Geometry(KernelSignature(self.name, "", ()))

    def _launch(self, shape: Any) -> tuple[Launch, bool]:
        checked = self._any_geometry.check(shape)
        return GenericLaunch(self._family, operator.itemgetter(checked)), True

    def _cover(self, extents: tuple[int, ...]) -> tuple[Launch, bool]:
        return GenericLaunch(self._family, lambda instance: instance.forall(*extents)), True

    def instance(self, /, *arguments: Any, **keywords: Any) -> Kernel:
        family = self._family
        named = None if arguments else family.named(keywords)
        family.latest = named or family.choose(arguments, keywords)[0]
        return family.latest

    @property
    def name(self) -> str:
        return self._latest().name if self._family.sole else self._family.signature.name

    @property
    def device(self) -> str:
        return self._family.library.program.name

    @property
    def signature(self) -> str:
        if self._family.sole:
            return self._latest().signature
        name, generics, parameters = self._family.signature
        declared = (f"const {generic.name}" if generic.is_const else generic.name for generic in generics)
        taken = (f"{parameter.name}: {parameter.type_name}" for parameter in parameters)
        return f"fn {name}<{', '.join(declared)}>({', '.join(taken)})"
