"""Stack slots, addresses, loads and stores."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Self

from xdsl.dialects.builtin import DenseArrayBase, IntegerAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..effects import PURE, Declares, Effects, Group, access
from .attributes import ORDERINGS, array_attr, integer_attr, integer_of, integers_of, parse_word
from .constants import ConstantOp
from .syntax import (
    LLVMOperation,
    Reader,
    expect_alignment,
    expect_pointer,
    expect_type,
    write,
    write_signature,
)
from .types import (
    ArrayType,
    StructType,
    bit_width,
    is_integer,
    is_pointer,
    is_value_type,
    member_type,
    same_shape,
    scalar_of,
    vector_parts,
)

DYNAMIC_INDEX = -(1 << 31)
"""In a `getelementptr`'s constant indices, the place of one that is an operand."""
NOALIAS_ADDRSPACE = "llvm.noalias_addrspace"
"""On an atomic access, `array<i32: low, high>`: address spaces that the pointer is not in."""
GEP_FLAGS = {"inbounds": 3, "nusw": 2, "nuw": 4}


def _expect_element_type(type_: Attribute) -> None:
    if not is_value_type(type_):
        raise VerifyException(f"expected an LLVM element type, got {type_}")


def _expect_integer(role: str, value: SSAValue) -> None:
    if not is_integer(value.type):
        raise VerifyException(f"expected an integer {role}, got {value.type}")


@irdl_op_definition
class AllocaOp(LLVMOperation):
    """Uninitialised stack memory that lives until the function returns.

    %slot = llvm.alloca %one x !llvm.array<16 x i8> {alignment = 8 : i64} : (i32) -> !llvm.ptr
    """

    name = "llvm.alloca"
    count = operand_def()
    result = result_def()
    elem_type = prop_def(Attribute)
    alignment = opt_prop_def(IntegerAttr)
    traits = traits_def(Declares(Effects(fresh=True, uniform=Group.THREAD)))

    def check(self) -> None:
        _expect_integer("count", self.count)
        _expect_element_type(self.elem_type)
        expect_pointer(self.result)
        expect_alignment(self.alignment)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        read.operand()
        read.properties["elem_type"] = read.type_after("x")
        return read.finish(cls, *read.signature())

    def print(self, printer: Printer) -> None:
        write(printer, " ", self.count, " x ", self.elem_type, self.others("elem_type"))
        write_signature(printer, self)


def offset_type(operands: Sequence[SSAValue]) -> Attribute:
    """What a `getelementptr` gives: a vector of pointers if its base or an index is a vector."""
    shaped = next((value for value in operands if vector_parts(value.type)), operands[0])
    return same_shape(shaped.type, scalar_of(operands[0].type))


@irdl_op_definition
class GEPOp(LLVMOperation):
    """Offsets a pointer by elements of a type, then into them. Poison if a flag's promise is broken.

    %p = llvm.getelementptr inbounds %base[%i, 1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, f32)>
    """

    name = "llvm.getelementptr"
    base = operand_def()
    dynamic_indices = var_operand_def()
    result = result_def()
    elem_type = prop_def(Attribute)
    constant_indices = prop_def(DenseArrayBase, prop_name="rawConstantIndices")
    no_wrap = opt_prop_def(IntegerAttr, prop_name="noWrapFlags")
    traits = traits_def(Declares(PURE))

    @property
    def indices(self) -> list[int | SSAValue]:
        dynamic = iter(self.operands[1:])
        return [next(dynamic) if i == DYNAMIC_INDEX else i for i in integers_of(self.constant_indices)]

    @property
    def flags(self) -> list[str]:
        mask = integer_of(self.no_wrap)
        return (["inbounds"] if mask & 1 else ["nusw"] if mask & 2 else []) + ["nuw"] * bool(mask & 4)

    def stepped_types(self) -> list[Attribute]:
        """The type that each index selects. The last is what the result points to."""
        types = [self.elem_type]
        for index in self.indices[1:]:
            outer = types[-1]
            if isinstance(outer, StructType):
                if (field := constant_index(index)) is None:
                    raise VerifyException(f"expected a constant index into {outer}")
                types.append(member_type(outer, field))
            elif parts := outer.data if isinstance(outer, ArrayType) else vector_parts(outer):
                types.append(parts[1])
            else:
                raise VerifyException(f"expected an aggregate to index into, got {outer}")
        return types

    def check(self) -> None:
        if not is_pointer(scalar_of(self.base.type)):
            expect_pointer(self.base)
        expect_type("a result", self.result.type, offset_type(self.operands))
        _expect_element_type(self.elem_type)
        places, given = integers_of(self.constant_indices).count(DYNAMIC_INDEX), len(self.operands) - 1
        if places != given:
            raise VerifyException(f"expected {places} dynamic indices, got {given}")
        for index in self.operands[1:]:
            if not is_integer(scalar_of(index.type)):
                _expect_integer("index", index)
        self.stepped_types()

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        if flag := parser.parse_optional_keyword_in(GEP_FLAGS):
            mask = GEP_FLAGS[flag]
            while read.accept("|"):
                mask |= GEP_FLAGS[parse_word(parser, tuple(GEP_FLAGS))]
            read.properties["noWrapFlags"] = integer_attr(mask, 32)
        read.operand()

        def index() -> int:
            if (operand := parser.parse_optional_unresolved_operand()) is None:
                return read.integer(32)
            read.operands.append(operand)
            return DYNAMIC_INDEX

        indices = parser.parse_comma_separated_list(parser.Delimiter.SQUARE, index)
        read.properties["rawConstantIndices"] = array_attr(tuple(indices))
        signature = read.signature()
        read.properties["elem_type"] = read.type_after(",")
        return read.finish(cls, *signature)

    def print(self, printer: Printer) -> None:
        indices = [str(index) if isinstance(index, int) else index for index in self.indices]
        write(printer, f" {'|'.join(self.flags)}".rstrip(), " ", self.base, "[", indices, "]")
        write(printer, self.others("elem_type", "rawConstantIndices", "noWrapFlags"))
        write_signature(printer, self)
        write(printer, ", ", self.elem_type)


