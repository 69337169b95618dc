"""Whether an array's dtype and shape describe elements of a Rust type.

Both sides are spelled as one letter a byte: a scalar's code, then dots for its other bytes. So
`(u32, u8)` is `I...B___`, and the two agree if every pair of letters does.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from ...signature import Field, Layout
from .arrays import Array
from .dtypes import NARROW_FLOATS
from .refusal import Refusal
from .type_table import TypeTable

_PADDING, _ANY, _FOREIGN = "_", "*", "!"
_EXTENSION = 2
"""`dtype.isbuiltin` for a type that another library has added to NumPy."""
UNSIGNED_FORMATS = {1: "B", 2: "H", 4: "I", 8: "Q"}
FLOAT_FORMATS = {2: "e", 4: "f", 8: "d"}
_TAGS = {1: "1", 2: "2", 4: "4", 8: "8"}
_ALSO_TAKES = {"?": "B", "w": "I", "1": "bB", "2": "hH", "4": "iI", "8": "qQ"}
_NARROW_LETTERS = {narrow.dtype_name: narrow.letter for narrow in NARROW_FLOATS.values()}
_AS_BITS = {"E": "H", "m": "B", "M": "B"}
"""A float that NumPy lacks may also be taken as its bits."""


def numpy_dtype(types: TypeTable, layout: Layout, *, opens_enums: bool = False) -> np.dtype[Any]:
    """The dtype with `layout`'s bytes. With `opens_enums`, an enum has fields, which overlap."""

    def dtype_of(part: int | None) -> np.dtype[Any]:
        return numpy_dtype(types, types[part], opens_enums=opens_enums)

    if layout.float_format:
        return NARROW_FLOATS[layout.float_format].dtype
    if layout.kind == "array":
        return np.dtype((dtype_of(layout.element), (layout.count,)))
    if (inner := types.wrapped_field(layout)) and types[inner.type].size == layout.size:
        return dtype_of(inner.type)
    if layout.kind in ("struct", "tuple"):
        fields = types.sized_fields(layout.fields)
        return _record([(field.name, dtype_of(field.type), field.offset) for field in fields], layout.size)
    if opens_enums and layout.kind == "enum" and layout.size and not _is_bare_tag(layout):
        return _enum_dtype(types, layout)
    if layout.kind in ("int", "uint") and layout.size == 16:
        return np.dtype(("u8", (2,)))
    if layout.kind == "bool":
        return np.dtype(np.bool_)
    if layout.size in UNSIGNED_FORMATS and (
        layout.kind in ("int", "uint", "float", "char", "ptr") or _is_tag(layout)
    ):
        signed = layout.kind == "int" or any(variant.discriminant < 0 for variant in layout.variants)
        return np.dtype(f"{'f' if layout.kind == 'float' else 'i' if signed else 'u'}{layout.size}")
    return np.dtype(f"V{layout.size}")


def _record(fields: Sequence[tuple[str, np.dtype[Any], int]], size: int) -> np.dtype[Any]:
    """Each field is a name, a dtype and an offset."""
    names, formats, offsets = ([field[part] for field in fields] for part in range(3))
    return np.dtype(cast("Any", {"names": names, "formats": formats, "offsets": offsets, "itemsize": size}))


def _is_bare_tag(layout: Layout) -> bool:
    return _is_tag(layout) and layout.size in UNSIGNED_FORMATS


def _enum_dtype(types: TypeTable, layout: Layout) -> np.dtype[Any]:
    """Its tag, and a record for each variant that has data."""
    parts: list[tuple[str, np.dtype[Any], int]] = []
    if layout.tag_size:
        name = "tag"
        while any(variant.name == name for variant in layout.variants):
            name += "_"
        tag = Layout("uint", "", layout.tag_size, layout.tag_size)
        parts.append((name, numpy_dtype(types, tag), layout.tag_offset))
    for variant in layout.variants:
        if fields := types.sized_fields(variant.fields):
            start = min(field.offset for field in fields)
            end = max(field.offset + types[field.type].size for field in fields)
            own = [
                (field.name, numpy_dtype(types, types[field.type], opens_enums=True), field.offset - start)
                for field in fields
            ]
            parts.append((variant.name, _record(own, end - start), start))
    return _record(parts, layout.size)


