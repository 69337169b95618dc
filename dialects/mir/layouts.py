"""Sizes, alignments and offsets: read from the definitions, checked, and defaulted where they are left out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import VerifyException

from ..scope import Scope, symbol_name
from .shapes import Field, FieldsAttr, Shape, Tag, Variant, VariantsAttr
from .types import (
    I32,
    U8,
    U32,
    USIZE,
    VTABLE,
    AdtType,
    ArrayType,
    DisjointSliceType,
    DynType,
    FnType,
    NeverType,
    PointerType,
    PtrType,
    SliceType,
    StrType,
    TupleType,
    bit_width,
    is_integer,
    is_scalar,
    value_range,
)

POINTER_SIZE = 8
MAX_SIZE = (1 << 61) - 1
"""rustc's limit on the size of a value."""
MAX_ALIGN = 1 << 29
MAX_DEPTH = 128
"""How deep types may hold each other by value."""


@dataclass(frozen=True)
class Layout:
    size: int
    """For an unsized type, the size with an empty tail."""
    align: int
    variants: tuple[Variant, ...] = ()
    """One for a struct, union, tuple or `DisjointSlice`; none for a type without fields."""
    tag: Tag | None = None
    shape: Shape | None = None
    """The definition of a nominal type, for its marks and valid range."""
    is_enum: bool = False
    is_union: bool = False
    metadata: Attribute | None = None
    """What a pointer to an unsized type carries: `USIZE` or `VTABLE`."""
    inhabited: bool = True
    has_cell: bool = False
    """Whether some bytes may change behind a shared reference."""
    pinned: bool = False
    depth: int = 0

    @property
    def fields(self) -> tuple[Field, ...]:
        """The fields of a type that is not an enum."""
        return self.variants[0].fields if self.variants else ()


