"""Constants, arithmetic and comparisons. Signedness is in the types."""

from __future__ import annotations

import math
from typing import ClassVar, Self

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Attribute
from xdsl.irdl import irdl_op_definition, operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..effects import PARTIAL, PURE, Declares, Effects
from ..number_formats import FORMATS
from .attributes import NumberAttr, PredicateAttr
from .base import (
    ANY,
    BITS,
    DISCRETE,
    INTEGER,
    NUMBER,
    MirOp,
    kind,
    pure_with_pointers,
    same,
)
from .types import BOOL, CHAR, I8, FnType, PointerType, bit_width, is_bool, is_float, is_scalar, value_range


def float_to_bits(value: float, width: int) -> int:
    """The nearest float of that width. Raises `OverflowError` if a finite value is too large."""
    if math.isfinite(value) and math.isinf(FORMATS[width].narrow(value)):
        raise OverflowError(f"{value} is too large for a float of {width} bits")
    return FORMATS[width].to_bits(float(value))


def bits_to_float(bits: int, width: int) -> float:
    return FORMATS[width].from_bits(bits)


def constant_value(literal: int, type_: Attribute) -> int | float:
    """The number that a `mir.constant` of this type stands for."""
    return bits_to_float(literal, type_.bitwidth) if is_float(type_) else literal


def _float_text(bits: int, width: int) -> str:
    """The shortest decimal that reads back as these bits, or the bits themselves."""
    value = bits_to_float(bits, width)
    for digits in range(1, 18) if math.isfinite(value) else ():
        rounded = float(f"{value:.{digits}g}")
        if FORMATS[width].narrow(rounded) == value:
            text = repr(rounded)
            return text if "." in text else text.replace("e", ".0e")
    return f"0x{bits:0{width // 4}X}"


@irdl_op_definition
class ConstantOp(MirOp):
    """An integer, `bool`, `char` or float. A float is stored as its bits, and may be written so, in hexadecimal.

    %half = mir.constant 0.5 : f32
    """

    name = "mir.constant"
    literal = prop_def(NumberAttr, prop_name="value")
    result = result_def(kind("an integer, a float, i1 or !mir.char", is_scalar))
    traits = traits_def(Declares(PURE))

    @property
    def value(self) -> int:
        """An integer's value, which is negative if it is signed and so; a float's bits."""
        return self.literal.data

    def verify_(self) -> None:
        type_, value = self.result.type, self.value
        is_character = 0 <= value < 0x110000 and not 0xD800 <= value < 0xE000
        if not (is_character if type_ == CHAR else value in value_range(type_)):
            raise VerifyException(f"expected a value that {type_} can hold, got {value}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        start = parser.pos
        truth = parser.parse_optional_boolean()
        number = parser.parse_number() if truth is None else int(truth)
        spelled = parser.lexer.input.content[start : start + 2]
        attributes = parser.parse_optional_attr_dict()
        type_: Attribute = BOOL
        if parser.parse_optional_punctuation(":"):
            type_ = parser.parse_type()
        elif truth is None:
            parser.raise_error("expected ':' and the constant's type")
        if is_float(type_) and spelled.lower() != "0x":
            try:
                if math.isinf(number):
                    raise OverflowError
                number = float_to_bits(float(number), type_.bitwidth)
            except OverflowError:
                parser.raise_error(f"expected a value that {type_} can hold", start)
        if isinstance(number, float):
            parser.raise_error(f"expected an integer for {type_}, got {number}", start)
        return cls.create(
            result_types=[type_], properties={"value": NumberAttr(number)}, attributes=attributes
        )

    def print(self, printer: Printer) -> None:
        type_ = self.result.type
        if is_bool(type_):
            printer.print_string(" true" if self.value else " false")
        else:
            printer.print_string(
                f" {_float_text(self.value, bit_width(type_)) if is_float(type_) else self.value}"
            )
        printer.print_op_attributes(self.attributes)
        if not is_bool(type_):
            printer.print_string(" : ")
            printer.print_attribute(type_)


@irdl_op_definition
class UndefOp(MirOp):
    """An uninitialised value, and the only value of a zero-sized type. Computing with one is UB.

    %unit = mir.undef : !mir.tuple<>
    """

    name = "mir.undef"
    IS_UNINITIALISED: ClassVar[bool] = True
    result = result_def()
    traits = traits_def(Declares(PURE))
    assembly_format = "attr-dict `:` type($result)"


def _unless_unchecked(op: MirOp) -> Effects:
    """Speculatable, unless it is `unchecked`."""
    return PARTIAL if op.flag("unchecked") else PURE


def _of_division(op: MirOp) -> Effects:
    """Speculatable on floats, and none on integers."""
    return PURE if is_float(op.results[0].type) else PARTIAL


class _Wrapping(MirOp):
    T: ClassVar = same(NUMBER)
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)
    unchecked = opt_prop_def(UnitAttr)
    traits = traits_def(Declares(_unless_unchecked))
    assembly_format = "(`unchecked` $unchecked^)? $lhs `,` $rhs attr-dict `:` type($result)"

    def verify_(self) -> None:
        if self.flag("unchecked") and is_float(self.result.type):
            raise VerifyException(f"expected `unchecked` only on integers, got {self.result.type}")


