"""The text so far, and what its functions share."""

from __future__ import annotations

from collections.abc import Container, Mapping

from xdsl.ir import Operation

from ...dialects.llvm.parameters import facts_at
from ...dialects.llvm.symbols import FuncOp, GlobalOp, GlobalValue
from .flavor import Flavor
from .literals import Literals
from .metadata import LineTable, Metadata
from .spelling import Spelling, Unprintable, global_name


def refuse_unknown_attributes(op: Operation, known: Container[str]) -> None:
    """Other dialects' attributes may be dropped. Ours may change the meaning."""
    for name in op.attributes:
        if name not in known and ("." not in name or name.startswith(("llvm.", "nvvm."))):
            raise Unprintable(f"the attribute '{name}' is not supported on '{op.name}'")


class Output:
    def __init__(self, flavor: Flavor, symbols: Mapping[str, GlobalValue], names: Mapping[str, str]) -> None:
        self.flavor = flavor
        self.symbols = symbols
        self.names = names
        self.spell = Spelling(flavor)
        self.literals = Literals(self.spell, self.address_of)
        self.metadata = Metadata()
        self.line_table = LineTable(self.metadata)
        self.op: Operation | None = None
        """What is being printed."""
        self.origins: list[Operation | None] = []
        """The op behind each line."""
        self.intrinsics: dict[str, tuple[str, Operation | None]] = {}
        """The declaration and the first caller of each intrinsic that is used."""
        self._lines: list[str] = []

    def line(self, text: str) -> None:
        self._lines.append(text)
        self.origins.append(self.op)

    def finish(self) -> None:
        self.op = None
        self.line("")
        # LLVM declares intrinsics by itself, and then reports a wrong name or type at the call.
        for name, (declaration, caller) in self.intrinsics.items() if self.flavor.libnvvm else ():
            if name not in self.symbols:
                self.op = caller
                self.line(declaration)
        self.op = None
        for text in self.metadata.lines():
            self.line(text)

    @property
    def text(self) -> str:
        return "\n".join(self._lines).rstrip() + "\n"

    def name(self, symbol: str) -> str:
        return global_name(self.names[symbol])

    def symbol_type(self, op: GlobalValue) -> str:
        """The type of the symbol's name."""
        spell = self.spell
        if isinstance(op, GlobalOp):
            return spell.pointer_to(spell.type(op.global_type), op.address_space)
        assert isinstance(op, FuncOp)
        signature = op.function_type
        inputs = [
            spell.parameter_type(t, facts_at(op, "arg_attrs", i)) for i, t in enumerate(signature.inputs)
        ]
        inputs += ["..."] * signature.variadic
        return spell.pointer_to(f"{spell.type(signature.result)} ({', '.join(inputs)})", op.address_space)

    def address_of(self, symbol: str) -> str:
        if not self.flavor.typed:
            return self.name(symbol)
        op = self.symbols[symbol]
        plain = self.spell.pointer_to("i8", op.address_space)
        return f"bitcast ({self.symbol_type(op)} {self.name(symbol)} to {plain})"
