"""Saved modules: each architecture's cubin and PTX, and `mir` for `cpu` and `check`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...errors import CompileError, Diagnostic, Position
from ...loading import MlirSource
from ...options import Options
from ...plumbing.files import refuse_overwriting, write_file
from ..build import Build, Extensions
from ..gpu_code import GpuCode
from ..source import Source
from . import container
from .container import Container

_SAVED_OPTIONS = ("opt_level", "backend", "fp_contract", "line_info")


def write_saved(build: Build, archs: Sequence[str], path: Path) -> None:
    gpus = [build.gpu_code(arch).pack() for arch in archs]
    blobs = {f"{index}.{name}": blob for index, gpu in enumerate(gpus) for name, blob in gpu.blobs.items()}
    optimised, unoptimised = (build.mir_text(unoptimised=which) for which in (False, True))
    if optimised is not None:
        blobs["mir"] = optimised.encode()
    if unoptimised is not None and unoptimised != optimised:
        blobs["unoptimised mir"] = unoptimised.encode()
    options = {name: getattr(build.options, name) for name in _SAVED_OPTIONS}
    data = container.encode(Container({"options": options, "gpus": [gpu.contents for gpu in gpus]}, blobs))
    refuse_overwriting(path, build.input_files)
    write_file(path, data)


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

    try:
        gpus = [
            GpuCode.unpack(Container(gpu, {name: blobs[f"{index}.{name}"] for name in ("cubin", "ptx")}))
            for index, gpu in enumerate(contents["gpus"])
        ]
        archs = [gpu.arch for gpu in gpus]
        options = Options(arch=archs[0], specialize=specialize, **contents["options"])
        return Build(
            source("mir"), options, archs, extensions, unoptimised=source("unoptimised mir"), prebuilt=gpus
        )
    except (LookupError, TypeError, ValueError) as error:
        raise _error(path, f"the file is damaged: {error!r}") from None


def _error(path: object, message: str) -> CompileError:
    return CompileError(Diagnostic(message, Position(str(path))))
