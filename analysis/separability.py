"""What a `mir` module allows of compiling its kernels one at a time, when they are launched.

A variant is loaded by itself, with its own copy of the statics and functions that it reaches. The module must still
behave as one program, and its errors must still come when it is compiled.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from xdsl.ir import Operation

from ..dialects import mir
from ..dialects.effects import effects_of
from ..dialects.mir.intrinsics import DECLARATIONS, inline_ptx
from ..dialects.printing import SOURCE_ATTRIBUTE
from ..dialects.ptx.templates import declares_memory
from ..dialects.ptx_names import PTX_RESERVED
from ..signature import KernelSignature
from .call_graph import CallGraph, Item, is_entry_point
from .flow import Flow
from .frames import Program
from .loops import Loops
from .origins import Origins
from .references import reach

_Op = TypeVar("_Op", bound=Operation)
_MOST_COPIED_BYTES = 1 << 20
"""Of one static, since each variant has its own."""
_SURE_SHARED_BYTES = 47 << 10
_SURE_PARAMETER_BYTES = 4000
_FIRST_WITH_ASYNC_UNITS = 90
"""ptxas has rules and notes of its own for what came with this architecture."""


class Separability:
    def __init__(self, graph: CallGraph) -> None:
        self._graph = graph
        self._layouts = self._graph.scope.analysis(mir.Layouts)
        self._is_from_rust = SOURCE_ATTRIBUTE in graph.module.attributes
        self._statics = [item for item in self._graph.bodies if isinstance(item, mir.StaticOp)]
        self._functions = [item for item in self._graph.bodies if isinstance(item, mir.FuncOp)]

    def is_separable(self, kernel: KernelSignature) -> bool:
        """Whether a copy of it does what the module's own would."""
        # With a few more registers, the blocks of a cooperative launch might not fit together.
        return not kernel.contract.cooperative and self._graph.items[kernel.symbol] not in self._bound

    @cached_property
    def _bound(self) -> set[Item]:
        """What reaches something of which the program must have only one."""
        unique: list[Item] = list(self._with_function_pointers())
        if unique and not self._may_show_a_function():
            unique.clear()
        unique += self._with_visible_address()
        unique += [function for function in self._functions if function.is_declaration]
        for static in self._statics:
            storage = static.storage.data
            is_written = storage.mutable and storage.space is mir.AddressSpace.GLOBAL
            if is_written or self._size_of(static) > _MOST_COPIED_BYTES:
                unique.append(static)
        unique += [user for user, op in self._assembly if declares_memory(str(op.params[0]))]
        return self._with_users(unique)

    def _with_users(self, items: Iterable[Item]) -> set[Item]:
        return set(reach(items, lambda item: ((use.op, use.user) for use in self._graph.uses[item])))

    def _with_function_pointers(self) -> Iterator[Item]:
        """But for a pointer that is only called, just where it is made. `core` picks a sort's partition so."""
        for function in self._graph.address_taken:
            if not all(_only_calls(use.op) for use in self._graph.uses[function]):
                yield function
        for user in self._graph.indirect_callers:
            calls = (op for op in self._graph.bodies[user] if isinstance(op, mir.CallIndirectOp))
            if not all(isinstance(call.callee.owner, mir.AddressOfOp) for call in calls):
                yield user

    def _may_show_a_function(self) -> bool:
        """Whether the address of any may outlive a launch, or come from outside it."""
        taken = self._graph.address_taken
        roots = [function for function in self._functions if is_entry_point(function)]
        is_linked = any(each.is_declaration for each in self._functions) or not all(
            root.is_kernel for root in roots
        )
        users = (use.user for function in taken for use in self._graph.uses[function])
        if is_linked or not taken or any(isinstance(user, mir.StaticOp) for user in users):
            return True
        return not self._visible_from(roots).isdisjoint(taken)

    def _visible_from(self, roots: Sequence[Item]) -> set[object]:
        origins = Origins(Program(self._graph.scope), roots)
        return {allocation.source for allocation in (*origins.escaped, *origins.published)}

    def _with_visible_address(self) -> list[Item]:
        """The statics whose address may outlive a launch. Rust promises no one address for a nameless constant."""
        named = [
            static
            for static in self._statics
            if static.storage.data.space is not mir.AddressSpace.SHARED
            and ("source_name" in static.attributes or not self._is_from_rust)
        ]
        reaching = self._with_users(named)
        roots = [item for item in self._functions if item in reaching and is_entry_point(item)]
        if not roots:
            return []
        visible = self._visible_from(roots)
        return [
            static
            for static in named
            if static in visible
            or any(isinstance(use.user, mir.StaticOp) for use in self._graph.uses[static])
        ]

    def may_wait_for_host(self) -> bool:
        """Whether some loop polls memory and updates none atomically, as one does that waits for a flag."""
        polling = self._doing(mir.AtomicLoadOp) | self._graph.with_callers(
            user for user, op in self._ops(mir.LoadOp) if effects_of(op).volatile
        )
        updating = self._doing(mir.AtomicRmwOp) | self._doing(mir.AtomicCmpxchgOp) if polling else set[Item]()
        for function in polling:
            for loop in Loops(Flow(function.regions[0])):
                ops = [op for block in loop.blocks for op in block.ops]
                callees = {self._graph.items[op.symbol] for op in ops if isinstance(op, mir.CallOp)}
                polls = any(isinstance(op, mir.AtomicLoadOp) or effects_of(op).volatile for op in ops)
                updates = any(isinstance(op, mir.AtomicRmwOp | mir.AtomicCmpxchgOp) for op in ops)
                if (polls or callees & polling) and not (updates or callees & updating):
                    return True
        return False

    def may_be_refused(self, kernels: Iterable[KernelSignature]) -> bool:
        """Whether it has something that passes `mir-check-supported`, and that a back end may refuse or warn of."""
        shared = [one for one in self._statics if one.storage.data.space is mir.AddressSpace.SHARED]
        if sum(self._size_of(one) + one.alignment(self._layouts) for one in shared) > _SURE_SHARED_BYTES:
            return True
        for kernel in kernels:
            slots = [slot for parameter in kernel.parameters for slot in parameter.slots]
            if sum(slot.size + slot.align for slot in slots) > _SURE_PARAMETER_BYTES:
                return True
            if kernel.contract.cluster or kernel.contract.min_blocks or not self.is_separable(kernel):
                return True
        return (
            bool(self._assembly)
            or any(item.symbol in PTX_RESERVED for item in self._graph.bodies)
            or any(is_entry_point(function) and not function.is_kernel for function in self._functions)
            or any(op.unroll is not None for _, op in self._ops(mir.BrOp))
            or any(_is_recent(op) for _, op in self._ops(mir.IntrinsicOp))
        )

    @cached_property
    def _assembly(self) -> list[tuple[Item, mir.IntrinsicOp]]:
        names = {declaration.name for declaration in inline_ptx.DECLARATIONS}
        return [(user, op) for user, op in self._ops(mir.IntrinsicOp) if op.intrinsic in names]

    def _ops(self, kind: type[_Op]) -> Iterator[tuple[Item, _Op]]:
        return ((user, op) for user, body in self._graph.bodies.items() for op in body if type(op) is kind)

    def _doing(self, kind: type[Operation]) -> set[Item]:
        return self._graph.with_callers(user for user, _ in self._ops(kind))

    def _size_of(self, static: mir.StaticOp) -> int:
        return self._layouts.of(static.storage.data.type).size


def _only_calls(naming: Operation) -> bool:
    if isinstance(naming, mir.AddressOfOp):
        return all(
            isinstance(use.operation, mir.CallIndirectOp) and use.index == 0 for use in naming.result.uses
        )
    return isinstance(naming, mir.CallOp)


def _is_recent(op: mir.IntrinsicOp) -> bool:
    if (declaration := DECLARATIONS.get(op.intrinsic)) is None:
        return True
    older = _FIRST_WITH_ASYNC_UNITS - 1
    return declaration.unavailability(op, f"sm_{older}", older) is not None
