"""Reads any kind of source into a verified module. Like the pipeline, it imports xDSL only when it is needed."""

from __future__ import annotations

import os
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from .dialects.limits import headroom
from .dialects.sources import read_source
from .errors import CompileError
from .options import Options
from .outline import Outline, Roots
from .plumbing.inputs import Inputs, files_read

if TYPE_CHECKING:
    from xdsl.context import Context
    from xdsl.dialects.builtin import ModuleOp

    from .importer import RustSource


class MlirSource(NamedTuple):
    text: str
    name: str = "<string>"
    first_line: int = 1


Source: TypeAlias = "str | os.PathLike[str] | RustSource | MlirSource | ModuleOp"


class Snapshot(NamedTuple):
    """Enough to make a module again once its files have changed. It costs far less than printing the module."""

    name: str = ""
    is_rust: bool = False
    data: bytes = b""

    def restore(self) -> ModuleOp:
        from .dialects.printing import mark_source
        from .importer import import_again

        if not self.is_rust:
            return load(MlirSource(self.data.decode(errors="surrogatepass"), self.name), Options()).module
        module = import_again(self.data)
        mark_source(module, self.name)
        return module


class Loaded(NamedTuple):
    module: ModuleOp
    inputs: Inputs = Inputs()
    outline: Outline = Outline()
    snapshot: Snapshot = Snapshot()
    """Empty if the source was a module."""


def is_rust(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() in (".rs", ".toml")


def load(
    source: Source, options: Options, *, context: Context | None = None, roots: Roots = Roots.ALL
) -> Loaded:
    """A verified module that the caller may change: a `ModuleOp` is copied."""
    from xdsl.dialects.builtin import ModuleOp

    from .dialects.verify import verify_module

    source = Path(source) if isinstance(source, str | os.PathLike) else source
    with headroom():
        if isinstance(source, MlirSource):
            return Loaded(_read(source, context), snapshot=_snapshot_of(source))
        if isinstance(source, Path) and not is_rust(source):
            started = time.time_ns()
            text = MlirSource(read_source(source), str(source))
            inputs = files_read([source], since=started)
            return Loaded(_read(text, context), inputs, snapshot=_snapshot_of(text))
        loaded = Loaded(source.clone()) if isinstance(source, ModuleOp) else _import(source, options, roots)
        verify_module(loaded.module)
    return loaded


def _snapshot_of(source: MlirSource) -> Snapshot:
    return Snapshot(source.name, False, source.text.encode(errors="surrogatepass"))


def _read(source: MlirSource, context: Context | None) -> ModuleOp:
    from .dialects.parsing import parse_module
    from .dialects.printing import SOURCE_ATTRIBUTE
    from .dialects.verify import verify_module

    parse = partial(parse_module, source.text, source.name, context=context, first_line=source.first_line)
    module = parse()
    try:
        verify_module(module)
    except CompileError:
        if SOURCE_ATTRIBUTE in module.attributes:
            # Its ops name Rust's lines, but what is wrong is an edit of this text.
            verify_module(parse(relocate=True))
        raise
    return module


def _import(source: Path | RustSource, options: Options, roots: Roots) -> Loaded:
    from xdsl.dialects.builtin import ModuleOp

    from .dialects.printing import mark_source
    from .importer import import_rust

    started = time.time_ns()
    try:
        imported = import_rust(source, options, roots)
    except CompileError:
        # Reading the file names the cause if it is not text at all.
        if isinstance(source, Path) and source.is_file() and not read_source(source).strip():
            return Loaded(ModuleOp([]), files_read([source], since=started))
        raise
    name = str(source) if isinstance(source, Path) else source.name
    mark_source(imported.module, name)
    return Loaded(imported.module, imported.inputs, imported.outline, Snapshot(name, True, imported.export))
