"""Constant globals, from which libNVVM may load at an alignment that nothing promised."""

from __future__ import annotations

from xdsl.dialects.builtin import ModuleOp

from ....dialects.llvm.builder import Builder
from ....dialects.llvm.rewriting import defined_functions, ops_in, replace
from ....dialects.llvm.symbols import AddressOfOp, GlobalOp
from ....dialects.llvm.types import GENERIC

_GLOBAL_MEMORY = 1


def make_generic(module: ModuleOp) -> None:
    """libNVVM reads a slot that was only copied from a constant straight from that constant.

    If their address spaces differ, the new loads lose their alignment. It puts a generic global in
    global memory all the same.
    """
    globals_ = [op for op in module.ops if isinstance(op, GlobalOp)]
    moved = {
        op.symbol: op
        for op in globals_
        if op.constant is not None and op.address_space == _GLOBAL_MEMORY and op.linkage != "external"
    }
    for op in moved.values():
        del op.properties["addr_space"]
    for user in (*globals_, *defined_functions(module)) if moved else ():
        for address in ops_in(user, AddressOfOp):
            if address.symbol in moved:
                build = Builder.ahead_of(address)
                generic = build.address_of(address.symbol, GENERIC)
                replace(address, [build.cast("addrspacecast", generic, address.result.type)])
