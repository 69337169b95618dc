"""Names a function's values, and writes its instructions."""

from __future__ import annotations

from xdsl.ir import Attribute, Operation, OpResult, SSAValue

from ...dialects.llvm.attributes import FastMathAttr
from ...dialects.llvm.rewriting import is_constant
from ...dialects.llvm.types import address_space_of
from .output import Output


class Writer:
    def __init__(self, out: Output) -> None:
        self.out = out
        self.flavor = out.flavor
        self.type = out.spell.type
        self.suffix = ""
        """The current op's source line and other metadata."""
        self._names: dict[SSAValue, str] = {}
        self._count = 0

    def fresh(self) -> str:
        self._count += 1
        return f"%v{self._count}"

    def bind(self, value: SSAValue, name: str) -> None:
        self._names[value] = name

    def name(self, value: SSAValue) -> str:
        if (name := self._names.get(value)) is None:
            constant = isinstance(value, OpResult) and is_constant(value.op)
            name = self._names[value] = self.out.literals.of_value(value) if constant else self.fresh()
        return name

    def typed(self, value: SSAValue) -> str:
        return f"{self.type(value.type)} {self.name(value)}"

    def emit(self, text: str) -> None:
        self.out.line(f"  {text}{self.suffix}")

    def define(self, op: Operation, text: str) -> None:
        """Emits the instruction that gives `op` its result, if it has one."""
        self.emit(f"{self.name(op.results[0])} = {text}" if op.results else text)

    def temporary(self, text: str) -> str:
        name = self.fresh()
        self.emit(f"{name} = {text}")
        return name

    def converted(self, value: SSAValue, wanted: str) -> str:
        """The name of a pointer as another pointer type. Only typed pointers ever differ."""
        if wanted == self.type(value.type):
            return self.name(value)
        return self.temporary(f"bitcast {self.typed(value)} to {wanted}")

    def address(self, pointer: SSAValue, pointee: Attribute) -> str:
        """A pointer operand, with its type, through which a `pointee` is accessed."""
        if not self.flavor.typed:
            return self.typed(pointer)
        wanted = self.out.spell.pointer_to(self.type(pointee), address_space_of(pointer.type))
        return f"{wanted} {self.converted(pointer, wanted)}"

    def define_pointer(self, op: Operation, text: str, pointee: Attribute, space: int) -> None:
        """Like `define`, for an instruction that gives a pointer to a `pointee` in `space`."""
        made, wanted = self.out.spell.pointer_to(self.type(pointee), space), op.results[0].type
        if made != self.type(wanted):
            opcode = "bitcast" if space == address_space_of(wanted) else "addrspacecast"
            text = f"{opcode} {made} {self.temporary(text)} to {self.type(wanted)}"
        self.define(op, text)

    def fast_math(self, op: Operation, *, fusable: bool = False) -> str:
        """The flags, each after a space."""
        attribute = op.properties.get("fastmathFlags")
        flags = attribute.data if type(attribute) is FastMathAttr else ()
        if fusable and self.flavor.fuse and "contract" not in flags:
            flags = (*flags, "contract")
        return "".join(f" {flag}" for flag in flags)
