"""What the parts of the reader share, for a module and for one function of it."""

from __future__ import annotations

from collections.abc import Mapping

from xdsl.ir import Attribute, SSAValue
from xdsl.parser import ForwardDeclaredValue

from .attributes import AttributeGroups, FunctionAttributes
from .constants import Constants
from .metadata import MetadataReader
from .tokens import Line, Unreadable
from .types import Types


class ModuleScope:
    def __init__(self, definitions: Mapping[str, str], paths: Mapping[str, str]) -> None:
        self.definitions = definitions
        """The line that defines each `%type`, `#group` and `!node`, and that declares each `@llvm.intrinsic`."""
        self.types = Types(definitions)
        self.groups = AttributeGroups(definitions)
        self.metadata = MetadataReader(definitions, self.types, paths)

    def intrinsic_attributes(self, name: str) -> FunctionAttributes:
        line = Line(self.definitions[name])
        line.at = len(line.tokens) - 2
        return self.groups.read(line)


class FunctionScope:
    """A function's values. Its text may use one above its definition, since blocks come in any order."""

    def __init__(self, module: ModuleScope) -> None:
        self.module = module
        self.type = module.types.read
        self.constants = Constants(module.types)
        self._values: dict[str, SSAValue] = {}
        self._awaited: dict[str, SSAValue] = {}

    def define(self, name: str, value: SSAValue) -> None:
        self._values[name] = value
        if name in self._awaited:
            self._awaited.pop(name).replace_all_uses_with(value)

    def value(self, line: Line, type_: Attribute) -> SSAValue:
        name = line.tokens[line.at]
        if (value := self._values.get(name)) is not None:
            line.at += 1
            return value
        if not name.startswith("%"):
            return self.constants.read(line, type_)
        return self._awaited.setdefault(line.take(), ForwardDeclaredValue(type_))

    def typed(self, line: Line) -> SSAValue:
        return self.value(line, self.type(line))

    def operands(self, line: Line, count: int) -> list[SSAValue]:
        """Typed values with commas between."""
        values = [self.typed(line)]
        for _ in range(count - 1):
            line.expect(",")
            values.append(self.typed(line))
        return values

    def require_all_defined(self) -> None:
        for name in self._awaited:
            raise Unreadable(f"{name} is never defined")
