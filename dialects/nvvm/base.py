"""What every `nvvm` op is: a call to one of NVPTX's intrinsics."""

from __future__ import annotations

from xdsl.irdl import traits_def

from ..effects import Declares, Effects
from ..llvm.declarations import effects_of_intrinsic
from ..llvm.syntax import LLVMOperation


def _of_intrinsic(op: NVVMOperation) -> Effects:
    return op.effects()


class NVVMOperation(LLVMOperation):
    """An op whose operands and result are those of an intrinsic."""

    traits = traits_def(Declares(_of_intrinsic))

    @property
    def intrinsic(self) -> str:
        return f"llvm.{self.name}"

    def effects(self) -> Effects:
        return effects_of_intrinsic(self.intrinsic, self)
