"""Compiles the user's dependencies into the cache, and again only when something that they read changes."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from . import store
from .rustc import Crate, Inputs, Library, run_exporter, run_rustc
from .support import Support


class _Record(TypedDict):
    folder: str
    files: dict[str, str | None]
    environment: dict[str, str | None]


def _content(file: str | Path) -> str | None:
    try:
        return store.digest(Path(file).read_bytes())
    except OSError:
        return None


def _is_fresh(record: _Record) -> bool:
    return (
        store.is_whole(store.entry_path(record["folder"]))
        and all(_content(file) == content for file, content in record["files"].items())
        and all(os.environ.get(name) == value for name, value in record["environment"].items())
    )


def cached(label: str, recipe: object, build: Callable[[Path], Inputs]) -> tuple[Path, Inputs]:
    """A folder that `build` has filled, and what it read. The folder never moves or changes afterwards."""
    name = f"{label}-{store.digest(recipe)}"
    with store.locked(name):
        record: _Record | None = json.loads(store.recall(name) or "null")
        if record and _is_fresh(record):
            return store.entry_path(record["folder"]), Inputs(
                tuple(map(Path, record["files"])), record["environment"]
            )
        started = time.time()
        folder = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=store.entry_path("")))
        try:
            inputs = build(folder)
            store.seal(folder)
        except BaseException:
            shutil.rmtree(folder)
            raise
        files = {str(file): _content(file) for file in inputs.files}
        # rustc may have seen either version of a file that was saved meanwhile.
        if not any(
            content and started < os.path.getmtime(file) < time.time() for file, content in files.items()
        ):
            record = {"folder": folder.name, "files": files, "environment": dict(inputs.environment)}
            store.remember(name, json.dumps(record))
        store.prune()
        return folder, inputs


def _distinct(crate: Crate) -> Crate:
    """Two versions of one package must not look like one crate."""
    return replace(crate, flags=(*crate.flags, f"-Cmetadata={store.digest(crate.identity)}"))


def compile_for_device(support: Support, crate: Crate) -> Library:
    def build(folder: Path) -> Inputs:
        return run_exporter(support.toolchain, support.exporter, _distinct(crate), folder)

    folder, inputs = cached(crate.name, (support.exporter, crate), build)
    kernel_crates = crate.kernel_dependencies + (crate.name,) * ("cuda_device" in crate.externs)
    return Library(
        folder / f"lib{crate.name}.rmeta", crate.search, inputs | crate.inputs_of_externs, kernel_crates
    )


def compile_for_host(support: Support, crate: Crate, crate_type: str) -> Library:
    """A build script, a procedural macro, or a library of theirs."""
    crate = replace(crate, flags=(*crate.flags, f"--crate-type={crate_type}", "--emit=link"))
    recipe = support.toolchain, crate
    folder, inputs = cached(
        crate.name, recipe, lambda folder: run_rustc(support.toolchain, _distinct(crate), folder)
    )
    file = {"bin": "{}", "proc-macro": "lib{}.so", "lib": "lib{}.rlib"}[crate_type].format(crate.name)
    return Library(folder / file, crate.search, inputs | crate.inputs_of_externs)
