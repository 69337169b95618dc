"""The part of a `mir` module that its entry points reach, and who calls whom in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from ..dialects import mir
from ..dialects.effects import Effects, Group, effects_of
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
        self.module = module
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

    def having(self, is_wanted: Callable[[Effects], object], *, but_for_calls: bool = False) -> list[Item]:
        """The items that have an op with such effects."""
        return [
            item
            for item, kinds in self._effects.items()
            if any(is_wanted(effects) for effects, is_call in kinds if not (is_call and but_for_calls))
        ]

    @cached_property
    def _effects(self) -> dict[Item, list[tuple[Effects, bool]]]:
        """Each with whether it is a call's. Most ops share a few."""
        found: dict[Item, list[tuple[Effects, bool]]] = {}
        for item, body in self.bodies.items():
            kinds = ((effects_of(op), type(op) in (mir.CallOp, mir.CallIndirectOp)) for op in body)
            found[item] = list({(id(kind[0]), kind[1]): kind for kind in kinds}.values())
        return found

    def reaching_grid_barrier(self) -> set[str]:
        """The functions that may wait for the whole grid, which would hang unless all its blocks run at once."""
        waiting = self.having(lambda effects: effects.waits_for is Group.GRID)
        return {item.symbol for item in self.with_callers(waiting)}

    def communicating(self) -> set[Item]:
        """The functions that may reach something by which threads can take turns at the same memory."""
        unknown = [item for item in self.bodies if isinstance(item, mir.FuncOp) and item.is_declaration]
        return self.with_callers(
            unknown + self.having(lambda effects: effects.communicates, but_for_calls=True)
        )

    def waiting(self) -> set[Item]:
        """The functions that may reach a barrier, or an exchange within a warp."""
        return self.with_callers(self.having(lambda effects: effects.waits_for is not None))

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
