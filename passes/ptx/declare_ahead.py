"""Finishes what `legalize-global-cycles` began."""

from __future__ import annotations

from collections.abc import Mapping

from ...dialects import ptx
from ...dialects.ptx.lexer import tokenize
from ...dialects.ptx_names import FORWARD


class DeclareAheadPass:
    """Turn the declaration of `name$forward` into one of `name`, and make initialisers refer to that.

    `legalize-global-cycles` made the first to stand for the second. ptxas wants the declaration to match
    the definition word for word.
    """

    name = "ptx-declare-ahead"

    def apply(self, program: ptx.Program) -> None:
        declarations = {
            variable.name: (statement, variable)
            for statement in program.statements
            if isinstance(statement, ptx.Declaration)
            for variable in statement.variables
        }
        targets: dict[str, str] = {}
        texts: dict[ptx.Statement, str] = {}
        for name, (definition, variable) in declarations.items():
            if name + FORWARD in declarations and ".visible" in definition.qualifiers:
                targets[name + FORWARD] = name
                qualifiers = " ".join(word for word in definition.qualifiers if word != ".visible")
                stand_in, _ = declarations[name + FORWARD]
                texts[stand_in] = f".extern {qualifiers} {name}{variable.dimensions};"
        for holder, variable in declarations.values():
            if not targets.keys().isdisjoint(variable.references):
                texts[holder] = _renamed(holder.text, targets)
        program.statements = [
            ptx.parse_ptx(old.before + texts[old]).statements[0] if old in texts else old
            for old in program.statements
        ]


def _renamed(text: str, names: Mapping[str, str]) -> str:
    return "".join(space + names.get(token, token) for space, token in tokenize(text))
