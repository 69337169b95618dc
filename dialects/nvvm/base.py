"""What every `nvvm` op is: a call to one of NVPTX's intrinsics."""

from __future__ import annotations

from ..llvm.syntax import LLVMOperation


class NVVMOperation(LLVMOperation):
    """An op whose operands and result are those of an intrinsic."""

    @property
    def intrinsic(self) -> str:
        return f"llvm.{self.name}"
