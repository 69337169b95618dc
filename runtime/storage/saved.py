"""Saved modules: each architecture's cubin and PTX, and `mir` for `cpu` and `check`.

Each instance that was made at its first use is stored as the module itself is, with a prefix to its blobs' names.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...errors import CompileError, Diagnostic, Position
from ...loading import MlirSource
from ...options import Options
from ...outline import Outline
from ...plumbing.files import refuse_overwriting, write_file
from ..build import Build
from ..entries import Extensions
from ..gpu_code import GpuCode
from ..source import Source
from . import container
from .container import Container

_SAVED_OPTIONS = ("opt_level", "backend", "fp_contract", "line_info", "approximate_math")


def write_saved(build: Build, archs: Sequence[str], path: Path) -> None:
    contents, blobs = _pack(build, archs)
    instances: list[dict[str, Any]] = []
    contents |= {"outline": build.outline, "instances": instances, "winners": build.winners.copy()}
    for index, (name, instance) in enumerate(build.instances.copy().items()):
        packed = _pack(instance, archs)
        instances.append({"name": name, **packed.contents})
        blobs = {**blobs, **{_prefix(index) + own: blob for own, blob in packed.blobs.items()}}
    data = container.encode(Container(contents, blobs))
    refuse_overwriting(path, build.input_files)
    write_file(path, data)


def _prefix(index: int) -> str:
    return f"instance {index}/"


def _pack(build: Build, archs: Sequence[str]) -> Container:
    gpus = [build.gpu_code(arch).pack() for arch in archs]
    blobs = {f"{index}.{name}": blob for index, gpu in enumerate(gpus) for name, blob in gpu.blobs.items()}
    optimised, unoptimised = (build.mir_text(unoptimised=which) for which in (False, True))
    if optimised is not None:
        blobs["mir"] = optimised.encode()
    if unoptimised is not None and unoptimised != optimised:
        blobs["unoptimised mir"] = unoptimised.encode()
    options = {name: getattr(build.options, name) for name in _SAVED_OPTIONS}
    return Container({"options": options, "gpus": [gpu.contents for gpu in gpus]}, blobs)


def read_saved(path: Any, extensions: Extensions, specialize: bool | None = None) -> Build:
    """`path` is anything with `read_bytes`, such as a resource of a package."""
    try:
        contents, blobs = container.decode(path.read_bytes())
    except OSError as error:
        raise _error(path, f"cannot read the file: {error.strerror}") from None
    except ValueError as error:
        raise _error(path, str(error)) from None

    def source(name: str) -> Source | None:
        return Source(MlirSource(blobs[name].decode(), str(path))) if name in blobs else None

    def unpack(contents: dict[str, Any], prefix: str) -> Build:
        gpus = [
            GpuCode.unpack(
                Container(gpu, {name: blobs[f"{prefix}{index}.{name}"] for name in ("cubin", "ptx")})
            )
            for index, gpu in enumerate(contents["gpus"])
        ]
        archs = [gpu.arch for gpu in gpus]
        options = Options(arch=archs[0], specialize=specialize, **contents["options"])
        optimised, unoptimised = source(f"{prefix}mir"), source(f"{prefix}unoptimised mir")
        outline = Outline.from_json(contents.get("outline", Outline()))
        return Build(
            optimised, options, archs, extensions, unoptimised=unoptimised, prebuilt=gpus, outline=outline
        )

    try:
        build = unpack(contents, "")
        for index, instance in enumerate(contents.get("instances", ())):
            build.instances[instance["name"]] = unpack(instance, _prefix(index))
        build.winners.update(contents.get("winners", {}))
        return build
    except (LookupError, TypeError, ValueError) as error:
        raise _error(path, f"the file is damaged: {error!r}") from None


def _error(path: object, message: str) -> CompileError:
    return CompileError(Diagnostic(message, Position(str(path))))
