"""LLVM's optimiser, arranged for Rust on a GPU."""

from __future__ import annotations

from typing import Any

from . import checks

SETTINGS = (
    # As nvcc does: an array stays in registers only if every loop over it is unrolled.
    "-unroll-threshold=1200",
)


def optimise(llvm: Any, module: Any, machine: Any, level: int) -> str:
    """Gives LLVM IR. From `machine` come NVPTX's own passes, alias analysis and costs."""
    if level < 2:
        _run_pipeline(llvm, module, machine, level)
        return str(module)
    # Iterators return an `Option` that the caller tests at once, and only jump threading joins the two.
    # LLVM skips that pass for a GPU, so it runs between two rounds, with the host's costs. It copies no
    # convergent call, so barriers are safe.
    _run_pipeline(llvm, module, machine, 1, unroll=False)
    _run_pass(llvm, module, llvm.Target.from_default_triple().create_target_machine(), "jump_threading")
    _run_pipeline(llvm, module, machine, level)
    _run_pass(llvm, module, machine, "instruction_namer")
    return checks.rearrange(str(module))


def _run_pipeline(llvm: Any, module: Any, machine: Any, level: int, *, unroll: bool = True) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=level)
    tuning.loop_vectorization = tuning.loop_interleaving = False
    tuning.loop_unrolling = unroll
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)


def _run_pass(llvm: Any, module: Any, machine: Any, name: str) -> None:
    passes = llvm.create_new_module_pass_manager()
    getattr(passes, f"add_{name}_pass")()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
