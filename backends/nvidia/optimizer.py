"""LLVM's optimiser, arranged for Rust on a GPU in two rounds. From `machine` come NVPTX's own passes and costs.

Iterators return an `Option` that the caller tests at once, and only jump threading joins the two. LLVM skips that
pass for a GPU. So the first round runs for no machine in particular, as it would for a processor. No pass copies a
convergent call onto separate paths, whatever the machine, so barriers are safe.
"""

from __future__ import annotations

from collections.abc import Generator, Mapping
from contextlib import contextmanager
from typing import Any

from ...dialects.limits import MAX_UNROLLED_COPIES

_DEFAULTS = {
    # As nvcc does: an array stays in registers only if every loop over it is unrolled.
    "unroll-threshold": 1200,
    "unroll-full-max-count": 2**32 - 1,
    # Any other loop is unrolled by four, as nvcc does. With more, short loops would run in the remainder alone.
    "unroll-max-count": 4,
    "unroll-partial-threshold": 240,
    # Room to count the trips of an iterator over a slice, from its two pointers.
    "scev-cheap-expansion-budget": 16,
    "indvars-widen-indvars": "true",
    "unroll-peel-max-count": 7,
    # For a count that shows only in the second round, after `check-unrolling` has looked.
    "pragma-unroll-full-max-iterations": MAX_UNROLLED_COPIES + 1,
}
SETTINGS = tuple(f"-{name}={value}" for name, value in _DEFAULTS.items())
"""They hold for the whole process."""

_FIRST_ROUND = {
    # Enough for the loops over short vectors, which hide values in memory. All that comes back must be read.
    "unroll-threshold": 150,
    "unroll-full-max-count": 8,
    "scev-cheap-expansion-budget": 4,
    # A wide counter is free only on a processor.
    "indvars-widen-indvars": "false",
}
_NVPTX_INLINING_THRESHOLD = 11 * 250


def _simplify(llvm: Any, module: Any, machine: Any, level: int) -> None:
    """Inlines, and turns iterators into plain loops. Below `-O2` this is all that LLVM does."""
    if level < 2:
        _run_pipeline(llvm, module, machine, level)
        return
    # The next step would inline these too, but without the lifetimes that let their stack slots be shared.
    _run_passes(llvm, module, None, "always_inliner")
    # This settles libdevice's questions about the target, and gives the special registers their ranges.
    _run_pipeline(llvm, module, machine, 0)
    # The pipeline starts by turning branches into selects, which would hide the `Option`s that rustc has inlined.
    _run_passes(llvm, module, None, "sroa", "instruction_combine", "jump_threading")
    # With its first trip peeled off, a loop over `flat_map` could not be nested.
    with _settings(llvm, _FIRST_ROUND | {"unroll-peel-max-count": 0}):
        _run_pipeline(llvm, module, None, 2)


def _simplify_again(llvm: Any, module: Any, machine: Any, level: int) -> None:
    with _settings(llvm, _FIRST_ROUND):
        _run_pipeline(llvm, module, None, 2)


def _finish(llvm: Any, module: Any, machine: Any, level: int) -> None:
    if level < 2:
        return
    _run_pipeline(llvm, module, machine, level)
    # The pipeline never comes back to the remainder of a loop that it has unrolled, which may have a hint of its own.
    # With this threshold nothing else is unrolled, and with 0 the hint would not be read.
    with _settings(llvm, {"unroll-threshold": 1, "unroll-peel-max-count": 0}):
        _run_passes(llvm, module, None, "loop_unroll")
    _run_passes(llvm, module, machine, "simplify_cfg")


ROUNDS = (_simplify, _finish, _simplify_again)
AGAIN = ROUNDS.index(_simplify_again)
"""It goes between the other two where a loop needs it, and does not count as a round."""


@contextmanager
def _settings(llvm: Any, settings: Mapping[str, object]) -> Generator[None]:
    for name, value in settings.items():
        llvm.set_option("xmir", f"-{name}={value}")
    try:
        yield
    finally:
        for name in settings:
            llvm.set_option("xmir", f"-{name}={_DEFAULTS[name]}")


def _run_pipeline(llvm: Any, module: Any, machine: Any, level: int) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=level)
    tuning.loop_vectorization = tuning.loop_interleaving = False
    if machine is None:
        tuning.inlining_threshold = _NVPTX_INLINING_THRESHOLD
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)


def _run_passes(llvm: Any, module: Any, machine: Any, *names: str) -> None:
    passes = llvm.create_new_module_pass_manager()
    for name in names:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
