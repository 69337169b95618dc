"""Compiles the user's dependencies into the cache, and again only when something that they read changes."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..plumbing.cache import digest
from ..plumbing.inputs import Inputs
from ..plumbing.products import built
from .host_code import without_host_code
from .rustc import Crate, Library, run_exporter, run_rustc
from .support import Support


def _distinct(crate: Crate) -> Crate:
    """Two versions of one package must not look like one crate."""
    return replace(crate, flags=(*crate.flags, f"-Cmetadata={digest(crate.identity)}"))


def compile_for_device(support: Support, crate: Crate) -> Library:
    def build(folder: Path) -> Inputs:
        return without_host_code(
            _distinct(crate), lambda it: run_exporter(support.toolchain, support.exporter, it, folder)
        )

    folder, inputs = built(crate.name, (support.exporter, crate), build)
    kernel_crates = crate.kernel_dependencies + (crate.name,) * ("cuda_device" in crate.externs)
    return Library(
        folder / f"lib{crate.name}.rmeta", crate.search, inputs | crate.inputs_of_externs, kernel_crates
    )


def compile_for_host(support: Support, crate: Crate, crate_type: str) -> Library:
    """A build script, a procedural macro, or a library of theirs."""
    crate = replace(crate, flags=(*crate.flags, f"--crate-type={crate_type}", "--emit=link"))
    recipe = support.toolchain, crate
    folder, inputs = built(
        crate.name, recipe, lambda folder: run_rustc(support.toolchain, _distinct(crate), folder)
    )
    file = {"bin": "{}", "proc-macro": "lib{}.so", "lib": "lib{}.rlib"}[crate_type].format(crate.name)
    return Library(folder / file, crate.search, inputs | crate.inputs_of_externs)
