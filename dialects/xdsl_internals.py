"""All that we use of xDSL's private members, under public names. A new release of xDSL may break only this file.

Some are plain aliases or shortcuts. The others are hooks: xDSL's private method calls the public one, which a
subclass may override, and which by default does what xDSL does.
"""

# pyright: reportPrivateUsage=false

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, TypeVar

from xdsl.dialects.builtin import ArrayAttr, LocationAttr, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Block, Operation, OpResult, ParametrizedAttribute, SSAValue, SSAValues, Use
from xdsl.parser import Parser, ParserState
from xdsl.printer import Printer
from xdsl.utils.lexer import Span
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRToken

_Op = TypeVar("_Op", bound=Operation)
_Attribute = TypeVar("_Attribute", bound=ParametrizedAttribute)
_NOT_NESTED = ArrayAttr[StringAttr](())

operands_of: Callable[[Operation], tuple[SSAValue, ...]] = attrgetter("_operands")
"""As they are now. `op.operands` makes a view each time, which is slow to index and to copy."""
successors_in: Callable[[Operation], tuple[Block, ...]] = attrgetter("_successors")
"""The same for `op.successors`."""


def ops_of(block: Block) -> list[Operation]:
    """`list(block.ops)`, with no call for each op."""
    ops: list[Operation] = []
    op = block._first_op
    while op is not None:
        ops.append(op)
        op = op._next_op
    return ops


def append_op(op: Operation, block: Block) -> None:
    """`block.add_op`, with no search for a cycle where there can be none."""
    if op.parent or op.regions:
        block.add_op(op)
        return
    op.parent = block
    if last := block._last_op:
        last._next_op, op._prev_op = op, last
    else:
        block._first_op = op
    block._last_op = op


def new_op(
    kind: type[_Op],
    operands: Sequence[SSAValue],
    result_types: Sequence[Attribute],
    properties: dict[str, Attribute],
    location: LocationAttr,
) -> _Op:
    """`kind.create` in half the time, for the usual op. It keeps `properties` itself, and not a copy."""
    op = kind.__new__(kind)
    op._operands = SSAValues(operands)
    uses: list[Use] = []
    for operand in op._operands:
        operand.add_use(use := Use(op, len(uses)))
        uses.append(use)
    op._operand_uses = tuple(uses)
    op.results = SSAValues([OpResult(type_, op, index) for index, type_ in enumerate(result_types)])
    op.properties = properties
    op.attributes = {}
    op.location = location
    op.__post_init__()
    return op


def unverified(kind: type[_Attribute], **parameters: Attribute) -> _Attribute:
    """For parameters that are right by their types. xDSL's constructor spends most of its time checking them."""
    attribute = kind.__new__(kind)
    vars(attribute).update(parameters)
    return attribute


@lru_cache(maxsize=1024)
def symbol_ref(name: str) -> SymbolRefAttr:
    return unverified(SymbolRefAttr, root_reference=StringAttr(name), nested_references=_NOT_NESTED)


class OpenParser(Parser):
    consume_token = Parser._consume_token
    resume_from = Parser._resume_from
    parse_token = Parser._parse_token
    parse_optional_token = Parser._parse_optional_token
    parse_file_metadata = Parser._parse_file_metadata_dictionary
    parse_result_names = Parser._parse_op_result_list
    parse_generic_operation = Parser._parse_generic_operation
    parse_optional_block_arguments = Parser._parse_optional_block_arg_list
    parse_block_body = Parser._parse_block_body
    block_named = Parser._get_block_from_name

    def read_with(self, lexer: MLIRLexer) -> None:
        self._parser_state = ParserState(lexer)

    @property
    def token(self) -> MLIRToken:
        """The next one, which is not consumed."""
        return self._parser_state.current_token

    @property
    def dialect_stack(self) -> list[str]:
        """The dialects of the enclosing ops, whose own ops need no prefix."""
        return self._parser_state.dialect_stack

    def parse_tensor_literal(self) -> Any:
        return super()._parse_tensor_literal()

    def _parse_tensor_literal(self) -> Any:
        return self.parse_tensor_literal()

    def parse_location_body(self) -> LocationAttr:
        """What stands inside `loc(...)`."""
        return super()._parse_location()

    def _parse_location(self) -> LocationAttr:
        return self.parse_location_body()

    def parse_attribute_entry(self) -> tuple[str, Attribute]:
        return super()._parse_attribute_entry()

    def _parse_attribute_entry(self) -> tuple[str, Attribute]:
        return self.parse_attribute_entry()

    def parse_block(self) -> Block:
        return super()._parse_block()

    def _parse_block(self) -> Block:
        return self.parse_block()

    def define_values(self, name: str, values: Sequence[SSAValue], span: Span) -> None:
        super()._register_ssa_definition(name, values, span)

    def _register_ssa_definition(self, name: str, values: Sequence[SSAValue], span: Span) -> None:
        self.define_values(name, values, span)


class OpenPrinter(Printer):
    @property
    def names_of_values(self) -> dict[SSAValue, str]:
        """Of those printed so far. A value that is put here is printed by that name."""
        return self._ssa_values

    @property
    def names_of_blocks(self) -> dict[Block, str]:
        return self._blocks

    def name_block(self, block: Block, number: int) -> str:
        return f"bb{number}"

    def _populate_block_name(self, block: Block, block_index: int | None = None) -> None:
        number = self._get_new_valid_block_id() if block_index is None else block_index
        self._blocks[block] = self.name_block(block, number)
