"""What stands in for a function that could not be read back from LLVM."""

from __future__ import annotations

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.irdl import irdl_op_definition, prop_def, traits_def
from xdsl.traits import IsTerminator
from xdsl.utils.exceptions import VerifyException

from ..effects import WORST, Declares
from .symbols import FuncOp
from .syntax import LLVMOperation


@irdl_op_definition
class UnreadOp(LLVMOperation):
    """The whole body of a function that the reader refused. LLVM gets its `lines` back as they are.

    `definitions` are the types, attribute groups and metadata that they refer to, and `words` their keywords.

    "llvm.unread"() <{reason = "...", words = ["ret"], lines = ["define ..."], definitions = []}> : () -> ()
    """

    name = "llvm.unread"
    reason = prop_def(StringAttr)
    words = prop_def(ArrayAttr[StringAttr])
    lines = prop_def(ArrayAttr[StringAttr])
    definitions = prop_def(ArrayAttr[StringAttr])
    traits = traits_def(IsTerminator(), Declares(WORST))

    def check(self) -> None:
        function = self.parent_op()
        if not isinstance(function, FuncOp) or unread_body(function) is not self:
            raise VerifyException("expected to be the only op of an llvm.func")


def unread_body(function: FuncOp) -> UnreadOp | None:
    entry = function.body.first_block
    op = None if entry is None or entry.next_block is not None else entry.first_op
    return op if type(op) is UnreadOp else None
