"""For compilers that build on xmir: make `mir`, run stages one at a time, and add passes and intrinsics."""

from __future__ import annotations

import os
from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from . import loading, pipeline, roads
from .analysis import api as analysis
from .dialects import mir
from .dialects.building import FunctionBuilder, ModuleBuilder
from .dialects.locations import error_at
from .dialects.printing import print_module
from .errors import warn_of
from .intrinsics.table import Intrinsic
from .options import Options
from .stages import Compilation, Stage

__all__ = [
    "STAGES",
    "FunctionBuilder",
    "Intrinsic",
    "ModuleBuilder",
    "Options",
    "analysis",
    "error_at",
    "mir",
    "parse",
    "print_module",
    "read",
    "run",
]

STAGES = roads.STAGES
"""What compiling runs, in order. For GPU code, the legalizers follow."""


def read(path: str | os.PathLike[str], options: Options | None = None) -> ModuleOp:
    """The verified module of a `.rs`, `Cargo.toml` or `.mlir` file."""
    return loading.load(path, options or Options()).module


def parse(text: str, name: str = "<string>") -> ModuleOp:
    """The verified module of MLIR text, which errors call `name`."""
    return loading.load(loading.MlirSource(text, name), Options()).module


def run(
    module: ModuleOp,
    *steps: str | ModulePass,
    options: Options | None = None,
    intrinsics: Sequence[Intrinsic] = (),
) -> ModuleOp:
    """A copy of `module` after these stages and passes. It is verified before them and after each."""
    compilation = Compilation(options, intrinsics=intrinsics)
    module = loading.load(module, compilation.options).module
    stages = [step if isinstance(step, str) else Stage.of(step) for step in steps]
    code = pipeline.run_named(module, stages, compilation, verify=True)
    warn_of(compilation.remarks)
    return pipeline.as_module(code)