def tags_in(types: TypeTable, layout: Layout, path: Sequence[str]) -> dict[str, int | None]:
    """Of the enum that a path of a dtype's field names leads to, as that dtype reads them."""
    if layout.kind == "array":
        return tags_in(types, types[layout.element], path)
    if (inner := types.wrapped_field(layout)) and types[inner.type].size == layout.size:
        return tags_in(types, types[inner.type], path)
    if layout.kind == "enum" and not path:
        is_signed = numpy_dtype(types, layout).kind == "i"
        bits = 8 * layout.tag_size
        return {
            one.name: one.tag - (1 << bits) if is_signed and one.tag and one.tag >> (bits - 1) else one.tag
            for one in layout.variants
        }
    fields = layout.fields
    for variant in layout.variants:
        if variant.name == path[0]:
            fields, path = variant.fields, path[1:]
            break
    for field in fields:
        if path and field.name == path[0]:
            return tags_in(types, types[field.type], path[1:])
    raise Refusal(f"`{layout.name}` has no field `{path[0]}`" if path else f"`{layout.name}` is no enum")


class ElementMatcher:
    """Counts the elements of one Rust type in arrays, and refuses arrays that hold something else."""

    def __init__(self, types: TypeTable, element: Layout) -> None:
        self._types = types
        self._element = element
        self._widths: dict[tuple[np.dtype[Any], str], int] = {}

    def width(self, array: Array) -> int:
        """How many of the array's items make one element."""
        key = (array.dtype, array.dtype_name)
        if key not in self._widths:
            self._require_match(array)
            self._widths[key] = self._element.size // array.dtype.itemsize
        return self._widths[key]

    def count(self, array: Array) -> int:
        element, shape = self._element, array.shape
        if not element.size:
            if array.size:
                raise Refusal(f"expected an array of no bytes for `{element.name}`, got {array.size} bytes")
            return math.prod(shape[: shape.index(0) or 1] if 0 in shape else shape)
        width = self.width(array)
        flat = len(shape) == 1 and shape[0] % width == 0
        if width > 1 and not flat and width not in itertools.accumulate(reversed(shape), operator.mul):
            raise Refusal(f"expected shape (..., {width}) for `{element.name}`, got {shape}")
        return math.prod(shape) // width

    def _require_match(self, array: Array) -> None:
        types, element, dtype = self._types, self._element, array.dtype
        if types.holds_reference(element):
            raise Refusal(f"`{element.name}` holds references, which an array's bytes cannot vouch for")
        width, spare = divmod(element.size, dtype.itemsize) if dtype.itemsize else (0, 1)
        given = _spell_dtype(dtype, array.dtype_name)
        raw = dtype.kind == "V" and not dtype.names and dtype.isbuiltin != _EXTENSION
        if spare or (raw and width != 1) or dtype.hasobject:
            raise self._mismatch(array)
        if not all(map(_agree, set(zip(_spell(types, element), given * width, strict=True)))):
            raise self._mismatch(array)
        is_own = dtype.names and dtype == numpy_dtype(types, element, opens_enums=True).base
        if not (raw or is_own) and (misordered := _misordered(types, element, dtype)):
            raise _order_refusal(types, misordered)

    def _mismatch(self, array: Array) -> Refusal:
        narrow = NARROW_FLOATS.get(self._element.float_format or "")
        wanted = narrow.dtype_name if narrow else numpy_dtype(self._types, self._element).base
        return Refusal(f"expected dtype {wanted} for `{self._element.name}`, got {array.dtype_name}")


def _agree(letters: tuple[str, str]) -> bool:
    wanted, given = letters
    if given == _FOREIGN:
        return False
    if given in _AS_BITS and given != wanted:
        given = _AS_BITS[given]
    return given in (wanted, _ANY) or wanted in (_PADDING, _ANY) or given in _ALSO_TAKES.get(wanted, "")


def _is_tag(layout: Layout) -> bool:
    return layout.kind == "enum" and layout.tag_size == layout.size


