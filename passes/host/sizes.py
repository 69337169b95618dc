"""The sizes of LLVM's types on the host, where every pointer has eight bytes."""

from __future__ import annotations

from xdsl.ir import Attribute

from ...dialects.llvm.types import ArrayType, StructType, bit_width, is_pointer, vector_parts


def round_up(size: int, alignment: int) -> int:
    return size + -size % alignment


def size_of(type_: Attribute) -> int:
    return size_and_alignment(type_)[0]


def size_and_alignment(type_: Attribute) -> tuple[int, int]:
    if isinstance(type_, ArrayType):
        size, alignment = size_and_alignment(type_.element)
        return size * type_.length, alignment
    if isinstance(type_, StructType):
        end, largest = 0, 1
        for size, natural in map(size_and_alignment, type_.fields):
            alignment = 1 if type_.packed else natural
            end = round_up(end, alignment) + size
            largest = max(largest, alignment)
        return round_up(end, largest), largest
    lanes, scalar = vector_parts(type_) or (1, type_)
    bits = lanes * (64 if is_pointer(scalar) else bit_width(scalar))
    size = 1 << ((bits + 7) // 8 - 1).bit_length()
    return size, size
