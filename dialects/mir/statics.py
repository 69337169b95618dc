"""Statics and constants in memory: bytes with relocations."""

from __future__ import annotations

from itertools import pairwise
from typing import ClassVar, NamedTuple, Self

from xdsl.dialects.builtin import StringAttr, SymbolRefAttr, UnitAttr
from xdsl.ir import Attribute
from xdsl.irdl import irdl_op_definition, prop_def, result_def, traits_def
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException

from ..effects import PURE, Declares, Effects
from ..gpu_effects import PER_BLOCK
from ..scope import Scope
from .base import MirOp, expect_thin, expect_type, kind
from .definitions import ItemOp
from .functions import FuncOp, flat_symbol
from .keys import Keys, ListOf, verify_attributes
from .layouts import POINTER_SIZE, Layouts, check_alignment
from .syntax import Value, parse_count, parse_count_after, parse_flag, parse_signed, parse_text
from .types import AddressSpace, DynType, FnType, PointerType


class Relocation(NamedTuple):
    """The eight bytes at `offset` are the address of `symbol`, plus `addend`."""

    offset: int
    symbol: str
    addend: int = 0


class Storage(NamedTuple):
    type: Attribute
    initial: bytes | None = None
    """None is uninitialised, and no bytes at all means all zero."""
    relocations: tuple[Relocation, ...] = ()
    uninit: tuple[tuple[int, int], ...] = ()
    """The half-open ranges of `initial` that are padding or otherwise uninitialised."""
    align: int | None = None
    mutable: bool = False
    """Whether anything may write it: true of a `static` that holds an `UnsafeCell`, too."""
    space: AddressSpace = AddressSpace.GLOBAL
    private: bool = False
    patches: tuple[tuple[int, bytes], ...] = ()
    """Where `initial` has no bytes: those that are not zero after all, by their offsets."""

    @property
    def pieces(self) -> tuple[tuple[int, bytes], ...]:
        """The initial bytes, by their offsets. All others are zeros."""
        return ((0, self.initial),) if self.initial else self.patches


def _parse_qualifiers(parser: AttrParser) -> tuple[bool, AddressSpace, bool]:
    private, mutable = parse_flag(parser, "private"), parse_flag(parser, "mut")
    space = parser.parse_optional_keyword_in({"shared", "constant"})
    return mutable, AddressSpace(space or "global"), private


def _parse_storage(parser: AttrParser, qualifiers: tuple[bool, AddressSpace, bool]) -> Storage:
    def parse_relocation() -> Relocation:
        offset = parse_count(parser)
        parser.parse_punctuation("=")
        symbol = parser.parse_symbol_name().data
        return Relocation(
            offset, symbol, parse_signed(parser) if parser.parse_optional_punctuation("+") else 0
        )

    def parse_range() -> tuple[int, int]:
        start = parse_count(parser)
        parser.parse_keyword("to")
        return start, parse_count(parser)

    def parse_patch() -> tuple[int, bytes]:
        offset = parse_count(parser)
        parser.parse_punctuation("=")
        return offset, _parse_dense(parser)

    type_ = parser.parse_type()
    align = parse_count_after(parser, "align")
    initial = _parse_bytes(parser) if parser.parse_optional_punctuation("=") else None
    square = parser.Delimiter.SQUARE
    is_patched = initial == b"" and parse_flag(parser, "except")
    patches = parser.parse_comma_separated_list(square, parse_patch) if is_patched else ()
    relocations = (
        parser.parse_comma_separated_list(square, parse_relocation)
        if parse_flag(parser, "relocations")
        else ()
    )
    uninit = parser.parse_comma_separated_list(square, parse_range) if parse_flag(parser, "uninit") else ()
    return Storage(type_, initial, tuple(relocations), tuple(uninit), align, *qualifiers, tuple(patches))


def _parse_bytes(parser: AttrParser) -> bytes:
    return b"" if parse_flag(parser, "zero") else _parse_dense(parser)


def _parse_dense(parser: AttrParser) -> bytes:
    parser.parse_keyword("dense")
    with parser.in_angle_brackets():
        start = parser.pos
        digits = parse_text(parser)
    try:
        if digits.startswith("0x") and len(digits) > 2:
            return bytes.fromhex(digits[2:])
    except ValueError:
        pass
    parser.raise_error('expected bytes in hexadecimal, such as "0x01ff"', start)


def _qualifiers(storage: Storage) -> str:
    space = f"{storage.space} " * (storage.space is not AddressSpace.GLOBAL)
    return "private " * storage.private + "mut " * storage.mutable + space


def _print_storage(printer: Printer, storage: Storage) -> None:
    def print_relocation(relocation: Relocation) -> None:
        printer.print_string(f"{relocation.offset} = ")
        printer.print_symbol_name(relocation.symbol)
        printer.print_string(f" + {relocation.addend}" if relocation.addend else "")

    printer.print_attribute(storage.type)
    printer.print_string("" if storage.align is None else f" align {storage.align}")
    if storage.initial is not None:
        printer.print_string(f' = dense<"0x{storage.initial.hex()}">' if storage.initial else " = zero")
    if storage.patches:
        patches = (f'{offset} = dense<"0x{data.hex()}">' for offset, data in storage.patches)
        printer.print_string(f" except [{', '.join(patches)}]")
    if storage.relocations:
        printer.print_string(" relocations ")
        with printer.in_square_brackets():
            printer.print_list(storage.relocations, print_relocation)
    if storage.uninit:
        printer.print_string(f" uninit [{', '.join(f'{start} to {end}' for start, end in storage.uninit)}]")