def round_up(size: int, align: int) -> int:
    return -(-size // align) * align


def check_alignment(align: int) -> None:
    if not 0 < align <= MAX_ALIGN or align & (align - 1):
        raise VerifyException(f"expected an alignment that is a power of two up to 2^29, got {align}")


class Layouts:
    """The layout of each type of one module. An ill-formed type raises `VerifyException`."""

    def __init__(self, module: Operation | None = None) -> None:
        self._definitions: dict[str, tuple[Shape, str]] = {}
        self._layouts: dict[Attribute, Layout] = {}
        self._well_formed: set[Attribute] = set()
        self._open: set[Attribute] = set()
        for op in Scope(module).symbols.values() if module else ():
            self.define(op)

    def define(self, op: Operation) -> None:
        """Learn of `op`, if it is a definition."""
        shape, name = op.properties.get("shape"), symbol_name(op)
        if isinstance(shape, FieldsAttr | VariantsAttr) and name is not None:
            self._definitions[name] = (shape.data, op.name)

    def of(self, type_: Attribute) -> Layout:
        layout = self._layouts.get(type_)
        if layout is None:
            if type_ in self._open:
                raise VerifyException(f"{type_} contains itself, so it has no size")
            self._check_depth(len(self._open))
            self._open.add(type_)
            try:
                layout = self._compute(type_)
            finally:
                self._open.discard(type_)
            self._check_depth(layout.depth)
            if layout.size > MAX_SIZE:
                raise VerifyException(f"expected a type smaller than 2^61 bytes, got {type_}")
            self._layouts[type_] = layout
        return layout

    def sized(self, type_: Attribute) -> Layout:
        layout = self.of(type_)
        if layout.metadata is not None:
            raise VerifyException(f"expected a sized type, got {type_}")
        return layout

    def metadata(self, pointee: Attribute) -> Attribute | None:
        """What a pointer to `pointee` carries beside its address. It looks only at tails, so types may recurse."""
        for _ in range(MAX_DEPTH + 1):
            if not isinstance(pointee, AdtType):
                break
            shape, kind = self._definition(pointee)
            if kind != "mir.struct" or not shape.variants[0].fields:
                return None
            pointee = shape.variants[0].fields[-1].type
        if isinstance(pointee, SliceType | StrType):
            return USIZE
        return VTABLE if isinstance(pointee, DynType) else None

    def is_wide(self, type_: Attribute) -> bool:
        return isinstance(type_, PointerType) and self.metadata(type_.pointee) is not None

    def field(self, type_: Attribute, index: int, variant: int | None = None) -> Field:
        """A field of a struct, union, tuple or enum variant, or an element of an array."""
        if isinstance(type_, ArrayType) and variant is None and 0 <= index < type_.length:
            return Field(type_.element, index * self.of(type_.element).size)
        fields = (
            () if isinstance(type_, ArrayType) and variant is None else self.variant(type_, variant).fields
        )
        if not 0 <= index < len(fields):
            raise VerifyException(f"expected a field of {type_}, got index {index}")
        return fields[index]

    def variant(self, type_: Attribute, variant: int | None) -> Variant:
        """A variant of an enum or, for None, the fields of any other type that has them."""
        layout = self.of(type_)
        if variant is None:
            if layout.is_enum:
                raise VerifyException(f"expected a variant of the enum {type_}, got none")
            if not layout.variants:
                raise VerifyException(f"expected a type with fields, got {type_}")
        elif not (layout.is_enum and 0 <= variant < len(layout.variants)):
            raise VerifyException(f"expected a variant of {type_}, got index {variant}")
        return layout.variants[variant or 0]

    def check(self, type_: Attribute) -> None:
        """Check `type_` and, unlike `of`, what its pointers point to."""
        pending = [type_]
        while pending:
            current = pending.pop()
            if current in self._well_formed:
                continue
            self.of(current)
            if isinstance(current, PointerType):
                pending.append(current.pointee)
            elif isinstance(current, ArrayType | SliceType | DisjointSliceType):
                self.sized(current.element)
                pending.append(current.element)
            elif isinstance(current, TupleType):
                pending.extend(current.types)
            elif isinstance(current, FnType):
                if len(current.outputs) > 1:
                    raise VerifyException(f"expected at most one result, got {len(current.outputs)}")
                for part in current.inputs + current.outputs:
                    self.sized(part)
                    pending.append(part)
            self._well_formed.add(current)

    def check_values(self, types: Iterable[Attribute]) -> None:
        """Check that values may have these types."""
        for type_ in types:
            self.check(type_)
            self.sized(type_)

    def _check_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise VerifyException(f"expected types nested at most {MAX_DEPTH} deep, got more")

    def _definition(self, type_: AdtType) -> tuple[Shape, str]:
        if type_.data not in self._definitions:
            raise VerifyException(f"expected a struct, enum or union named @{type_.data}, got none")
        return self._definitions[type_.data]

    def _compute(self, type_: Attribute) -> Layout:
        if is_scalar(type_):
            size = max(bit_width(type_) // 8, 1)
            return Layout(size, size)
        match type_:
            case PointerType() | FnType():
                return Layout(POINTER_SIZE * (1 + self.is_wide(type_)), POINTER_SIZE)
            case NeverType():
                return Layout(0, 1, inhabited=False)
            case DynType():
                return Layout(0, 1, metadata=VTABLE, has_cell=True, pinned=True)
            case StrType():
                return self.of(SliceType(U8))
            case SliceType():
                return replace(self._repeat(type_.element, 0), metadata=USIZE)
            case ArrayType():
                return self._repeat(type_.element, type_.length)
            case TupleType():
                return self._tuple(type_.types, type_.offsets)
            case DisjointSliceType():
                return self._tuple((PtrType(type_.element, True), USIZE, U32)[: 2 + type_.has_rows], None)
            case AdtType():
                return self._nominal(*self._definition(type_))
            case _:
                raise VerifyException(f"expected a type of the mir dialect, got {type_}")

    def _repeat(self, element_type: Attribute, length: int) -> Layout:
        element = self.sized(element_type)
        return Layout(
            element.size * length,
            element.align,
            inhabited=element.inhabited or not length,
            has_cell=element.has_cell,
            pinned=element.pinned,
            depth=element.depth + 1,
        )

    def _tuple(self, types: Sequence[Attribute], offsets: Sequence[int] | None) -> Layout:
        layouts = [self.sized(type_) for type_ in types]
        shape = Shape((Variant(tuple(map(Field, types, offsets or [0] * len(types)))),))
        if offsets:
            align = max(layout.align for layout in layouts)
            end = max(offset + layout.size for offset, layout in zip(offsets, layouts, strict=True))
            shape = shape._replace(size=round_up(end, align), align=align)
        return replace(self._nominal(shape, "mir.struct"), shape=None)

    def _nominal(self, written: Shape, kind: str) -> Layout:
        is_enum, is_union = kind == "mir.enum", kind == "mir.union"
        for align in (written.align, written.packed):
            check_alignment(1 if align is None else align)
        shape = self._with_default_layout(written, is_enum, is_union) if written.size is None else written
        if shape.size is None or shape.align is None:
            raise VerifyException("expected an alignment beside the size, got none")
        if shape.size % shape.align:
            raise VerifyException(f"expected a size that is a multiple of the alignment, got {shape.size}")
        fields = [field for variant in shape.variants for field in variant.fields]
        tail = fields[-1] if fields and kind == "mir.struct" else None
        layouts = [self.of(field.type) if field is tail else self.sized(field.type) for field in fields]
        variants = tuple(
            variant._replace(inhabited=is_union or all(self.of(f.type).inhabited for f in variant.fields))
            if variant.inhabited
            else variant
            for variant in shape.variants
        )
        for variant in variants:
            # rustc gives no room to a variant that cannot exist.
            if variant.inhabited or not is_enum:
                self._check_placement(shape, variant, may_overlap=is_union)
        self._check_tags(shape, is_enum)
        return Layout(
            shape.size,
            shape.align,
            variants,
            shape.tag,
            shape,
            is_enum,
            is_union,
            metadata=layouts[-1].metadata if tail else None,
            inhabited=any(variant.inhabited for variant in variants),
            has_cell=shape.unsafe_cell or any(layout.has_cell for layout in layouts),
            pinned=shape.pinned or (written.size is None and any(layout.pinned for layout in layouts)),
            depth=1 + max((layout.depth for layout in layouts), default=0),
        )

    def _with_default_layout(self, shape: Shape, is_enum: bool, is_union: bool) -> Shape:
        """C's layout. An enum's is that of `#[repr(i32)]`: the tag, then the variant's fields in order."""
        tag = (shape.tag or Tag(I32, 0)) if is_enum else shape.tag
        start = tag.offset + self.sized(tag.type).size if tag else 0
        size, align = start, max(shape.align or 1, self.of(tag.type).align if tag else 1)
        variants: list[Variant] = []
        for variant in shape.variants:
            end = start
            fields: list[Field] = []
            for field in variant.fields:
                layout = self.of(field.type)
                field_align = min(layout.align, shape.packed or MAX_ALIGN)
                fields.append(field._replace(offset=0 if is_union else round_up(end, field_align)))
                end = fields[-1].offset + layout.size
                size, align = max(size, end), max(align, field_align)
            variants.append(variant._replace(fields=tuple(fields)))
        return shape._replace(variants=tuple(variants), size=round_up(size, align), align=align, tag=tag)

    def _check_placement(self, shape: Shape, variant: Variant, may_overlap: bool) -> None:
        assert shape.size is not None and shape.align is not None
        placed = list(variant.fields)
        if shape.tag and variant.tag is not None:
            placed.append(Field(*shape.tag))
        extents: list[tuple[int, int]] = []
        for index, field in enumerate(placed):
            layout = self.of(field.type)
            align = min(layout.align, shape.packed or MAX_ALIGN)
            # A niche may lie in a packed field, so a tag may be anywhere.
            if index < len(variant.fields) and (field.offset % align or align > shape.align):
                raise VerifyException(f"expected the field at offset {field.offset} to be aligned to {align}")
            if field.offset + layout.size > shape.size:
                raise VerifyException(
                    f"expected the field at offset {field.offset} to end by byte {shape.size}"
                )
            if layout.size:
                extents.append((field.offset, field.offset + layout.size))
        for (_, end), (start, _) in pairwise(sorted(extents)):
            if start < end and not may_overlap:
                raise VerifyException(f"expected fields that do not overlap, got two at offset {start}")

    def _check_tags(self, shape: Shape, is_enum: bool) -> None:
        if shape.tag and not (is_enum and is_integer(shape.tag.type)):
            raise VerifyException(
                f"expected a tag only on an enum, and of integer type, got {shape.tag.type}"
            )
        if shape.tag and shape.tag.offset + self.of(shape.tag.type).size > (shape.size or 0):
            raise VerifyException(f"expected the tag to end by byte {shape.size}")
        variants = [variant for variant in shape.variants if variant.inhabited]
        tags = [variant.tag for variant in variants]
        for tag in tags:
            if tag is not None and not (shape.tag and tag in value_range(shape.tag.type)):
                raise VerifyException(f"expected a value that the tag can hold, got {tag}")
        if len(set(tags)) < len(tags):
            raise VerifyException("expected variants that the tag tells apart, got two alike")
        if len({variant.discriminant for variant in shape.variants}) < len(shape.variants):
            raise VerifyException("expected distinct discriminants, got two alike")
