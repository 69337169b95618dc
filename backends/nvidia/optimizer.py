"""LLVM's optimiser, arranged for Rust on a GPU in two rounds. From `machine` come NVPTX's own passes and costs."""

from __future__ import annotations

from typing import Any

from ...dialects.limits import MAX_UNROLLED_COPIES

SETTINGS = (
    # As nvcc does: an array stays in registers only if every loop over it is unrolled.
    "-unroll-threshold=1200",
    # For a count that shows only in the second round, after `check-unrolling` has looked.
    f"-pragma-unroll-full-max-iterations={MAX_UNROLLED_COPIES + 1}",
)


def _simplify(llvm: Any, module: Any, machine: Any, level: int) -> None:
    """Inlines, and turns iterators into plain loops. Below `-O2` this is all that LLVM does."""
    if level < 2:
        _run_pipeline(llvm, module, machine, level)
        return
    _run_pipeline(llvm, module, machine, 1, unroll=False)
    # Iterators return an `Option` that the caller tests at once, and only jump threading joins the two.
    # LLVM skips that pass for a GPU, so it runs here with the host's costs. It copies no convergent call,
    # so barriers are safe.
    host = llvm.Target.from_default_triple().create_target_machine()
    passes = llvm.create_new_module_pass_manager()
    passes.add_jump_threading_pass()
    passes.run(module, llvm.create_pass_builder(host, llvm.create_pipeline_tuning_options()))


def _finish(llvm: Any, module: Any, machine: Any, level: int) -> None:
    if level >= 2:
        _run_pipeline(llvm, module, machine, level)


ROUNDS = (_simplify, _finish)


def _run_pipeline(llvm: Any, module: Any, machine: Any, level: int, *, unroll: bool = True) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=level)
    tuning.loop_vectorization = tuning.loop_interleaving = False
    tuning.loop_unrolling = unroll
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