def _expect_separate(extents: list[tuple[int, int]], size: int) -> None:
    for (start, end), (following, _) in pairwise([*sorted(extents), (size, 0)]):
        if not start < end <= min(following, size):
            raise VerifyException(f"expected separate ranges within {size} bytes, got {start} to {end}")


class StorageAttr(Value[Storage]):
    """The body of a `mir.static`, in generic form.

    #mir.storage<mut ui32 = dense<"0x2a000000">>
    """

    name = "mir.storage"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Storage:
        with parser.in_angle_brackets():
            return _parse_storage(parser, _parse_qualifiers(parser))

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string(_qualifiers(self.data))
            _print_storage(printer, self.data)


@irdl_op_definition
class StaticOp(ItemOp):
    """Memory that lives as long as the module: its bytes (little-endian), or `zero`, and the pointers among them.

    `zero except [8 = dense<"0x01">]` gives only the bytes that are not zeros, by their offsets.
    It is in global memory, unless it is `constant` or `shared`. Each block has its own copy of a `shared` static,
    which starts uninitialised. Writing one that is not `mut` is UB. The host may set one that is not `private`.
    The attribute `vtable_for` lists the `!mir.dyn` types whose vtable it is. If one static has it, all vtables must.
    A `relocatable` shared static may be placed in dynamic shared memory, which its launcher then supplies.

    mir.static private @TABLE : !mir.array<!mir.ref<ui32>, 1> = zero relocations [0 = @COUNT]
    """

    name = "mir.static"
    KEYS: ClassVar[Keys] = {"source_name": StringAttr, "vtable_for": ListOf(DynType), "relocatable": UnitAttr}
    storage = prop_def(StorageAttr)

    @classmethod
    def define(cls, name: str, storage: Storage) -> Self:
        return cls.create(properties={"sym_name": StringAttr(name), "storage": StorageAttr(storage)})

    def alignment(self, layouts: Layouts) -> int:
        return max(self.storage.data.align or 1, layouts.of(self.storage.data.type).align)

    def verify_(self) -> None:
        verify_attributes(self, self.KEYS)
        storage = self.storage.data
        check_alignment(1 if storage.align is None else storage.align)
        if storage.space is AddressSpace.SHARED and (storage.initial is not None or not storage.mutable):
            raise VerifyException("expected a shared static to be `mut` and to have no initial value")
        if storage.initial is None and (storage.relocations or storage.uninit):
            raise VerifyException("expected an initial value beside relocations or uninitialised ranges")

    def verify_in(self, scope: Scope) -> None:
        storage = self.storage.data
        layouts = scope.analysis(Layouts)
        layouts.check_values([storage.type])
        size = layouts.of(storage.type).size
        if storage.initial and len(storage.initial) != size:
            raise VerifyException(f"expected {size} bytes, got {len(storage.initial)}")
        extents = [(r.offset, r.offset + POINTER_SIZE) for r in storage.relocations] + list(storage.uninit)
        _expect_separate(extents, size)
        _expect_separate([(offset, offset + len(data)) for offset, data in storage.patches], size)
        for relocation in storage.relocations:
            target = _addressable(scope, relocation.symbol)
            if isinstance(target, StaticOp) and target.storage.data.space is AddressSpace.SHARED:
                raise VerifyException(
                    f"expected an address that all blocks share, got the shared @{target.symbol}"
                )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        qualifiers = _parse_qualifiers(parser)
        name = parser.parse_symbol_name().data
        parser.parse_punctuation(":")
        op = cls.define(name, _parse_storage(parser, qualifiers))
        op.parse_trailing_attributes(parser)
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" " + _qualifiers(self.storage.data))
        printer.print_symbol_name(self.symbol)
        printer.print_string(" : ")
        _print_storage(printer, self.storage.data)
        printer.print_op_attributes(self.attributes, print_keyword=True)


def _addressable(scope: Scope, name: str) -> StaticOp | FuncOp:
    target = scope.symbols.get(name)
    if isinstance(target, FuncOp) and not target.is_kernel:
        return target
    return scope.lookup(name, StaticOp, "a static, or a function that is not a kernel")


def _of_address(op: AddressOfOp) -> Effects:
    """Speculatable. If it may be in shared memory, uniform in a block."""
    type_ = op.result.type
    may_be_shared = isinstance(type_, PointerType) and type_.space in (
        AddressSpace.GENERIC,
        AddressSpace.SHARED,
    )
    return PER_BLOCK if may_be_shared else PURE


@irdl_op_definition
class AddressOfOp(MirOp):
    """The address of a static, as any thin pointer, or of a function. It carries the static's one root tag.

    %table = mir.address_of @TABLE : !mir.ptr<!mir.array<ui32, 4>>
    """

    name = "mir.address_of"
    target = prop_def(SymbolRefAttr)
    result = result_def(kind("a pointer", lambda type_: isinstance(type_, PointerType | FnType)))
    traits = traits_def(Declares(_of_address))
    assembly_format = "$target attr-dict `:` type($result)"

    @property
    def symbol(self) -> str:
        return flat_symbol(self.target)

    def verify_in(self, scope: Scope) -> None:
        super().verify_in(scope)
        target, type_ = _addressable(scope, self.symbol), self.result.type
        expect_thin(scope.analysis(Layouts), type_)
        if isinstance(type_, PointerType):
            home = target.storage.data.space if isinstance(target, StaticOp) else AddressSpace.GENERIC
            if type_.space not in (AddressSpace.GENERIC, home):
                raise VerifyException(f"expected a pointer to {home} memory, got {type_}")
        elif isinstance(target, FuncOp):
            expect_type("a result", target.pointer_type, type_)
        else:
            raise VerifyException(f"expected a data pointer to the static @{self.symbol}, got {type_}")


OPS = [StaticOp, AddressOfOp]
