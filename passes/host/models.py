"""What the passes need to know of the models in `intrinsics/host/`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, TypeAlias

from xdsl.ir import Operation

from ...dialects.llvm.calls import CallIntrinsicOp
from ...dialects.llvm.intrinsics import IntrinsicOperation
from ...dialects.llvm.rewriting import Declarations
from ...dialects.llvm.symbols import FuncOp
from ...dialects.llvm.types import FunctionType
from ...dialects.nvvm.base import NVVMOperation
from ...dialects.nvvm.threads import BarrierOp

IntrinsicCall: TypeAlias = CallIntrinsicOp | IntrinsicOperation | NVVMOperation

_BARRIERS_BY_OPERANDS = (
    "llvm.nvvm.barrier0",
    "llvm.nvvm.barrier.cta.sync.aligned.all",
    "llvm.nvvm.barrier.cta.sync.aligned.count",
)


class Model(Protocol):
    """Host code that stands in for an intrinsic, or for a function that only a GPU's libraries have."""

    def accepts(self, signature: FunctionType) -> bool: ...

    def define(self, function: FuncOp, declarations: Declarations) -> None:
        """Fills the empty entry block of a function whose signature it accepts."""


Models: TypeAlias = Callable[[str], Model | None]
"""By LLVM's name for the intrinsic, or by the function's symbol."""


def intrinsic_of(op: IntrinsicCall) -> str:
    if isinstance(op, BarrierOp):
        return _BARRIERS_BY_OPERANDS[len(op.operands)]
    return op.intrin.data if isinstance(op, CallIntrinsicOp) else op.intrinsic


def signature_of(op: Operation) -> FunctionType:
    return FunctionType.of(op.operand_types, op.results[0].type if op.results else None)
