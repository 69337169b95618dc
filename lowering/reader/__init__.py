"""Reads the text that LLVM 22 prints back into the `llvm` and `nvvm` dialects.

Nothing that it does not know is guessed at. A function that holds such a thing stays as text, in an `llvm.unread`
op that says why. Anywhere else, it is `Unreadable`.
"""

from .module import inherit, read_llvm_ir
from .tokens import Unreadable

__all__ = ["Unreadable", "inherit", "read_llvm_ir"]
