"""One kernel: what it takes, and the shapes that it is launched in."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np

from ..errors import LaunchError
from ..signature import KernelSignature, Layout
from .arguments.elements import numpy_dtype, tags_in
from .arguments.refusal import Refusal
from .arguments.type_table import TypeTable
from .arguments.values import POINTER_KINDS
from .build import Build
from .device import Entry, NoThreads, Program
from .geometry import extents_of
from .handle import Handle
from .kernel_code import KernelCode
from .launch import Launch

_MOST_SHAPES = 1024


class Kernel(Handle, KernelCode):
    """One compiled kernel. Index it with a grid and a block to launch it."""

    def __init__(
        self, build: Build, program: Program, types: TypeTable, signature: KernelSignature, module: Build
    ) -> None:
        """`module` is `build`, unless the kernel is an instance that was compiled apart."""
        self._module = module
        self._build = build
        self._program = program
        self._types = types
        self._signature = signature
        self._launches: dict[object, Launch] = {}
        """A loop asks for the same few shapes again and again."""
        self._covers: dict[object, Launch] = {}

    def __getitem__(self, shape: tuple[int | tuple[int, ...], int | tuple[int, ...]]) -> Launch:
        try:
            launch = self._launches[shape]
        except (KeyError, TypeError):
            return _remember(self._launches, shape, *self._launch(shape))
        # A float would find the launch of the integer that it equals.
        grid, block = shape
        if type(grid) is int and type(block) is int:
            return launch
        blocks = sum(grid) if isinstance(grid, tuple) else grid
        threads = sum(block) if isinstance(block, tuple) else block
        return launch if type(blocks) is type(threads) is int else self._launch(shape)[0]

    def forall(self, *extents: int) -> Launch:
        """A launch with a thread for each point of one to three extents, `x` first, and perhaps some more.

        If an extent is 0, calling it checks the arguments, and runs no thread.
        """
        try:
            if type(extents[0] if len(extents) == 1 else sum(extents)) is int:
                return self._covers[extents]
        except (KeyError, TypeError):
            pass
        return _remember(self._covers, extents, *self._cover(extents_of(extents)))

    def _launch(self, shape: object) -> tuple[Launch, bool]:
        """With whether it may be remembered, which one that draws a warning may not."""
        entry = self._entry
        grid, block = entry.geometry.check(shape)
        is_quiet = not entry.geometry.warn_of_indices(grid, block)
        return Launch(self._program, entry, grid, block, entry.defaults), is_quiet

    def _cover(self, extents: tuple[int, ...]) -> tuple[Launch, bool]:
        entry = self._entry
        if 0 in extents:
            return Launch(NoThreads(self._program), entry, (0, 1, 1), (1, 1, 1), entry.defaults), True
        return self._launch(entry.geometry.cover(extents))

    def instance(self, /, *arguments: Any, **keywords: Any) -> Kernel:
        """The kernel that such a call would launch. Generics alone will do, if they are all given by name."""
        if arguments or keywords:
            self._entry.binder.values(arguments, keywords)
        return self

    def __call__(self, /, *arguments: object, **keywords: object) -> NoReturn:
        raise LaunchError(
            f"a launch needs its shape: call `{self.name}[grid, block](...)`, or `{self.name}.forall(n)(...)`"
        )

    @property
    def name(self) -> str:
        return self._signature.name

    @property
    def device(self) -> str:
        """Where it runs: `cpu`, `check`, `cuda`, or `cuda:N`."""
        return self._program.name

    @property
    def signature(self) -> str:
        """As Rust spells it."""
        parameters = (f"{one.name}: {self._types[one.type].name}" for one in self._signature.parameters)
        return f"fn {self.name}({', '.join(parameters)})"

    def dtype(self, parameter: str) -> np.dtype[Any]:
        """The dtype, at rustc's layout, of a parameter's elements, or of the parameter if it is no pointer."""
        return numpy_dtype(self._types, self._element_of(parameter), opens_enums=True)

    def tags(self, parameter: str, *fields: str) -> dict[str, int | None]:
        """Each variant's tag, for the enum that `dtype(parameter)` is, or that its `fields` lead to.

        A variant has None if its own data lie where the others have their tags.
        """
        try:
            return tags_in(self._types, self._element_of(parameter), fields)
        except Refusal as refusal:
            raise LaunchError(f"`{self.name}`, parameter `{parameter}`: {refusal.reason}") from None

    def _element_of(self, parameter: str) -> Layout:
        found = [one for one in self._signature.parameters if one.name == parameter]
        if not found:
            raise LaunchError(f"`{self.signature}` has no parameter `{parameter}`")
        layout = self._types[found[0].type]
        if layout.kind in POINTER_KINDS:
            layout = self._types[layout.element]
        return self._types[layout.element] if layout.kind in ("slice", "str") else layout

    def __repr__(self) -> str:
        return f"<xmir.Kernel `{self.signature}` on {self.device}>"


def entry_of(kernel: Kernel) -> Entry:
    return kernel._entry  # pyright: ignore[reportPrivateUsage]


def module_of(kernel: Kernel) -> Build:
    return kernel._module  # pyright: ignore[reportPrivateUsage]


def _remember(launches: dict[object, Launch], key: object, launch: Launch, may_keep: bool) -> Launch:
    if len(launches) >= _MOST_SHAPES:
        launches.clear()
    try:
        if may_keep:
            launches[key] = launch
    except TypeError:
        pass  # It holds a list or an array.
    return launch
