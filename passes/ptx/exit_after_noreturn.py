"""Ends the blocks whose last call never returns."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from ...dialects import ptx
from ...dialects.ptx.roles import callee_of


class ExitAfterNoreturnPass:
    """Put an `exit`, which never runs, after each call of a function that never returns.

    The optimiser deletes all that follows such a call, the exit that `legalize-unreachable` added too. The
    call then falls into the next block, and ptxas may take a barrier there for divergent. Inline PTX has
    the control flow that its author gave it, and stays.
    """

    name = "ptx-exit-after-noreturn"

    def apply(self, program: ptx.Program) -> None:
        functions = {function.name for function in program.functions if ".noreturn" in function.directives}
        for function in program.functions:
            calls = [call for call in function.instructions() if call.opcode == "call" and not call.is_inline]
            prototypes = set(_prototypes_that_never_return(function) if calls else ())
            function.replace(
                {
                    call: [call, *ptx.parse_statements(f"\n\t{call.respelled('exit')}")]
                    for call in calls
                    if any(name in functions or name in prototypes for name in callee_of(call))
                }
            )


def _prototypes_that_never_return(function: ptx.Function) -> Iterator[str]:
    for pair in pairwise(function.body.walk() if function.body else ()):
        match pair:
            case ptx.Label(name=label), ptx.Directive(name=".callprototype", arguments=arguments):
                if ".noreturn" in arguments:
                    yield label
            case _:
                pass
