"""The few questions that analyses ask of an op, besides its effects. Each goes by the op's class.

`questions.py`, `symbols.py` and `memory.py` state them, with the answer for an op that nobody has described. The other
files answer for `mir` and `llvm`, and another dialect registers its ops in the same way.
"""

from . import llvm, llvm_memory, memory, mir, mir_memory, questions, symbols

__all__ = ["llvm", "llvm_memory", "memory", "mir", "mir_memory", "questions", "symbols"]
