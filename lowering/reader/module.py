"""A module: its globals and its functions' headers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from xdsl.dialects.builtin import ModuleOp, StringAttr
from xdsl.ir import Attribute, Block, Region

from ...dialects.llvm.attributes import (
    UNNAMED_ADDRESS,
    VISIBILITIES,
    LinkageAttr,
    array_attr,
    integer_attr,
)
from ...dialects.llvm.constants import ConstantOp, UndefOp
from ...dialects.llvm.control_flow import ReturnOp
from ...dialects.llvm.definitions import FUNCTION_KEYWORDS
from ...dialects.llvm.parameters import Facts, store_facts
from ...dialects.llvm.symbols import KERNEL, LAUNCH_LIMITS, LAUNCH_SHAPES, FuncOp, GlobalOp, GlobalValue
from ...dialects.llvm.syntax import UNIT
from ...dialects.llvm.types import FunctionType
from ...dialects.sources import ROUNDS_ATTRIBUTE
from .attributes import FunctionAttributes, as_properties, parameter_facts
from .body import BodyReader
from .calls import FAST
from .constants import Constants
from .scope import ModuleScope
from .tokens import END, Line, Unreadable, symbol_of
from .types import address_space
from .unread import keep_as_text

_Properties = dict[str, Attribute]
# The printer says for itself what the target is.
_IGNORED = ("", ";", "source_filename", "target")
_LAUNCH_BOUNDS = {
    '"' + name.replace("cluster_max_blocks", "maxclusterrank") + '"': name
    for name in (*LAUNCH_SHAPES, *LAUNCH_LIMITS)
}


def read_llvm_ir(text: str, rounds: int = 0, paths: Mapping[str, str] | None = None) -> ModuleOp:
    """`rounds` of the optimiser lie behind the text. `paths` gives the real path behind each in its line table."""
    definitions: dict[str, str] = {}
    symbols = list(_symbols(text, definitions))
    scope = ModuleScope(definitions, paths or {})
    ops: list[GlobalValue] = []
    for lines in symbols:
        try:
            ops.append(_global(scope, lines[0]) if lines[0].startswith("@") else _function(scope, lines))
        except Unreadable as error:
            raise Unreadable(f"{error}, in: {lines[0][:120]}") from None
    return ModuleOp(ops, {ROUNDS_ATTRIBUTE: integer_attr(rounds, 32)})


def inherit(read_back: ModuleOp, original: ModuleOp) -> ModuleOp:
    """Give it what LLVM's text does not carry: the module's own location and attributes."""
    read_back.location = original.location
    read_back.attributes = {**original.attributes, **read_back.attributes}
    return read_back


def _symbols(text: str, definitions: dict[str, str]) -> Iterator[list[str]]:
    """The lines of each global and function. What they refer to goes into `definitions`, to be read if needed."""
    lines = iter(text.split("\n"))
    for line in lines:
        first = line[: line.find(" ")] if " " in line else line
        if first in _IGNORED:
            continue
        if first == "define":
            yield [line, *takewhile("}".__ne__, lines), "}"]
        elif first == "declare":
            name = next(token for token in Line(line).tokens if token.startswith("@"))
            if name.startswith("@llvm."):
                definitions[name] = line
            else:
                yield [line]
        elif first[0] == "@":
            yield [line]
        elif first[0] == "!":
            definitions[first] = line
        elif first[0] == "%" or first == "attributes":
            definitions[Line(line).tokens[0 if first[0] == "%" else 1]] = line
        else:
            raise Unreadable(f"'{first[:40]}' is not known")


def _linkage(line: Line) -> _Properties:
    properties: _Properties = {"linkage": LinkageAttr(line.one_of(LinkageAttr.CHOICES) or "external")}
    if line.accept("dso_local"):
        properties["dso_local"] = UNIT
    if visibility := line.one_of(VISIBILITIES.codes):
        properties["visibility_"] = VISIBILITIES.encode(visibility)
    return properties


def _unnamed_address(line: Line) -> _Properties:
    word = line.one_of(UNNAMED_ADDRESS.codes)
    return {"unnamed_addr": UNNAMED_ADDRESS.encode(word)} if word else {}


def _global(scope: ModuleScope, text: str) -> GlobalOp:
    line = Line(text)
    properties: _Properties = {"sym_name": StringAttr(symbol_of(line.take()))}
    line.expect("=")
    is_declaration = line.peek() == "external"
    properties |= _linkage(line) | _unnamed_address(line)
    properties["addr_space"] = integer_attr(address_space(line), 32)
    properties |= dict.fromkeys(line.any_of(("externally_initialized", "constant")), UNIT)
    if "constant" not in properties:
        line.expect("global")
    type_ = properties["global_type"] = scope.types.read(line)
    body = Region()
    if not is_declaration:
        constants = Constants(scope.types)
        value = constants.read(line, type_)
        if isinstance(value.owner, ConstantOp):
            properties["value"] = value.owner.value
        elif not isinstance(value.owner, UndefOp) or properties["linkage"] == LinkageAttr("external"):
            body.add_block(Block([*constants.ops, ReturnOp.create(operands=(value,))]))
    if line.accept(","):
        line.expect("align")
        properties["alignment"] = integer_attr(line.integer())
    line.expect(END)
    return GlobalOp.create(properties=properties, regions=[body])


def _function(scope: ModuleScope, lines: Sequence[str]) -> FuncOp:
    line = Line(lines[0])
    is_definition = line.take() == "define"
    properties = _linkage(line)
    attributes: _Properties = {}
    if line.accept("ptx_kernel"):
        attributes[KERNEL] = UNIT
    elif line.accept("fastcc"):
        properties["CConv"] = FAST
    store_facts(properties, "res_attrs", [parameter_facts(line, scope.types)])
    result = scope.types.read_result(line)
    properties["sym_name"] = StringAttr(symbol_of(line.take()))

    def parameter() -> tuple[Attribute, Facts, str] | None:
        if line.accept("..."):
            return None
        return (
            scope.types.read(line),
            parameter_facts(line, scope.types),
            line.take() if is_definition else "",
        )

    line.expect("(")
    items = line.list_until(")", parameter)
    parameters = [item for item in items if item is not None]
    inputs = [type_ for type_, _, _ in parameters]
    properties["function_type"] = FunctionType.of(inputs, result, variadic=None in items)
    store_facts(properties, "arg_attrs", [facts for _, facts, _ in parameters])
    properties |= _unnamed_address(line)
    if not is_definition:
        properties |= as_properties(scope.groups.read(line), FUNCTION_KEYWORDS)
        line.expect(END)
        return FuncOp.create(properties=properties, attributes=attributes, regions=[Region()])

    location = (
        scope.metadata.location(line.tokens[line.tokens.index("!dbg") + 1]) if "!dbg" in line.tokens else None
    )
    try:
        stated = scope.groups.read(line)
        attributes |= _launch_bounds(stated)
        properties |= as_properties(
            {k: v for k, v in stated.items() if k not in _LAUNCH_BOUNDS}, FUNCTION_KEYWORDS
        )
        if line.accept("!dbg"):
            line.take()
        line.expect("{")
        body = BodyReader(scope, [name for _, _, name in parameters], inputs).read(lines[1:-1])
    except Unreadable as error:
        body = Region(Block([keep_as_text(lines, scope.definitions, str(error))], arg_types=inputs))
    return FuncOp.create(properties=properties, attributes=attributes, regions=[body], location=location)


def _launch_bounds(stated: FunctionAttributes) -> _Properties:
    bounds: _Properties = {}
    for key, name in _LAUNCH_BOUNDS.items():
        if isinstance(value := stated.get(key), StringAttr):
            numbers = tuple(map(int, value.data.split(",")))
            bounds[name] = array_attr(numbers) if name in LAUNCH_SHAPES else integer_attr(numbers[0], 32)
    return bounds
