"""Text to a module in which every op has a location. Any failure is a located `CompileError`."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Sequence

from xdsl.context import Context
from xdsl.dialects.builtin import (
    FileLineColLoc,
    FloatAttr,
    IntAttr,
    IntegerAttr,
    ModuleOp,
    StringAttr,
    UnknownLoc,
)
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.parser import UnresolvedOperand
from xdsl.traits import IsolatedFromAbove
from xdsl.utils.exceptions import MultipleSpansParseError, ParseError
from xdsl.utils.hints import isa
from xdsl.utils.lexer import Span
from xdsl.utils.mlir_lexer import MLIRTokenKind

from ..errors import CompileError, Diagnostic, Error, Position
from .bounded_parser import BoundedParser
from .context import new_context
from .limits import MAX_NESTING, headroom
from .sources import TEXT_VERSION, VERSION_ATTRIBUTE, normalize


def parse_module(
    text: str,
    name: str = "<string>",
    *,
    context: Context | None = None,
    first_line: int = 1,
    relocate: bool = False,
) -> ModuleOp:
    """Parse, without verifying. `first_line` is for text cut from a longer file. `relocate` ignores each `loc`."""
    with headroom():
        parser = _LocatingParser(context or new_context(), normalize(text), name, first_line)
        parser.relocate = relocate
        return parser.read()


class _LocatingParser(BoundedParser):
    """Gives each op its position, and each error the position of its cause."""

    relocate = False

    def __init__(self, context: Context, text: str, name: str, first_line: int) -> None:
        super().__init__(context, text, name)
        self.file = StringAttr(name)
        self.first_line = first_line
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.op_start = 0
        self.undefined: dict[str, Span] = {}
        """The first use of each value that has no definition yet."""

    def position(self, offset: int) -> Position:
        offset = min(offset, len(self.source.content))
        line = bisect_right(self.line_starts, offset) - 1
        return Position(self.file.data, line + self.first_line, offset - self.line_starts[line] + 1)

    def read(self) -> ModuleOp:
        try:
            self.start()
            return self._parse_top_level()
        except ParseError as error:
            raise CompileError(self._explain(error)) from None
        except Error:
            raise
        except RecursionError:
            message = f"expected at most {MAX_NESTING} levels of nesting"
            raise CompileError(Diagnostic(message, self.position(self.pos))) from None
        except Exception as error:
            # Other packages' ops and attributes raise what they like when built from bad values.
            message = str(error.args[0]) if error.args else "invalid syntax"
            raise CompileError(Diagnostic(_sentence(message), self.position(self.op_start))) from None

    def _explain(self, error: ParseError) -> Diagnostic:
        if not isinstance(error, MultipleSpansParseError):
            return Diagnostic(_sentence(error.msg), self.position(error.span.start))
        reference = error.refs[0][0]
        return Diagnostic(
            f"reference to an undefined block '{reference.text}'", self.position(reference.start)
        )

    def _parse_top_level(self) -> ModuleOp:
        ops: list[Operation] = []
        while (kind := self.token.kind) is not MLIRTokenKind.EOF:
            self.op_start = self.pos
            if kind is MLIRTokenKind.HASH_IDENT or kind is MLIRTokenKind.EXCLAMATION_IDENT:
                self.parse_alias_definition()
            elif kind is MLIRTokenKind.FILE_METADATA_BEGIN:
                self.parse_file_metadata()
            else:
                ops.append(self.expect(self.parse_optional_operation, "expected an operation"))
        self._refuse_undefined(0)
        if len(ops) == 1 and isinstance(ops[0], ModuleOp):
            return ops[0]
        module = ModuleOp(ops)
        module.location = FileLineColLoc(self.file, IntAttr(self.first_line), IntAttr(1))
        return module

    def parse_operation(self) -> Operation:
        start = self.op_start = self.pos
        self.expanded = 0
        results = self.parse_result_names()
        name_token = self.token
        generic = self.parse_optional_identifier() is None
        name = (
            self.expect(self.parse_optional_str_literal, "expected an operation name")
            if generic
            else name_token.text
        )
        stack = self.dialect_stack
        op_type = self.ctx.get_optional_op(name, dialect_stack=() if generic else stack)
        if op_type is None or (not generic and op_type.name == "builtin.unregistered"):
            self.raise_error(f"unknown op '{name}'", name_token.span)
        stack.append(op_type.dialect_name())
        op = self.parse_generic_operation(op_type) if generic else op_type.parse(self)
        stack.pop()
        self.op_start = start
        if (written := self.parse_optional_location()) is not None:
            op.location = written
        if self.relocate or isinstance(op.location, UnknownLoc):
            at = self.position(name_token.span.start)
            op.location = FileLineColLoc(self.file, IntAttr(at.line), IntAttr(at.column))
        if op.regions and op.has_trait(IsolatedFromAbove, value_if_unregistered=False):
            self._refuse_undefined(start)
        self._bind(op, results, start)
        return op

    def _bind(self, op: Operation, names: list[tuple[Span, int]], start: int) -> None:
        bound = sum(count for _, count in names)
        if names and bound != len(op.results):
            self.raise_error(
                f"operation defines {len(op.results)} results but was provided {bound} to bind", start
            )
        first = 0
        for span, count in names:
            self.define_values(span.text[1:], op.results[first : first + count], span)
            first += count

    def parse_optional_builtin_int_or_float_attr(self) -> IntegerAttr | FloatAttr | None:
        literal = self.token
        number = super().parse_optional_builtin_int_or_float_attr()
        if isinstance(number, FloatAttr) and number.type.bitwidth > 64:
            self.raise_error(f"expected a float of at most 64 bits, got {number.type}", literal.span)
        if (
            isinstance(number, FloatAttr)
            and math.isnan(number.value.data)
            and number.type.bitwidth in (16, 32)
        ):
            from .llvm.floats import float_attr

            return float_attr(int(literal.text, 16), number.type)
        return number

    def parse_attribute_entry(self) -> tuple[str, Attribute]:
        # A module's attributes precede its body, so this is said before any newer syntax can fail.
        start = self.pos
        name, value = super().parse_attribute_entry()
        if name == VERSION_ATTRIBUTE and not (isa(value, IntegerAttr) and value.value.data <= TEXT_VERSION):
            self.raise_error(
                f"expected {name} {TEXT_VERSION}, got {value}; a newer xmir may read this", start
            )
        return name, value

    def resolve_operand(self, operand: UnresolvedOperand, type: Attribute) -> SSAValue:  # pyright: ignore[reportIncompatibleMethodOverride]
        if (name := operand.operand_name) not in self.ssa_values:
            self.undefined.setdefault(name, operand.span)
        return super().resolve_operand(operand, type)

    def define_values(self, name: str, values: Sequence[SSAValue], span: Span) -> None:
        self.undefined.pop(name, None)
        super().define_values(name, values, span)

    def _refuse_undefined(self, since: int) -> None:
        for span in self.undefined.values():
            if span.start >= since:
                self.raise_error(f"use of undeclared SSA value name '{span.text}'", span)

    def parse_optional_successor(self) -> Block | None:
        token = self.parse_optional_token(MLIRTokenKind.CARET_IDENT)
        return token and self.block_named(token.span)

    def parse_block(self) -> Block:
        label = self.parse_token(MLIRTokenKind.CARET_IDENT, "expected an operation, a block or '}'").span
        name = label.text[1:]
        block = self.block_named(label)
        if (earlier := self.blocks[name][1]) is not None:
            note = Diagnostic.note("previously defined here", self.position(earlier.start))
            message = f"redefinition of block '{label.text}'"
            raise CompileError(Diagnostic(message, self.position(label.start), (note,)))
        self.blocks[name] = (block, label)
        del self.forward_block_references[name]
        self.parse_optional_block_arguments(block)
        self.parse_punctuation(":")
        self.parse_block_body(block)
        return block


def _sentence(message: str) -> str:
    """xDSL's message in our style: one line, in lower case, without a last stop."""
    line = message.strip().partition("\n")[0].rstrip(".!")
    if len(line) > 500:
        line = line[:500] + "..."
    return line if line[1:2].isupper() else line[:1].lower() + line[1:]
