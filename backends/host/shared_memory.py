"""Placing shared statics in a block's window. Statics that no kernel uses together may overlap."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import Attribute

from ...analysis.references import References
from ...dialects.llvm.attributes import integer_of
from ...dialects.llvm.symbols import GlobalOp, GlobalValue
from ...dialects.llvm.types import SHARED, ArrayType, StructType, bit_width, is_pointer, vector_parts
from ...dialects.locations import error_at
from .scheduler.records import SHARED_END, SHARED_START

CLUSTER_SHARED = 7
_DYNAMIC_ALIGNMENT = 16


def is_shared(symbol: GlobalValue) -> bool:
    return symbol.address_space == SHARED


@dataclass(frozen=True)
class SharedLayout:
    offsets: dict[str, int]
    """Of each static one. All declarations name the dynamic part."""
    static_bytes: dict[str, int]
    dynamic_start: dict[str, int]


def lay_out_shared(references: References[GlobalValue], kernels: Sequence[str]) -> SharedLayout:
    users: dict[GlobalOp, list[str]] = {}
    for kernel in kernels:
        for name in references.reach([kernel], through_any_pointer=True):
            if isinstance(static := references.symbols[name], GlobalOp) and is_shared(static):
                users.setdefault(static, []).append(kernel)
    offsets: dict[str, int] = {}
    ends = dict.fromkeys(kernels, SHARED_START)
    used = dict.fromkeys(kernels, 0)
    dynamic_alignments = dict.fromkeys(kernels, _DYNAMIC_ALIGNMENT)
    # What most kernels use goes first, so that it leaves no holes in the others.
    for static, its_kernels in sorted(users.items(), key=lambda item: -len(item[1])):
        size, natural = _size_and_alignment(static.global_type)
        alignment = integer_of(static.alignment, natural)
        if static.is_declaration:
            for kernel in its_kernels:
                dynamic_alignments[kernel] = max(dynamic_alignments[kernel], alignment)
            continue
        offsets[static.symbol] = offset = _round_up(max(ends[kernel] for kernel in its_kernels), alignment)
        if offset + size > SHARED_END:
            needed, limit = offset + size - SHARED_START, SHARED_END - SHARED_START
            raise error_at(
                static, f"expected at most {limit} bytes of shared statics in a kernel, got {needed}"
            )
        for kernel in its_kernels:
            ends[kernel] = offset + size
            used[kernel] = _round_up(used[kernel], alignment) + size
    return SharedLayout(offsets, used, {k: _round_up(ends[k], dynamic_alignments[k]) for k in kernels})


def _round_up(size: int, alignment: int) -> int:
    return size + -size % alignment


def _size_and_alignment(type_: Attribute) -> tuple[int, int]:
    if isinstance(type_, ArrayType):
        size, alignment = _size_and_alignment(type_.element)
        return size * type_.length, alignment
    if isinstance(type_, StructType):
        end, largest = 0, 1
        for size, natural in map(_size_and_alignment, type_.fields):
            alignment = 1 if type_.packed else natural
            end, largest = _round_up(end, alignment) + size, max(largest, alignment)
        return _round_up(end, largest), largest
    lanes, scalar = vector_parts(type_) or (1, type_)
    bits = lanes * (64 if is_pointer(scalar) else bit_width(scalar))
    size = 1 << ((bits + 7) // 8 - 1).bit_length()
    return size, size
