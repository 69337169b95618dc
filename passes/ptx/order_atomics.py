"""Gives each `atom` the ordering and scope that LLVM's code generator dropped."""

from __future__ import annotations

from ...dialects import ptx
from ...dialects.ptx_names import ORDER_MARK, PTX_SCOPES, PTX_SEMANTICS
from ...errors import Position

_QUALIFIERS = frozenset((*PTX_SEMANTICS.values(), *PTX_SCOPES.values()))


class OrderAtomicsPass:
    """Move the ordering and scope of each mark from `mark-atomic-orderings` to the `atom` that follows it.

    `seq_cst` becomes `fence.sc` and `acq_rel`. A mark that no bare `atom` follows just goes: LLVM made a loop
    of `cas`, which keeps its ordering, or found the memory to be local. The converse, a bare `atom` with no
    mark in its block, is an error in any function that has marks. An `atom` in inline PTX stays as written.
    """

    name = "ptx-order-atomics"

    def apply(self, program: ptx.Program) -> None:
        # Nothing changes until all is read, so that an error's line is still right.
        changes = {
            function: _replacements(function.body, program.name)
            for function in program.functions
            if function.body and any(each.opcode == ORDER_MARK for each in function.instructions())
        }
        for function, replacements in changes.items():
            function.replace(replacements)


def _replacements(body: ptx.Scope, file: str) -> ptx.Replacements:
    statements = list(body.walk())
    instructions = [statement for statement in statements if isinstance(statement, ptx.Instruction)]
    # The line table has labels too, which start no block.
    targets = {str(operand) for jump in instructions if jump.opcode == "bra" for operand in jump.operands}
    replacements: ptx.Replacements = {}
    mark: ptx.Instruction | None = None
    for statement in statements:
        match statement:
            case ptx.Label() if statement.name in targets:
                mark = None
            case ptx.Instruction(opcode="bra" | "brx"):
                mark = None
            case ptx.Instruction() if statement.opcode == ORDER_MARK:
                mark = statement
                replacements[mark] = ()
            case ptx.Instruction(opcode="atom" | "red", is_inline=False):
                if _QUALIFIERS.isdisjoint(statement.modifiers):
                    replacements[statement] = _ordered(statement, mark, file)
                mark = None
            case _:
                pass
    return replacements


def _ordered(atom: ptx.Instruction, mark: ptx.Instruction | None, file: str) -> list[ptx.Statement]:
    if mark is None:
        complaint = f"expected a mark with the ordering of `{atom.mnemonic}`, got none in its block"
        raise ptx.UnreadablePtx(complaint, Position(file, atom.line, 1))
    match mark.modifiers:
        case (ordering, scope) if ordering in PTX_SEMANTICS and scope in PTX_SCOPES.values():
            mnemonic = ".".join((atom.opcode, PTX_SEMANTICS[ordering], scope, *atom.modifiers))
            fence = f"fence.sc.{scope};\n\t" if ordering == "seq_cst" else ""
            return ptx.parse_statements(fence + atom.respelled(mnemonic, *atom.operands))
        case _:
            complaint = f"expected an ordering and a scope, got `{mark.mnemonic}`"
            raise ptx.UnreadablePtx(complaint, Position(file, mark.line, 1))