@irdl_op_definition
class AddOp(_Wrapping):
    """Adds. Integers wrap, but with `unchecked` overflow is UB. Floats round to nearest.

    %sum = mir.add %a, %b : f32
    """

    name = "mir.add"


@irdl_op_definition
class SubOp(_Wrapping):
    """Subtracts. Integers wrap, but with `unchecked` overflow is UB.

    %rest = mir.sub unchecked %length, %start : ui64
    """

    name = "mir.sub"


@irdl_op_definition
class MulOp(_Wrapping):
    """Multiplies. Integers wrap, but with `unchecked` overflow is UB. Only `--fp-contract fast` fuses it with a sum.

    %area = mir.mul %width, %height : ui32
    """

    name = "mir.mul"


class _Division(MirOp):
    T: ClassVar = same(NUMBER)
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)
    traits = traits_def(Declares(_of_division))
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($result)"


@irdl_op_definition
class DivOp(_Division):
    """Divides; integers toward zero. For integers, a zero divisor and `MIN / -1` are UB: assert first.

    %mean = mir.div %sum, %count : f32
    """

    name = "mir.div"


@irdl_op_definition
class RemOp(_Division):
    """The exact remainder, with the dividend's sign. UB where `mir.div` is.

    %lane = mir.rem %thread, %width : ui32
    """

    name = "mir.rem"


class _Bitwise(MirOp):
    T: ClassVar = same(BITS)
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)
    traits = traits_def(Declares(PURE))
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($result)"


@irdl_op_definition
class AndOp(_Bitwise):
    """Bitwise and. Never UB.

    %low = mir.and %x, %mask : ui32
    """

    name = "mir.and"


@irdl_op_definition
class OrOp(_Bitwise):
    """Bitwise or. Never UB.

    %either = mir.or %p, %q : i1
    """

    name = "mir.or"


@irdl_op_definition
class XorOp(_Bitwise):
    """Bitwise exclusive or. Never UB.

    %mixed = mir.xor %hash, %word : ui64
    """

    name = "mir.xor"


class _Shift(MirOp):
    T: ClassVar = same(INTEGER)
    lhs = operand_def(T)
    rhs = operand_def(INTEGER)
    result = result_def(T)
    unchecked = opt_prop_def(UnitAttr)
    traits = traits_def(Declares(_unless_unchecked))
    assembly_format = "(`unchecked` $unchecked^)? $lhs `,` $rhs attr-dict `:` type($result) `,` type($rhs)"


@irdl_op_definition
class ShlOp(_Shift):
    """Shifts left by the amount modulo the width. With `unchecked`, an amount outside the width is UB.

    %high = mir.shl %x, %amount : ui64, ui32
    """

    name = "mir.shl"


