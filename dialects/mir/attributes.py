"""The attributes of the `mir` dialect, other than types and definitions."""

from __future__ import annotations

from enum import StrEnum
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from xdsl.ir import Attribute, Data, SpacedOpaqueSyntaxAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from .syntax import Value, parse_choice, parse_count, parse_optional_text, parse_signed, parse_text


class InlineIntent(StrEnum):
    HINT = "hint"
    ALWAYS = "always"
    NEVER = "never"


class InlineIntentAttr(Value[InlineIntent]):
    """What the source asked for: `#[inline]`, `#[inline(always)]` or `#[inline(never)]`.

    #mir.inline_intent<always>
    """

    name = "mir.inline_intent"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> InlineIntent:
        with parser.in_angle_brackets():
            return parse_choice(parser, InlineIntent)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")


_Fields = TypeVar("_Fields", bound=tuple[Any, ...])


class _Record(Value[_Fields], Generic[_Fields]):
    """`<flag, count = 1, counts = [1, 2], texts = ["a"]>`: the fields of a named tuple that are not defaults."""

    record: ClassVar[Any]
    lists: ClassVar[dict[str, int | None]] = {}
    """For each field that is a list: how many counts it holds, or None for any number of strings."""

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> _Fields:
        start = parser.pos
        fields: dict[str, object] = {}

        def parse_field() -> None:
            position = parser.pos
            key = parser.parse_identifier()
            if key not in cls.record._fields or key in fields:
                parser.raise_error(
                    f"expected one each of {', '.join(cls.record._fields)}, got {key}", position
                )
            if cls.record._field_defaults.get(key) is False:
                fields[key] = True
                return
            parser.parse_punctuation("=")
            if key not in cls.lists:
                fields[key] = parse_count(parser)
                return
            length = cls.lists[key]
            items = parser.parse_comma_separated_list(
                parser.Delimiter.SQUARE, lambda: parse_count(parser) if length else parse_text(parser)
            )
            if length and len(items) != length:
                parser.raise_error(f"expected {length} numbers, got {len(items)}", position)
            fields[key] = tuple(items)

        parser.parse_comma_separated_list(parser.Delimiter.ANGLE, parse_field)
        for key in cls.record._fields:
            if key not in fields and key not in cls.record._field_defaults:
                parser.raise_error(f"expected {key}", start)
        return cls.record(**fields)

    def print_parameter(self, printer: Printer) -> None:
        def print_field(field: tuple[str, Any]) -> None:
            key, value = field
            if value is True:
                printer.print_string(key)
            elif key in self.lists:
                printer.print_string(f"{key} = ")
                with printer.in_square_brackets():
                    printer.print_list(value, lambda item: _print_param(printer, item))
            else:
                printer.print_string(f"{key} = {value}")

        defaults = self.record._field_defaults
        fields = zip(self.record._fields, self.data, strict=True)
        with printer.in_angle_brackets():
            printer.print_list(
                [f for f in fields if f[0] not in defaults or f[1] != defaults[f[0]]], print_field
            )


class ReferenceFacts(NamedTuple):
    argument: int
    nonnull: bool = False
    align: int | None = None
    dereferenceable: int | None = None
    noalias: bool = False
    readonly: bool = False


class ReferenceParamValidity(_Record[ReferenceFacts]):
    """What rustc promises of one source argument of a kernel that is a reference.

    #mir.reference_param_validity<argument = 1, nonnull, align = 4, dereferenceable = 4, noalias, readonly>
    """

    name = "mir.reference_param_validity"
    record = ReferenceFacts


class Contract(NamedTuple):
    max_threads: int | None = None
    min_blocks: int | None = None
    block: tuple[int, int, int] | None = None
    dimensions: int | None = None
    u32_coordinates: bool = False
    cluster: tuple[int, int, int] | None = None
    cooperative: bool = False
    dynamic_shared: tuple[int, int] | None = None
    dynamic_shared_align: int | None = None
    min_compute_capability: int | None = None
    requires: tuple[str, ...] = ()


class LaunchContractAttr(_Record[Contract]):
    """What a kernel assumes of every launch. The runtime refuses any other.

    #mir.launch_contract<max_threads = 256, block = [256, 1, 1], dimensions = 1, requires = ["x.len() >= n"]>
    """

    name = "mir.launch_contract"
    record = Contract
    lists: ClassVar[dict[str, int | None]] = {"block": 3, "cluster": 3, "dynamic_shared": 2, "requires": None}


