"""Keeps ptxas from folding a parameter's sign extension into what uses it."""

from __future__ import annotations

from ...dialects import ptx
from ...dialects.ptx.registers import Names, instructions_with_names
from ...dialects.ptx.roles import INTEGER_BITS

_UNSIGNED = {"s8": "u8", "s16": "u16"}
_PARAMETER_SPACES = frozenset(("param", "param::entry", "param::func"))


class ExtendAfterLoadingPass:
    """Sign-extend a narrow argument or result in a step of its own.

    ptxas folds the load's extension into a later conversion to a float, even an unsigned one, so that
    `x as u32 as f32` becomes `x as f32`. Inline PTX is repaired too.
    """

    name = "ptx-extend-after-loading"

    def apply(self, program: ptx.Program) -> None:
        for function in program.functions:
            function.replace(
                {
                    load: steps
                    for load, names in instructions_with_names(function)
                    if load.opcode == "ld" and (steps := _in_two_steps(load, names))
                }
            )


def _in_two_steps(load: ptx.Instruction, names: Names) -> list[ptx.Statement]:
    """Nothing, unless it extends the sign of a parameter."""
    signed = next((modifier for modifier in load.modifiers if modifier in _UNSIGNED), None)
    if signed is None or _PARAMETER_SPACES.isdisjoint(load.modifiers) or not load.operands:
        return []
    result = load.operands[0]
    extensions = [
        load.respelled(f"cvt.s{register.bits}.{signed}", target, target)
        for target in (result.elements if isinstance(result, ptx.Vector) else (result,))
        for register in names.registers(target.names)
        if register.bits > INTEGER_BITS[signed]
    ]
    if not extensions:
        return []
    unsigned = ".".join((load.opcode, *(_UNSIGNED.get(modifier, modifier) for modifier in load.modifiers)))
    return ptx.parse_statements(" ".join((load.respelled(unsigned, *load.operands), *extensions)))
