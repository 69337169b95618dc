"""The few questions that analyses ask of an op, besides its effects. Each goes by the op's class.

`questions.py` states them, with the answer for an op that nobody has described. `mir.py` and `llvm.py` answer for
their dialects, and another dialect registers its ops in the same way.
"""

from . import llvm, mir, questions

__all__ = ["llvm", "mir", "questions"]
