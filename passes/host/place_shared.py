"""Gives shared statics their places in a block's window."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from ...analysis.references import References
from ...dialects.llvm.attributes import integer_of
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.constants import FOLDED
from ...dialects.llvm.rewriting import Declarations, defined_functions, ops_in, replace
from ...dialects.llvm.symbols import AddressOfOp, FuncOp, GlobalOp, GlobalValue, pass_through
from ...dialects.locations import error_at
from .conventions import DYNAMIC_START, SHARED_BYTES, SHARED_END, SHARED_START
from .sizes import round_up, size_and_alignment
from .symbols import call_scheduler, is_shared, kernels_of, symbols_of

_DYNAMIC_ALIGNMENT = 16


@dataclass(frozen=True)
class PlaceSharedPass(ModulePass):
    """Replace each shared static by an offset in the running block's window, and note each kernel's needs.

    Statics that no kernel uses together may overlap. Every declaration names the dynamic part, which follows
    the kernel's statics.
    """

    name = "host-place-shared"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        symbols = symbols_of(op)
        offsets = _lay_out(References(symbols), kernels_of(op))
        shared = {name: symbol for name, symbol in symbols.items() if is_shared(symbol)}
        if not shared:
            return
        declarations = Declarations(op)
        for function in defined_functions(op):
            for address in ops_in(function, AddressOfOp):
                if address.symbol in shared:
                    _unfold_users(address)
                    build = Builder.ahead_of(address)
                    if (offset := offsets.get(address.symbol)) is None:
                        word = call_scheduler(declarations, build, "dynamic_shared")
                    else:
                        word = call_scheduler(declarations, build, "shared_at", offset)
                    replace(address, [build.cast("inttoptr", word, address.result.type)])
        for static in shared.values():
            static.detach()


def _unfold_users(address: AddressOfOp) -> None:
    """What LLVM has folded into a constant expression is none, once the address is computed."""
    pending = [address.result]
    while pending:
        for use in pending.pop().uses:
            if use.operation.attributes.pop(FOLDED, None) is not None:
                pending += use.operation.results


@dataclass
class _Window:
    """One kernel's."""

    end: int = SHARED_START
    used: int = 0
    """As a GPU counts it: without the holes that other kernels' statics leave."""
    dynamic_alignment: int = _DYNAMIC_ALIGNMENT


def _lay_out(references: References[GlobalValue], kernels: Sequence[FuncOp]) -> dict[str, int]:
    windows = {kernel: _Window() for kernel in kernels}
    users: dict[GlobalOp, list[_Window]] = {}
    if any(map(is_shared, references.symbols.values())):
        for kernel, window in windows.items():
            for name in references.reach([kernel.symbol], through_any_pointer=True):
                if isinstance(static := references.symbols[name], GlobalOp) and is_shared(static):
                    users.setdefault(static, []).append(window)
    offsets: dict[str, int] = {}
    # What most kernels use goes first, so that it leaves no holes in the others.
    for static in sorted(users, key=lambda static: -len(users[static])):
        size, natural = size_and_alignment(static.global_type)
        alignment = integer_of(static.alignment, natural)
        if static.is_declaration:
            for window in users[static]:
                window.dynamic_alignment = max(window.dynamic_alignment, alignment)
            continue
        offset = round_up(max(window.end for window in users[static]), alignment)
        if offset + size > SHARED_END:
            needed, limit = offset + size - SHARED_START, SHARED_END - SHARED_START
            raise error_at(
                static, f"expected at most {limit} bytes of shared statics in a kernel, got {needed}"
            )
        offsets[static.symbol] = offset
        for window in users[static]:
            window.end = offset + size
            window.used = round_up(window.used, alignment) + size
    for kernel, window in windows.items():
        dynamic_start = round_up(window.end, window.dynamic_alignment)
        pass_through(kernel, {SHARED_BYTES: str(window.used), DYNAMIC_START: str(dynamic_start)})
    return offsets