@irdl_op_definition
class ShrOp(_Shift):
    """Shifts right, keeping a signed value's sign. The amount is treated as in `mir.shl`.

    %half = mir.shr %x, %one : si32, ui32
    """

    name = "mir.shr"


@irdl_op_definition
class NegOp(MirOp):
    """Negates. Integers wrap, and a float changes only its sign bit. Never UB.

    %minus = mir.neg %x : f32
    """

    name = "mir.neg"
    T: ClassVar = same(NUMBER)
    source = operand_def(T)
    result = result_def(T)
    traits = traits_def(Declares(PURE))
    assembly_format = "$source attr-dict `:` type($result)"


@irdl_op_definition
class NotOp(MirOp):
    """Inverts every bit. Never UB.

    %outside = mir.not %inside : i1
    """

    name = "mir.not"
    T: ClassVar = same(BITS)
    source = operand_def(T)
    result = result_def(T)
    traits = traits_def(Declares(PURE))
    assembly_format = "$source attr-dict `:` type($result)"


class _Overflowing(MirOp):
    T: ClassVar = same(INTEGER)
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(T)
    overflowed = result_def(BOOL)
    traits = traits_def(Declares(PURE))
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($result)"


@irdl_op_definition
class AddOverflowOp(_Overflowing):
    """The wrapped sum, and whether it differs from the true one. Never UB.

    %sum, %carry = mir.add_overflow %a, %b : ui64
    """

    name = "mir.add_overflow"


@irdl_op_definition
class SubOverflowOp(_Overflowing):
    """The wrapped difference, and whether it differs from the true one. Never UB.

    %difference, %borrow = mir.sub_overflow %a, %b : ui64
    """

    name = "mir.sub_overflow"


@irdl_op_definition
class MulOverflowOp(_Overflowing):
    """The wrapped product, and whether it differs from the true one. Never UB.

    %product, %lost = mir.mul_overflow %a, %b : si32
    """

    name = "mir.mul_overflow"


@irdl_op_definition
class CmpOp(MirOp):
    """Compares. With a NaN only `ne` holds. Pointers compare by address, then by metadata. Never UB.

    %in_range = mir.cmp lt %i, %length : ui64
    """

    name = "mir.cmp"
    T: ClassVar = same(
        kind("a scalar or a pointer", is_scalar, lambda t: isinstance(t, PointerType | FnType))
    )
    predicate = prop_def(PredicateAttr)
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(BOOL)
    traits = traits_def(Declares(PURE))
    assembly_format = "$predicate $lhs `,` $rhs attr-dict `:` type($lhs)"


@irdl_op_definition
class ThreeWayOp(MirOp):
    """-1, 0 or 1, as an `si8`, if the left is less than, equal to or greater than the right. Never UB.

    %order = mir.three_way %a, %b : ui32
    """

    name = "mir.three_way"
    T: ClassVar = same(DISCRETE)
    lhs = operand_def(T)
    rhs = operand_def(T)
    result = result_def(I8)
    traits = traits_def(Declares(Effects(speculatable=True, bounds=range(-1, 2))))
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs)"


@irdl_op_definition
class SelectOp(MirOp):
    """The first value if the condition holds, else the second. Never UB.

    %larger = mir.select %a_wins, %a, %b : f32
    """

    name = "mir.select"
    ONLY_MOVES: ClassVar[bool] = True
    T: ClassVar = same(ANY)
    condition = operand_def(BOOL)
    if_true = operand_def(T)
    if_false = operand_def(T)
    result = result_def(T)
    traits = traits_def(Declares(pure_with_pointers))
    assembly_format = "$condition `,` $if_true `,` $if_false attr-dict `:` type($result)"


OPS = [
    ConstantOp,
    UndefOp,
    AddOp,
    SubOp,
    MulOp,
    DivOp,
    RemOp,
    AndOp,
    OrOp,
    XorOp,
    ShlOp,
    ShrOp,
    NegOp,
    NotOp,
    AddOverflowOp,
    SubOverflowOp,
    MulOverflowOp,
    CmpOp,
    ThreeWayOp,
    SelectOp,
]
