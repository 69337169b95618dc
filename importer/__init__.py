"""Rust source to `mir`: rustc exports the program as JSON, and `translate` builds the module from that."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..options import Options
from ..plumbing.inputs import Inputs

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp


@dataclass(frozen=True)
class RustSource:
    """Source text. Errors call it `name`, and its `mod` files are found as if it lay there."""

    text: str
    name: str = "source.rs"


@dataclass(frozen=True)
class Imported:
    module: ModuleOp
    inputs: Inputs
    """All that was read, but for what `toolchain_key` covers."""


def import_rust(source: Path | RustSource, options: Options) -> Imported:
    """Imports a `.rs` file, the package of a `Cargo.toml`, or source text."""
    from .export import export_program
    from .translate import translate

    exported = export_program(source, options)
    module = translate(exported.program, options)
    if not options.imports_as_written and any(op.name == "mir.unsupported" for op in module.walk()):
        # It will be refused, and the chain of calls should name the functions that rustc has inlined.
        return import_rust(source, replace(options, as_written=True))
    # The translator's reference cycles would keep the bodies until a collection, and compiling puts that off.
    exported.program["functions"].clear()
    return Imported(module, exported.inputs)


def toolchain_key() -> str:
    """Changes when rustc or any of our own Rust does. It builds nothing."""
    from .support import support_key

    return support_key()
