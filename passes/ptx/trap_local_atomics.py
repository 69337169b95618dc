"""Removes the atomics on local memory that never run."""

from __future__ import annotations

from ...dialects import ptx


class TrapLocalAtomicsPass:
    """Turn an atomic on local memory, which ptxas rejects, into a trap.

    It never runs: it is on the atomic side of a test from `legalize-stack-atomics`. The optimiser may learn
    that a pointer is local only after it has shared that test with other code, where it cannot fold.
    One in inline PTX has no such test, and stays for ptxas to report.
    """

    name = "ptx-trap-local-atomics"

    def apply(self, program: ptx.Program) -> None:
        for function in program.functions:
            atomics = filter(_is_local_atomic, function.instructions())
            function.replace({atomic: ptx.parse_statements(atomic.respelled("trap")) for atomic in atomics})


def _is_local_atomic(instruction: ptx.Instruction) -> bool:
    is_atomic = instruction.opcode in ("atom", "red")
    return is_atomic and "local" in instruction.modifiers and not instruction.is_inline
