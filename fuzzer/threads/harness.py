"""The Rust around a kernel: its element types, and the model of the prelude in which it runs natively."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ..kernels.harness import NATIVE, Harness
from ..kernels.program import RACE_FREE, Program

_HEAD = """\
#![forbid(unsafe_code)]
#![allow(warnings)]
#[cfg(xmir)] use cuda_device::prelude::*;
#[cfg(not(xmir))] use model::*;
"""


def _launch(program: Program) -> Iterator[str]:
    """Only a race-free kernel has one right result."""
    if program.kind != RACE_FREE:
        return
    tensors = [one for one in program.parameters if one.rank]
    passed = ", ".join(f"view_{one.name}" if one.rank else one.name for one in program.parameters)
    yield from (f"let view_{one.name} = <{one.tensor_type}>::new({one.name});" for one in tensors)
    yield f"run_threads(grid, block, &|| run({passed}));"
    yield "let mut stores = Vec::new();"
    for name in (one.name for one in tensors if one.is_output):
        yield f'view_{name}.note_changes("{name}", {name}, &mut stores);'
    yield "report(stores);"


def _rust(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


THREADS_TOGETHER = Harness(_HEAD, "\n".join([_rust("elements.rs"), NATIVE, _rust("model.rs")]), _launch)