Param = bool | int | str | Attribute


def _print_param(printer: Printer, param: Param) -> None:
    if isinstance(param, Attribute):
        printer.print_attribute(param)
    elif isinstance(param, str):
        printer.print_string_literal(param)
    else:
        printer.print_string(str(param).lower())


class ParamsAttr(Value[tuple[Param, ...]]):
    """Constants that belong to an op: integers, booleans, strings and types.

    #mir.params<[4, true, "rn", f32]>
    """

    name = "mir.params"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[Param, ...]:
        with parser.in_angle_brackets():
            return cls.parse_list(parser) or ()

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            self.print_list(printer)

    @staticmethod
    def parse_list(parser: AttrParser) -> tuple[Param, ...] | None:
        def parse_param() -> Param:
            for attempt in (parser.parse_optional_boolean, parser.parse_optional_integer):
                if (number := attempt()) is not None:
                    return number
            text = parse_optional_text(parser)
            return parser.parse_type() if text is None else text

        params = parser.parse_optional_comma_separated_list(parser.Delimiter.SQUARE, parse_param)
        return None if params is None else tuple(params)

    def print_list(self, printer: Printer) -> None:
        with printer.in_square_brackets():
            printer.print_list(self.data, lambda param: _print_param(printer, param))

    @property
    def integers(self) -> tuple[int, ...] | None:
        """The params, if all are integers."""
        return cast("tuple[int, ...]", self.data) if all(type(p) is int for p in self.data) else None


@irdl_attr_definition
class NumberAttr(Data[int], SpacedOpaqueSyntaxAttribute):
    """An index, an alignment or a constant's bits, of any width.

    #mir<number 4>
    """

    name = "mir.number"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> int:
        return parse_signed(parser)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(str(self.data))


_Choice = TypeVar("_Choice", bound=StrEnum)


class _Keyword(Data[_Choice], SpacedOpaqueSyntaxAttribute, Generic[_Choice]):
    """One word of an enum. xDSL's `EnumAttribute` is slow to import."""

    choices: ClassVar[type[StrEnum]]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> _Choice:
        return cast(_Choice, parse_choice(parser, cls.choices))

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(self.data.value)


class Predicate(StrEnum):
    EQ = "eq"
    NE = "ne"
    LT = "lt"
    LE = "le"
    GT = "gt"
    GE = "ge"


@irdl_attr_definition
class PredicateAttr(_Keyword[Predicate]):
    """A comparison: `eq`, `ne`, `lt`, `le`, `gt` or `ge`.

    #mir<predicate lt>
    """

    name = "mir.predicate"
    choices = Predicate


class Ordering(StrEnum):
    RELAXED = "relaxed"
    ACQUIRE = "acquire"
    RELEASE = "release"
    ACQ_REL = "acq_rel"
    SEQ_CST = "seq_cst"


@irdl_attr_definition
class OrderingAttr(_Keyword[Ordering]):
    """A memory ordering: `relaxed`, `acquire`, `release`, `acq_rel` or `seq_cst`.

    #mir<ordering acquire>
    """

    name = "mir.ordering"
    choices = Ordering


class SyncScope(StrEnum):
    THREAD = "thread"
    BLOCK = "block"
    CLUSTER = "cluster"
    DEVICE = "device"
    SYSTEM = "system"


@irdl_attr_definition
class SyncScopeAttr(_Keyword[SyncScope]):
    """The threads that an atomic operation is atomic for: `thread`, `block`, `cluster`, `device` or `system`.

    #mir<scope device>
    """

    name = "mir.scope"
    choices = SyncScope


class Update(StrEnum):
    XCHG = "xchg"
    ADD = "add"
    SUB = "sub"
    AND = "and"
    NAND = "nand"
    OR = "or"
    XOR = "xor"
    MIN = "min"
    MAX = "max"


@irdl_attr_definition
class UpdateAttr(_Keyword[Update]):
    """What `mir.atomic_rmw` does: `xchg`, `add`, `sub`, `and`, `nand`, `or`, `xor`, `min` or `max`.

    #mir<update add>
    """

    name = "mir.update"
    choices = Update
