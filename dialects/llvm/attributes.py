"""The dialect's attributes, and the keywords that upstream stores as integers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple, cast

from xdsl.dialects.builtin import DenseArrayBase, IntegerAttr, IntegerType, i32, i64
from xdsl.ir import Attribute, Data
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.utils.exceptions import VerifyException


@lru_cache(maxsize=1024)
def integer_attr(value: int, bits: int = 64) -> IntegerAttr:
    return IntegerAttr(value, {32: i32, 64: i64}.get(bits) or IntegerType(bits))


def integer_of(attribute: Attribute | None, default: int = 0) -> int:
    if attribute is None:
        return default
    if type(attribute) is not IntegerAttr:
        raise VerifyException(f"expected an integer, got {attribute}")
    return attribute.value.data


@lru_cache(maxsize=1024)
def array_attr(values: tuple[int, ...], bits: int = 32) -> DenseArrayBase:
    return DenseArrayBase.from_list(i32 if bits == 32 else i64, values)


def integers_of(attribute: Attribute | None) -> tuple[int, ...]:
    if attribute is None:
        return ()
    array = cast(DenseArrayBase[IntegerType], attribute)
    if type(attribute) is not DenseArrayBase or type(array.elt_type) is not IntegerType:
        raise VerifyException(f"expected an array of integers, got {attribute}")
    if array.elt_type is i32:
        return _words_in(array.data.data)
    return array.get_values()


@lru_cache(maxsize=1024)
def _words_in(data: bytes) -> tuple[int, ...]:
    return i32.unpack(data, len(data) // 4)


class Keywords:
    """An enumeration that is a keyword in custom syntax and an `i64` in the generic form."""

    def __init__(self, what: str, words: str) -> None:
        self.what = what
        self.words = {code: word for code, word in enumerate(words.split()) if word != "-"}
        self.codes = {word: code for code, word in self.words.items()}

    def encode(self, word: str) -> IntegerAttr:
        return integer_attr(self.codes[word])

    def decode(self, attribute: Attribute | None) -> str:
        code = integer_of(attribute)
        if code not in self.words:
            raise VerifyException(f"expected the code of {self.what}, got {code}")
        return self.words[code]


ORDERINGS = Keywords("an ordering", "not_atomic unordered monotonic - acquire release acq_rel seq_cst")
INTEGER_PREDICATES = Keywords("a predicate", "eq ne slt sle sgt sge ult ule ugt uge")
FLOAT_PREDICATES = Keywords(
    "a predicate", "_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true"
)
ATOMIC_OPERATIONS = Keywords(
    "an atomic operation",
    "xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin "
    "uinc_wrap udec_wrap usub_cond usub_sat fmaximum fminimum",
)
UNNAMED_ADDRESS = Keywords("an unnamed_addr", "none local_unnamed_addr unnamed_addr")
VISIBILITIES = Keywords("a visibility", "default hidden protected")


def parse_word(parser: AttrParser, choices: Sequence[str]) -> str:
    word = parser.parse_optional_keyword_in(choices)
    if word is None:
        parser.raise_error(f"expected one of {', '.join(choices)}")
    return word


class _KeywordAttr(Data[str]):
    CHOICES: ClassVar[tuple[str, ...]]

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        with parser.in_angle_brackets():
            return parse_word(parser, cls.CHOICES)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")


@irdl_attr_definition
class LinkageAttr(_KeywordAttr):
    """Who else can see or replace a symbol: `#llvm.linkage<internal>`."""

    name = "llvm.linkage"
    CHOICES = ("private", "internal", "linkonce", "linkonce_odr", "weak", "weak_odr", "external")


@irdl_attr_definition
class CallingConventionAttr(_KeywordAttr):
    """`#llvm.cconv<ccc>`. `ptx_kernelcc` is another way to mark a kernel."""

    name = "llvm.cconv"
    CHOICES = ("ccc", "fastcc", "ptx_kernelcc", "ptx_devicecc")


@irdl_attr_definition
class TailCallKindAttr(_KeywordAttr):
    """`#llvm.tailcallkind<none>`: a hint, which LLVM works out again."""

    name = "llvm.tailcallkind"
    CHOICES = ("none", "tail", "notail")


@irdl_attr_definition
class FastMathAttr(Data[tuple[str, ...]]):
    """Liberties that a float operation may take: `#llvm.fastmath<nnan, contract>`."""

    name = "llvm.fastmath"
    FLAGS: ClassVar = ("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "fast")

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[str, ...]:
        words = parser.parse_comma_separated_list(
            parser.Delimiter.ANGLE, lambda: parse_word(parser, ("none", *cls.FLAGS))
        )
        return tuple(flag for flag in cls.FLAGS if flag in words)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{', '.join(self.data) or 'none'}>")


MEMORY_KINDS = {
    "argMem": "argmem",
    "inaccessibleMem": "inaccessiblemem",
    "errnoMem": "errnomem",
    "targetMem0": "target_mem0",
    "targetMem1": "target_mem1",
}
"""As upstream and LLVM spell them. `other` stands for all that are not named."""


@irdl_attr_definition
class MemoryEffectsAttr(Data[tuple[tuple[str, str], ...]]):
    """What a function promises to leave alone: `#llvm.memory_effects<other = none, argMem = read>`.

    It is passed on only where LLVM itself said it, since LLVM infers the same for every function that it can see.
    """

    name = "llvm.memory_effects"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[tuple[str, str], ...]:
        def entry() -> tuple[str, str]:
            memory = parse_word(parser, ("other", *MEMORY_KINDS))
            parser.parse_punctuation("=")
            return memory, parse_word(parser, ("none", "read", "write", "readwrite"))

        return tuple(parser.parse_comma_separated_list(parser.Delimiter.ANGLE, entry))

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{', '.join(map(' = '.join, self.data))}>")


class Unroll(NamedTuple):
    """How to unroll a loop. With nothing set, LLVM is asked to unroll as it sees fit."""

    disable: bool = False
    times: int | None = None
    full: bool = False


@irdl_attr_definition
class LoopUnrollAttr(Data[Unroll]):
    """`#llvm.loop_unroll<count = 4 : i32>`, `<full = true>` or `<disable = true>`."""

    name = "llvm.loop_unroll"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Unroll:
        def entry() -> tuple[str, int]:
            key = parse_word(parser, ("disable", "count", "full"))
            parser.parse_punctuation("=")
            value = parser.parse_integer(allow_negative=False)
            if value >= 1 << 31:
                parser.raise_error(f"expected a count below 2^31, got {value}")
            if parser.parse_optional_punctuation(":"):
                parser.parse_type()
            return key, value

        entries = dict(parser.parse_comma_separated_list(parser.Delimiter.ANGLE, entry))
        return Unroll(bool(entries.get("disable")), entries.get("count"), bool(entries.get("full")))

    def print_parameter(self, printer: Printer) -> None:
        disable, times, full = self.data
        entries = [f"count = {times} : i32"] * (times is not None) + ["full = true"] * full
        if disable or not entries:
            entries.insert(0, f"disable = {str(disable).lower()}")
        printer.print_string(f"<{', '.join(entries)}>")


@irdl_attr_definition
class LoopAnnotationAttr(Data[Unroll]):
    """On a loop's back edge: `#llvm.loop_annotation<unroll = <count = 4 : i32>>`."""

    name = "llvm.loop_annotation"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> Unroll:
        with parser.in_angle_brackets():
            parser.parse_keyword("unroll")
            parser.parse_punctuation("=")
            unroll = parser.parse_optional_attribute()
            if unroll is None:
                return LoopUnrollAttr.parse_parameter(parser)
            if not isinstance(unroll, LoopUnrollAttr):
                parser.raise_error(f"expected #llvm.loop_unroll, got {unroll}")
            return unroll.data

    def print_parameter(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string("unroll = ")
            LoopUnrollAttr(self.data).print_parameter(printer)


@irdl_attr_definition
class ConstantRangeAttr(Data[tuple[int, int, int]]):
    """A width, and the half-open range that a value lies in: `#llvm.constant_range<i32, 0, 1024>`."""

    name = "llvm.constant_range"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[int, int, int]:
        with parser.in_angle_brackets():
            if not isinstance(type_ := parser.parse_type(), IntegerType):
                parser.raise_error(f"expected an integer type, got {type_}")
            bits = type_.bitwidth
            parser.parse_punctuation(",")
            low = parser.parse_integer(allow_boolean=False)
            parser.parse_punctuation(",")
            high = parser.parse_integer(allow_boolean=False)
            if (low - high) % (1 << bits) == 0 or max(abs(low), abs(high)) >= 1 << bits:
                parser.raise_error(f"expected two different i{bits} bounds, got {low} and {high}")
            return bits, low, high

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string("<i{}, {}, {}>".format(*self.data))