def _spell(types: TypeTable, layout: Layout) -> str:
    kind, size = layout.kind, layout.size
    if layout.float_format:
        return _scalar(NARROW_FLOATS[layout.float_format].letter, size)
    if kind == "array":
        return _spell(types, types[layout.element]) * layout.count
    if kind in ("struct", "tuple") or types.wrapped_field(layout):
        parts = [(field.offset, _spell(types, types[field.type])) for field in layout.fields]
        return _overlay(size, parts)
    if kind in ("int", "uint", "ptr") and size == 16:
        return _scalar("Q", 8) * 2
    codes = {
        "int": UNSIGNED_FORMATS,
        "uint": UNSIGNED_FORMATS,
        "ptr": _TAGS,
        "float": FLOAT_FORMATS,
        "bool": {1: "?"},
        "char": {4: "w"},
    }
    code = (_TAGS if _is_tag(layout) else codes.get(kind, {})).get(size)
    if code is None:
        return _ANY * size
    return _scalar(code.lower() if kind == "int" else code, size)


def _spell_dtype(dtype: np.dtype[Any], name: str = "") -> str:
    """`name` is the array's own for it, where an unsigned integer stands in for a float."""
    size = dtype.itemsize
    if dtype.isnative and (letter := _NARROW_LETTERS.get(name or dtype.name)):
        return _scalar(letter, size)
    if dtype.isbuiltin == _EXTENSION and "float" in dtype.name and size in UNSIGNED_FORMATS:
        return _scalar(UNSIGNED_FORMATS[size], size)
    if dtype.subdtype:
        return _spell_dtype(dtype.base) * math.prod(dtype.shape)
    if dtype.fields:
        return _overlay(size, [(field[1], _spell_dtype(field[0])) for field in dtype.fields.values()])
    if dtype.isnative:
        match dtype.kind:
            case "V":
                return _ANY * size
            case "b":
                return "?"
            case "S":
                return "B" * size
            case "U":
                return _scalar("w", 4) * (size // 4)
            case "u" | "i":
                return _scalar(
                    UNSIGNED_FORMATS[size] if dtype.kind == "u" else UNSIGNED_FORMATS[size].lower(), size
                )
            case "f" if size in FLOAT_FORMATS:
                return _scalar(FLOAT_FORMATS[size], size)
            case "c" if size // 2 in FLOAT_FORMATS:
                return _scalar(FLOAT_FORMATS[size // 2], size // 2) * 2
            case _:
                pass
    return _FOREIGN * size


def _scalar(code: str, size: int) -> str:
    return code + "." * (size - 1)


def _overlay(size: int, parts: list[tuple[int, str]]) -> str:
    letters = [_PADDING] * size
    for offset, part in parts:
        letters[offset : offset + len(part)] = part
    return "".join(letters)


def _misordered(types: TypeTable, layout: Layout, dtype: np.dtype[Any]) -> Layout | None:
    """The struct or tuple whose fields the dtype has in another order, if there is one.

    Fields of one type spell alike in any order, so compare their names, or else their positions.
    """
    dtype = dtype.base
    if layout.kind == "array":
        return _misordered(types, types[layout.element], dtype)
    if layout.kind not in ("struct", "tuple") or (dtype.kind == "V" and not dtype.names):
        return None
    fields = types.sized_fields(layout.fields)
    given: Any = cast("Any", dtype).fields or dict[str, Any]()
    if any(field.name in given for field in fields):
        pairs = [(field, given[field.name]) for field in fields if field.name in given]
    elif len(fields) > 1 and len(given) == len(fields):
        pairs = list(zip(fields, given.values(), strict=True))
    elif _is_in_source_order(fields):
        pairs = [(field, (dtype, field.offset)) for field in fields]
    else:
        return layout
    if any(field.offset != theirs[1] for field, theirs in pairs):
        return layout
    return next(
        filter(None, (_misordered(types, types[field.type], theirs[0]) for field, theirs in pairs)), None
    )


def _is_in_source_order(fields: Sequence[Field]) -> bool:
    return all(a.offset < b.offset for a, b in itertools.pairwise(fields))


def _order_refusal(types: TypeTable, layout: Layout) -> Refusal:
    fields = types.sized_fields(layout.fields)
    order = ", ".join(field.name for field in sorted(fields, key=lambda field: field.offset))
    advice = "make it with the kernel's `dtype`"
    if _is_in_source_order(fields):
        return Refusal(
            f"the fields of `{layout.name}` lie in the order {order}, and this array's do not; {advice}"
        )
    fixed = "mark the type #[repr(C)]" if layout.kind == "struct" else "use a #[repr(C)] struct"
    problem = f"rustc orders the fields of `{layout.name}` differently from this array, as {order}"
    return Refusal(f"{problem}; {advice}, or {fixed}")
