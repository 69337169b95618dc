"""Types. Two are equal when they are spelt alike."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

PointerKind = Literal["&", "&mut", "*const", "*mut"]
POINTER_KINDS: tuple[PointerKind, ...] = ("&", "&mut", "*const", "*mut")


class Type:
    def __init__(self, spelling: str, parts: Sequence[Type] = (), units: int = 1) -> None:
        self.spelling = spelling
        self.parts = tuple(parts)
        """What one projection reaches: fields, elements, or the fields of all variants."""
        self.units = units
        """Its size for the alias model, in which a scalar, a pointer and a whole enum each count as one."""
        self.held: dict[Type, None] = {self: None, **{inner: None for part in parts for inner in part.held}}
        """Itself and its parts at any depth, in a fixed order."""
        self.holds_pointers = any(isinstance(inner, Pointer) for inner in self.held)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self.spelling == other.spelling

    def __hash__(self) -> int:
        return hash(self.spelling)

    def __repr__(self) -> str:
        return self.spelling


class Scalar(Type):
    def __init__(self, spelling: str, bits: int) -> None:
        self.bits = bits
        super().__init__(spelling)


class Integer(Scalar):
    def __init__(self, spelling: str, bits: int) -> None:
        super().__init__(spelling, bits)
        self.signed = spelling[0] == "i"
        self.min = -(1 << bits - 1) if self.signed else 0
        self.max = self.min + (1 << bits) - 1

    def wrap(self, value: int) -> int:
        return (value - self.min) % (1 << self.bits) + self.min


class Float(Scalar):
    pass


class Pointer(Type):
    def __init__(self, kind: PointerKind, pointee: Type) -> None:
        self.kind: PointerKind = kind
        self.pointee = pointee
        self.is_reference = kind[0] == "&"
        self.mutable = kind.endswith("mut")
        prefix = {"&": "&'static", "&mut": "&'static mut"}.get(kind, kind)
        super().__init__(f"{prefix} {pointee}")


class Product(Type):
    """A value of it holds all its parts."""

    def __init__(self, spelling: str, parts: Sequence[Type]) -> None:
        super().__init__(spelling, parts, sum(part.units for part in parts))


class Tuple(Product):
    def __init__(self, fields: Sequence[Type]) -> None:
        super().__init__(f"({', '.join(map(str, fields))}{',' * (len(fields) == 1)})", fields)


class Array(Product):
    def __init__(self, element: Type, length: int) -> None:
        self.element = element
        super().__init__(f"[{element}; {length}]", [element] * length)


class Struct(Product):
    def __init__(self, name: str, fields: Sequence[Type], representation: str = "") -> None:
        self.representation = representation
        super().__init__(name, fields)


class Variant(NamedTuple):
    fields: tuple[Type, ...]
    discriminant: int


class Enum(Type):
    def __init__(self, name: str, variants: Sequence[Variant], tag: Integer | None = None) -> None:
        self.variants = tuple(variants)
        self.tag = tag
        """From `#[repr]`. Without one, rustc chooses the tag's width, or a niche."""
        self.name = name
        parts = [field for variant in variants for field in variant.fields]
        # rustc crashes on a projection to a variant's field whose declaration says `'static`.
        super().__init__(name + "<'static>" * any("'static" in part.spelling for part in parts), parts)

    def variant_of(self, index: int) -> Variant:
        return self.variants[index]


INTEGERS = tuple(
    Integer(f"{sign}{name}", int(name) if name != "size" else 64)
    for name in ("8", "16", "32", "64", "128", "size")
    for sign in "iu"
)
FLOATS = (Float("f32", 32), Float("f64", 64))
BOOL, CHAR = Scalar("bool", 8), Scalar("char", 32)
SCALARS: dict[str, Scalar] = {scalar.spelling: scalar for scalar in (*INTEGERS, *FLOATS, BOOL, CHAR)}
U8, ISIZE, USIZE = INTEGERS[1], INTEGERS[-2], INTEGERS[-1]
UNIT = Tuple(())


def named_types(types: Iterable[Type]) -> list[Struct | Enum]:
    """The structs and enums that `types` need, each after those that it names."""
    found: dict[Type, None] = {}

    def visit(type_: Type) -> None:
        if type_ not in found:
            for inner in (type_.pointee,) if isinstance(type_, Pointer) else type_.parts:
                visit(inner)
            found[type_] = None

    for type_ in types:
        visit(type_)
    return [type_ for type_ in found if isinstance(type_, Struct | Enum)]
