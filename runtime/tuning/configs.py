"""A configuration: the generics, parameters and shape that it gives a launch."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ...errors import LaunchError
from ..generics.kernel import GenericKernel
from ..geometry import dim3, extents_of
from ..kernel import Kernel, entry_of
from ..launch import Launch

_WARP = 32


class Names(NamedTuple):
    """What a kernel takes, whether it is generic or not."""

    kernel: str
    parameters: tuple[str, ...]
    generics: tuple[str, ...]

    @staticmethod
    def of(kernel: Kernel) -> Names:
        if not isinstance(kernel, GenericKernel):
            return Names(kernel.name, tuple(one.name for one in entry_of(kernel).signature.parameters), ())
        name, generics, parameters = GenericKernel.signature_of(kernel)
        return Names(name, tuple(one.name for one in parameters), tuple(one.name for one in generics))

    def require_known(self, given: Iterable[str], where: str, also: Iterable[str] = ()) -> None:
        known = [*self.parameters, *self.generics, *also]
        for name in given:
            if name not in known:
                close = difflib.get_close_matches(str(name), known, 1)
                hint = f"did you mean `{close[0]}`?" if close else f"expected one of {', '.join(known)}"
                raise LaunchError(f"`{self.kernel}`: {where} names `{name}`, which is unknown; {hint}")


class Shape(NamedTuple):
    """Any part may be missing. With `forall`, the grid is the least that has a thread for each point."""

    grid: Any = None
    block: Any = None
    forall: Any = None
    shared_bytes: Any = None


def launch_in(kernel: Kernel, grid: Any, block: Any, forall: Any, shared_bytes: Any) -> Launch:
    """A grid that is worked out from an empty array has no blocks. That runs nothing, as `forall(0)` does."""
    if forall is not None and block is None:
        launch = kernel.forall(forall)
    else:
        if forall is not None:
            pairs = zip(extents_of((forall,)), dim3(block, "the block"), strict=True)
            grid = tuple([-(-extent // max(threads, 1)) for extent, threads in pairs])
        if grid is None or block is None:
            missing = "grid" if grid is None else "block"
            raise LaunchError(
                f"`{kernel.name}`: neither the launch nor its configuration gives the `{missing}`"
            )
        is_empty = grid == 0 if type(grid) is int else 0 in dim3(grid, "the grid")
        launch = kernel.forall(0) if is_empty else kernel[grid, block]
    return launch if shared_bytes is None else launch.configure(shared_bytes=shared_bytes)


class Config:
    def __init__(self, names: Names, given: Mapping[str, Any]) -> None:
        """A name of the kernel's own hides a part of the shape that is called the same."""
        names.require_known(given, "a configuration", ("grid", "block", "num_warps", "shared_bytes"))
        self.given = dict(given)
        own = {*names.parameters, *names.generics}
        self.keywords = {name: value for name, value in given.items() if name in own}
        shape = {name: value for name, value in given.items() if name not in own}
        if "num_warps" in shape:
            if "block" in shape:
                raise LaunchError(f"`{names.kernel}`: a configuration gives both `block` and `num_warps`")
            shape["block"] = _WARP * shape.pop("num_warps")
        self.shape = Shape(**shape)
        self.visible = shape | self.given
        """To a function of the configuration."""
