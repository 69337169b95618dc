"""What `xdsl-opt` finds under the entry point `xdsl.universe`: our dialects and passes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.universe import XDSL_UNIVERSE, Universe
from xdsl.utils.exceptions import PassFailedException

from .. import pipeline
from ..dialects.context import DIALECTS
from ..errors import CompileError
from ..passes.registry import PASSES
from ..stages import CHECK_SUPPORTED, LOWER, Compilation


def _as_pass(public_name: str, stage_name: str) -> type[ModulePass]:
    @dataclass(frozen=True)
    class StagePass(ModulePass):
        name = public_name

        def apply(self, ctx: Context, op: ModuleOp) -> None:
            from ..dialects.verify import verify_module

            try:
                # xDSL's verifier lacks rules that our passes rely on.
                verify_module(op)
                result = pipeline.as_module(pipeline.run(op, [stage_name], Compilation(context=ctx)))
            except CompileError as error:
                raise PassFailedException(str(error)) from None
            if result is not op:
                op.body.detach_block(op.body.block)
                result.body.move_blocks(op.body)
                op.attributes = result.attributes

    return StagePass


def _passes() -> dict[str, Callable[[], type[ModulePass]]]:
    """A name that is defined twice stops `xdsl-opt`, so those that xDSL has taken get a prefix."""
    on_modules = [CHECK_SUPPORTED.name, LOWER.name, *PASSES]
    names = {f"mir-{name}" if name in XDSL_UNIVERSE.all_passes else name: name for name in on_modules}
    return {public: partial(_as_pass, public, name) for public, name in names.items()}


UNIVERSE = Universe(
    all_dialects={name: load for name, load in DIALECTS.items() if name not in XDSL_UNIVERSE.all_dialects},
    all_passes=_passes(),
)
