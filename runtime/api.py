"""`compile`, `emit`, `save` and `load`."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import pipeline
from ..dialects.limits import headroom
from ..errors import CompileError
from ..options import Options
from .build import Build
from .cuda.discovery import require_gpu
from .device import Program
from .entries import Extensions
from .host import CheckProgram, CpuProgram
from .kernels import Kernels, library_of
from .library import Library
from .naming import resolve_device
from .source import Source
from .storage.saved import read_saved, write_saved

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

    from xdsl.dialects.builtin import ModuleOp

    from ..intrinsics.table import Intrinsic

_DEFAULT = Options()
Names = str | Sequence[str]


def compile(
    source: str | os.PathLike[str] | ModuleOp,
    device: str = "auto",
    *,
    arch: Names | None = None,
    stack_bytes: int | None = None,
    passes: pipeline.UserPasses = (),
    intrinsics: Sequence[Intrinsic] = (),
    cache_key: str | None = None,
    **options: Any,
) -> Kernels:
    """Compile a `.rs`, `Cargo.toml` or `.mlir` file, source text or a module, for a device.

    `options` are `opt_level`, `backend`, `fp_contract`, `approximate_math`, `instantiate`, `cfg`, `extern`,
    `line_info`, `link`, `as_written` and `specialize`.
    `device` is `auto`, `cpu`, `check`, `cuda` or `cuda:N`. `arch` is one architecture or a list, and by default
    the GPU's. `stack_bytes` is each thread's stack. With `passes` or `intrinsics`, the cache is used only if
    `cache_key` is given, which must change whenever they do.
    """
    archs = () if arch is None else _architectures(arch)
    kind, ordinal = resolve_device(device, require_gpu=not archs)
    targets = archs or ([f"sm_{one}" for one in require_gpu(ordinal)] if kind == "cuda" else [_DEFAULT.arch])
    chosen = _options(targets[0], options)
    build = Build(Source(source), chosen, archs, Extensions(passes, intrinsics, cache_key))

    def open_program(build: Build) -> Program:
        if kind == "cuda":
            for target in targets:
                build.check_for_gpu(target)
        return _program(build, kind, ordinal, stack_bytes)

    return Kernels(Library(build, open_program))


def emit(
    source: str | os.PathLike[str] | ModuleOp,
    target: str,
    *,
    arch: str | None = None,
    passes: pipeline.UserPasses = (),
    intrinsics: Sequence[Intrinsic] = (),
    **options: Any,
) -> Any:
    """What `mir-opt -t` writes, for other hosts to launch: bytes for `cubin` and `ltoir`, and text otherwise."""
    archs = list(_architectures(_DEFAULT.arch if arch is None else arch))
    if len(archs) > 1:
        raise CompileError(
            f"expected one architecture to emit for, got {len(archs)}; xmir.save takes several"
        )
    chosen = _options(archs[0], options)
    # One stretch of headroom, or the collector would go through the live IR between the steps.
    with headroom():
        return pipeline.emit(
            Source(source).load(chosen).module, target, chosen, passes=passes, intrinsics=intrinsics
        )


def save(kernels: Kernels, path: str | os.PathLike[str], *, arch: Names | None = None) -> None:
    """Write a file that `load` can run on any device, with no Rust. By default `arch` is what `compile` had.

    Of a generic kernel, it keeps the instances that have been made so far. It keeps what `autotune` has found, too.
    """
    build = library_of(kernels).build
    write_saved(build, _architectures(arch or build.archs or build.options.arch), Path(path))


def load(
    path: str | os.PathLike[str] | Traversable,
    device: str = "auto",
    *,
    stack_bytes: int | None = None,
    intrinsics: Sequence[Intrinsic] = (),
    specialize: bool | None = None,
) -> Kernels:
    """The kernels that `save` wrote. On `cpu` and `check` they need any `intrinsics` that `compile` was given."""
    kind, ordinal = resolve_device(device)
    file = Path(path) if isinstance(path, str | os.PathLike) else path
    build = read_saved(file, Extensions(intrinsics=intrinsics), specialize)
    return Kernels(Library(build, lambda one: _program(one, kind, ordinal, stack_bytes)))


def _program(build: Build, kind: str, ordinal: int | None, stack_bytes: Any) -> Program:
    if stack_bytes is not None and not (isinstance(stack_bytes, int) and 0 < stack_bytes < 1 << 40):
        raise CompileError(f"expected stack_bytes to be a positive count of bytes, got {stack_bytes!r}")
    if kind == "cpu":
        return CpuProgram(build, stack_bytes)
    if kind == "check":
        return CheckProgram(*build.check_code(), build.options.compute_capability)
    from .cuda.program import CudaProgram

    return CudaProgram(build, ordinal, stack_bytes)


def _options(arch: str, given: dict[str, Any]) -> Options:
    defaults = dataclasses.asdict(_DEFAULT)
    if unknown := given.keys() - defaults.keys():
        raise TypeError(f"expected an option among {', '.join(defaults)}, got {min(unknown)!r}")
    given = {name: value for name, value in given.items() if value is not None}
    lists: dict[str, Any] = {
        name: _names(name, value) for name, value in given.items() if defaults[name] == ()
    }
    return Options(arch=arch, **(given | lists))


def _architectures(arch: Names) -> tuple[str, ...]:
    archs = tuple(dict.fromkeys(_names("arch", arch)))
    if not archs:
        raise CompileError("expected at least one architecture, such as 'sm_90'")
    return tuple(dataclasses.replace(_DEFAULT, arch=one).arch for one in archs)


def _names(keyword: str, value: Any) -> tuple[str, ...]:
    names: tuple[Any, ...] = (
        (value,) if isinstance(value, str) or not hasattr(value, "__iter__") else tuple(value)
    )
    if not all(isinstance(name, str | os.PathLike) for name in names):
        raise CompileError(f"expected {keyword} to be a string or a list of strings, got {value!r}")
    return tuple(map(os.fspath, names))
