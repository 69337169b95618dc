"""The part of a `mir` module that its entry points reach, and who calls whom in it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ..dialects import mir
from ..dialects.effects import Group, effects_of
from ..dialects.scope import Scope
from .references import References

Item = mir.FuncOp | mir.StaticOp


class Use(NamedTuple):
    """A call, an address taken, or a static's relocation."""

    user: Item
    op: Operation


def is_entry_point(item: Item) -> bool:
    if isinstance(item, mir.StaticOp):
        return not item.storage.data.private
    return not item.is_private and not item.is_declaration


class CallGraph:
    def __init__(self, module: ModuleOp) -> None:
        self.scope = Scope(module)
        self.items = {op.symbol: op for op in module.ops if isinstance(op, Item)}
        self.bodies: dict[Item, list[Operation]] = {}
        """For each item reached, the ops of its reachable blocks, each after those that dominate it."""
        self.uses: dict[Item, list[Use]] = {}
        """For each item reached. Unless it is an entry point, the first use lies on a shortest path from one."""
        self.address_taken: dict[mir.FuncOp, None] = {}
        self.indirect_callers: dict[mir.FuncOp, None] = {}

        references = References(self.items)
        entry_points = [name for name, item in self.items.items() if is_entry_point(item)]
        self.uses.update((self.items[name], []) for name in references.reach(entry_points))
        for user in self.uses:
            body = references.body(user.symbol)
            self.bodies[user] = body.ops
            if isinstance(user, mir.FuncOp) and body.indirect_calls:
                self.indirect_callers[user] = None
            for op, symbol in body.references:
                item = self.items[symbol]
                self.uses[item].append(Use(user, op))
                if isinstance(item, mir.FuncOp) and not isinstance(op, mir.CallOp):
                    self.address_taken[item] = None

    def reached(self) -> list[Item]:
        """In the module's order."""
        return [item for item in self.items.values() if item in self.uses]

    def containing(self, kind: type[Operation]) -> list[Item]:
        return [
            item
            for item, body in self.bodies.items()
            if any(issubclass(t, kind) for t in set(map(type, body)))
        ]

    def reaching_grid_barrier(self) -> set[str]:
        """The functions that may wait for the whole grid, which would hang unless all its blocks run at once."""
        waiting = [
            item
            for item, body in self.bodies.items()
            if any(effects_of(op).waits_for is Group.GRID for op in body)
        ]
        return {item.symbol for item in self.with_callers(waiting)}

    def communicating(self) -> set[Item]:
        """The functions that may reach something by which threads can take turns at the same memory."""

        def communicates(item: Item) -> bool:
            if isinstance(item, mir.FuncOp) and item.is_declaration:
                return True
            own_ops = (op for op in self.bodies[item] if not isinstance(op, mir.CallOp | mir.CallIndirectOp))
            return any(effects_of(op).communicates for op in own_ops)

        return self.with_callers(filter(communicates, self.bodies))

    def waiting(self) -> set[Item]:
        """The functions that may reach a barrier, or an exchange within a warp."""
        return self.with_callers(
            item
            for item, body in self.bodies.items()
            if any(effects_of(op).waits_for is not None for op in body)
        )

    def with_callers(self, functions: Iterable[Item]) -> set[Item]:
        """These, and all that may call them. A call through a pointer may reach any function whose address is taken."""
        found = set(functions)
        pending, through_pointers = list(found), False
        while pending:
            callee = pending.pop()
            callers: list[Item] = [use.user for use in self.uses[callee] if isinstance(use.op, mir.CallOp)]
            if callee in self.address_taken and not through_pointers:
                through_pointers = True
                callers += self.indirect_callers
            for caller in callers:
                if caller not in found:
                    found.add(caller)
                    pending.append(caller)
        return found
