"""Checks a launch's arguments against a signature, and packs them.

A packet's data is every source parameter at Rust's layout, one after another. Its regions are the memory
that the pointers in it lead to.
"""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable, Sequence
from typing import Any

from ...errors import LaunchError
from ...signature import KernelSignature, Layout, Parameter
from .packet import Frame, Region
from .pointers import Pointer
from .refusal import Refusal
from .requirements import Operand, Requirement, reader
from .type_table import TypeTable
from .values import FLOAT_FORMATS, POINTER_KINDS, integer, integer_range, pack

Converter = Callable[[Any, list[Any], list[Region], int | None], None]
"""Checks a value, and appends its words and its regions."""

_UNSIGNED_FORMATS = {1: "B", 2: "H", 4: "I", 8: "Q"}
_LARGEST_FLOATS = {2: 65504.0, 4: 3.4028234663852886e38, 8: float("inf")}


class Marshaller:
    def __init__(self, types: TypeTable, signature: KernelSignature) -> None:
        self._types = types
        self._signature = signature
        self._converters: list[Converter] = []
        self._operands: dict[str, Operand] = {}
        self.spans: list[slice] = []
        """Where each parameter is in the data."""
        formats, size, align = ["<"], 0, 8
        for parameter in signature.parameters:
            layout = types[parameter.type]
            offset = size + -size % layout.align
            code, converter = self._converter(parameter, layout, offset)
            formats.append(f"{offset - size}x{code}")
            self._converters.append(converter)
            size, align = offset + layout.size, max(align, layout.align)
            self.spans.append(slice(offset, size))
        self._pack = struct.Struct("".join(formats)).pack
        pairs = zip(signature.parameters, self.spans, strict=True)
        slots = [span.start + slot.offset for parameter, span in pairs for slot in parameter.slots]
        self.new_frame: Callable[[], Frame] = functools.partial(Frame, size, align, slots)
        self._requirements = [
            Requirement(signature.name, text, self._operands) for text in signature.contract.requires
        ]

    def marshal(self, arguments: Sequence[Any], stream: int | None) -> tuple[bytes, list[Region]]:
        converters = self._converters
        if len(arguments) != len(converters):
            raise self._wrong_count(len(arguments))
        words: list[Any] = []
        regions: list[Region] = []
        index = 0
        try:
            for convert in converters:
                convert(arguments[index], words, regions, stream)
                index += 1
        except Refusal as refusal:
            raise self.refuse(self._signature.parameters[index].name + refusal.path, refusal.reason) from None
        except RuntimeError as error:
            # How PyTorch says that a tensor, a sparse one for example, has no plain memory.
            raise self.refuse(self._signature.parameters[index].name, str(error)) from error
        for region in regions:
            if region.role.writable:
                start, end = region.start, region.end
                for other in regions:
                    if other.start < end and start < other.end and other is not region:
                        self._require_allowed_overlap(region, other)
        data = self._pack(*words)
        for requirement in self._requirements:
            requirement.check(data)
        return data, regions

    def refuse(self, argument: str, reason: str) -> LaunchError:
        return LaunchError(f"`{self._signature.name}`, argument `{argument}`: {reason}")

    def _wrong_count(self, count: int) -> LaunchError:
        names = [f"`{parameter.name}`" for parameter in self._signature.parameters]
        expected = f"{len(names)} argument{'s' * (len(names) != 1)}" + (
            f" ({', '.join(names)})" if names else ""
        )
        return LaunchError(f"`{self._signature.name}` takes {expected}, got {count}")

    def _require_allowed_overlap(self, region: Region, other: Region) -> None:
        if not (region.role.raw or other.role.raw) and region.conflicts_with(other):
            raise self.refuse(region.role.argument, f"it is writable, and overlaps `{other.role.argument}`")

    def _converter(self, parameter: Parameter, layout: Layout, offset: int) -> tuple[str, Converter]:
        types, name = self._types, parameter.name
        while not layout.valid_range and layout.kind == "struct" and layout.name.startswith(_TRANSPARENT):
            layout = types[types.sized_fields(layout.fields)[0].type]
        if layout.kind in POINTER_KINDS:
            pointer = Pointer(types, layout, name, offset, parameter.reaches_atomic_write)
            if layout.size > 8:
                self._operands[f"{name}.len()"] = reader("Q", offset + 8)
            return pointer.format, pointer.append
        if layout.kind in ("int", "uint") and layout.size in _UNSIGNED_FORMATS:
            code = _UNSIGNED_FORMATS[layout.size]
            code = code.lower() if layout.kind == "int" else code
            self._operands[name] = reader(code, offset)
            return code, _integer_converter(layout)
        if layout.kind == "float" and layout.size in FLOAT_FORMATS:
            return FLOAT_FORMATS[layout.size], _float_converter(types, layout)
        return f"{layout.size}s", _aggregate_converter(types, parameter, offset)


_TRANSPARENT = ("Uniform<", "cuda_device::uniform::Uniform<", "cuda_device::Uniform<")


def _integer_converter(layout: Layout) -> Converter:
    least, most = integer_range(layout)

    def convert(value: Any, words: list[Any], regions: list[Region], stream: int | None) -> None:
        words.append(value if type(value) is int and least <= value <= most else integer(layout, value))

    return convert


def _float_converter(types: TypeTable, layout: Layout) -> Converter:
    largest, unpack = _LARGEST_FLOATS[layout.size], struct.Struct("<" + FLOAT_FORMATS[layout.size]).unpack

    def convert(value: Any, words: list[Any], regions: list[Region], stream: int | None) -> None:
        plain = type(value) is float and -largest <= value <= largest
        words.append(value if plain else unpack(pack(types, layout, value))[0])

    return convert


def _aggregate_converter(types: TypeTable, parameter: Parameter, base: int) -> Converter:
    @functools.cache
    def pointer_at(layout: Layout, offset: int) -> Pointer:
        return Pointer(types, layout, parameter.name, base + offset, parameter.reaches_atomic_write)

    def convert(value: Any, words: list[Any], regions: list[Region], stream: int | None) -> None:
        def write_pointer(layout: Layout, value: Any, offset: int) -> bytes:
            pointer = pointer_at(layout, offset)
            own_words: list[int] = []
            pointer.append(value, own_words, regions, stream)
            return struct.pack("<" + pointer.format, *own_words)

        words.append(pack(types, types[parameter.type], value, write_pointer))

    return convert