def constant_index(index: int | SSAValue) -> int | None:
    """An index's value, if it is a literal or an integer constant."""
    if isinstance(index, int):
        return index
    if isinstance(index.owner, ConstantOp) and is_integer(index.type):
        return integer_of(index.owner.value)
    return None


class Synchronizing(LLVMOperation):
    """An op that may be atomic among the threads of a scope. Without one, that is the whole system."""

    syncscope = opt_prop_def(StringAttr)

    @staticmethod
    def parse_scope(read: Reader) -> None:
        if read.accept("syncscope"):
            with read.parser.in_parens():
                read.string("syncscope")

    def print_scope(self, printer: Printer) -> None:
        if self.syncscope is not None:
            write(printer, " syncscope(", self.syncscope, ")")


class MemoryAccess(Synchronizing):
    """An op that reads or writes through one pointer."""

    alignment = opt_prop_def(IntegerAttr)
    volatile = opt_prop_def(UnitAttr, prop_name="volatile_")
    POINTER_OPERAND: ClassVar[int] = 0

    @property
    def pointer(self) -> SSAValue:
        return self.operands[self.POINTER_OPERAND]

    def check(self) -> None:
        expect_pointer(self.pointer)
        expect_alignment(self.alignment)
        if (bounds := self.attributes.get(NOALIAS_ADDRSPACE)) is not None:
            spaces = integers_of(bounds)
            if len(spaces) != 2 or not 0 <= spaces[0] < spaces[1] <= 1 << 24:
                raise VerifyException(
                    f"expected a range of address spaces in {NOALIAS_ADDRSPACE}, got {bounds}"
                )


def expect_ordering(ordering: str, *allowed: str) -> None:
    if ordering not in allowed:
        raise VerifyException(f"expected an ordering among {', '.join(allowed)}, got {ordering}")


def expect_atomic_type(type_: Attribute) -> None:
    if not is_pointer(type_) and bit_width(type_) not in (8, 16, 32, 64, 128):
        raise VerifyException(f"expected a pointer or a number of 8, 16, 32, 64 or 128 bits, got {type_}")


def _of_transfer(op: _Transfer) -> Effects:
    is_load, ordering = isinstance(op, LoadOp), op.ordering
    return access(
        op.POINTER_OPERAND,
        reads=is_load,
        writes=not is_load,
        volatile=op.volatile is not None,
        atomic=ordering != "not_atomic",
        orders=ordering not in ("not_atomic", "unordered", "monotonic"),
    )


class _Transfer(MemoryAccess):
    ordering_code = opt_prop_def(IntegerAttr, prop_name="ordering")
    nontemporal = opt_prop_def(UnitAttr)
    traits = traits_def(Declares(_of_transfer))

    @property
    def ordering(self) -> str:
        return ORDERINGS.decode(self.ordering_code)

    def check_transfer(self, type_: Attribute, one_way: str) -> None:
        if self.ordering != "not_atomic":
            expect_ordering(self.ordering, "unordered", "monotonic", one_way, "seq_cst")
            expect_atomic_type(type_)
            if self.alignment is None:
                raise VerifyException("expected an alignment on an atomic access")
        elif self.syncscope is not None:
            raise VerifyException("expected a syncscope only on an atomic access")

    @classmethod
    def parse_access(cls, read: Reader, operands: int) -> None:
        read.flag("volatile", "volatile_")
        read.operand(operands)
        if read.accept("atomic"):
            cls.parse_scope(read)
            read.keyword(ORDERINGS, "ordering")

    def print_access(self, printer: Printer) -> None:
        write(printer, self.flag("volatile_", " volatile"), " ", self.operands)
        if self.ordering != "not_atomic":
            write(printer, " atomic")
            self.print_scope(printer)
            write(printer, f" {self.ordering}")
        write(printer, self.flag("invariant", " invariant"))
        write(printer, self.others("volatile_", "ordering", "syncscope", "invariant"), " : ")


@irdl_op_definition
class LoadOp(_Transfer):
    """Reads memory. UB unless the address is live and aligned; with `invariant`, if it ever changes.

    %x = llvm.load volatile %p atomic syncscope("block") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
    """

    name = "llvm.load"
    address = operand_def()
    result = result_def()
    invariant = opt_prop_def(UnitAttr)

    def check(self) -> None:
        super().check()
        self.check_transfer(self.result.type, "acquire")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        cls.parse_access(read, 1)
        read.flag("invariant", "invariant")
        return read.finish(cls, read.types(1), [read.type_after("->")])

    def print(self, printer: Printer) -> None:
        self.print_access(printer)
        write(printer, self.address.type, " -> ", self.result.type)


@irdl_op_definition
class StoreOp(_Transfer):
    """Writes memory. UB unless the address is live, writable and aligned.

    llvm.store %x, %p {alignment = 4 : i64} : i32, !llvm.ptr
    """

    name = "llvm.store"
    value = operand_def()
    address = operand_def()
    POINTER_OPERAND: ClassVar = 1

    def check(self) -> None:
        super().check()
        self.check_transfer(self.value.type, "release")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        read = Reader(parser)
        cls.parse_access(read, 2)
        return read.finish(cls, read.types(2))

    def print(self, printer: Printer) -> None:
        self.print_access(printer)
        write(printer, self.operand_types)
