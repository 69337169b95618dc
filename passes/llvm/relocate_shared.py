"""Moves shared statics into dynamic shared memory, where a kernel has more than a GPU takes as statics."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from xdsl.dialects.builtin import ModuleOp

from ...analysis.references import References
from ...dialects.llvm.attributes import integer_of
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.definitions import global_variable
from ...dialects.llvm.rewriting import defined_functions, ops_in, replace
from ...dialects.llvm.symbols import RELOCATABLE, AddressOfOp, FuncOp, GlobalOp
from ...dialects.llvm.types import SHARED
from ...dialects.locations import error_at
from ...dialects.remarks import remark_at
from ..host.sizes import round_up, size_of
from ..host.symbols import is_shared, kernels_of, symbols_of

MOST_STATIC_BYTES = 48 << 10
_AREA = "__xmir_relocated_shared"


def relocate_shared(module: ModuleOp) -> dict[str, int]:
    """For each kernel that has statics moved, the bytes of dynamic shared memory that they need."""
    symbols = symbols_of(module)
    shared = [symbol for symbol in symbols.values() if isinstance(symbol, GlobalOp) and is_shared(symbol)]
    if _bytes_of(shared) <= MOST_STATIC_BYTES:
        return {}
    references = References(symbols)
    used: dict[FuncOp, list[GlobalOp]] = {}
    for kernel in kernels_of(module):
        reached = references.reach([kernel.symbol], through_any_pointer=True)
        used[kernel] = [static for static in shared if static.symbol in reached]

    ends = dict.fromkeys(used, 0)
    offsets: dict[GlobalOp, int] = {}
    for static in _choose(used):
        users = [kernel for kernel, statics in used.items() if static in statics]
        offsets[static] = round_up(max(ends[kernel] for kernel in users), _alignment(static))
        ends.update(dict.fromkeys(users, offsets[static] + size_of(static.global_type)))
    if offsets:
        _move(module, offsets)
    for kernel, end in ends.items():
        if end:
            remark_at(kernel, f"this kernel's `shared!` arrays take {end} bytes of dynamic shared memory")
    return {kernel.symbol: end for kernel, end in ends.items() if end}


def _alignment(static: GlobalOp) -> int:
    return integer_of(static.alignment, 1)


def _bytes_of(statics: Iterable[GlobalOp]) -> int:
    """The most that they take, in any order."""
    sizes = [(size_of(static.global_type), _alignment(static)) for static in statics]
    widest = max((alignment for _, alignment in sizes), default=1)
    return sum(round_up(size, widest) for size, _ in sizes)


def _choose(used: Mapping[FuncOp, Collection[GlobalOp]]) -> list[GlobalOp]:
    """The largest of each kernel, until the rest fit. None is chosen that shares a kernel with dynamic memory."""
    pinned = {static for own in used.values() if any(each.is_declaration for each in own) for static in own}
    chosen: dict[GlobalOp, None] = {}
    for statics in used.values():
        left = [static for static in statics if static not in chosen]
        movable = [static for static in left if RELOCATABLE in static.attributes]
        movable.sort(key=lambda static: (static not in pinned, size_of(static.global_type)))
        while movable and _bytes_of(left) > MOST_STATIC_BYTES:
            largest = movable.pop()
            if largest in pinned:
                raise error_at(
                    largest,
                    f"expected at most {MOST_STATIC_BYTES} bytes of other shared memory in a kernel that uses a "
                    f"`DynamicSharedArray`, got {_bytes_of(left)}",
                )
            chosen[largest] = None
            left.remove(largest)
    return list(chosen)


def _move(module: ModuleOp, offsets: Mapping[GlobalOp, int]) -> None:
    area = global_variable(_AREA, 0, max(map(_alignment, offsets)), address_space=SHARED, linkage="external")
    module.body.block.insert_op_before(area, next(iter(offsets)))
    by_name = {static.symbol: offset for static, offset in offsets.items()}
    for function in defined_functions(module):
        for address in ops_in(function, AddressOfOp):
            if address.symbol in by_name:
                build = Builder.ahead_of(address)
                replace(address, [build.gep(build.address_of(_AREA, SHARED), [by_name[address.symbol]])])
    for static in offsets:
        static.detach()
