"""The state of one function while it is translated: its operands, assignments and caller."""

from __future__ import annotations

from collections.abc import Collection

from xdsl.ir import SSAValue

from ...dialects import mir
from ...dialects.locations import positions_in
from .. import schema
from ..schema import Caller, Function, Local, Operand, TypeId
from .constants import bytes_constant, scalar_constant
from .emitter import Emitter
from .places import Place, Places
from .unit import Unit


class Frame(Places):
    def __init__(self, unit: Unit, emit: Emitter, function: Function) -> None:
        body = function["body"]
        super().__init__(unit, emit, body["locals"] if body else [])
        self.function = function
        self.names = {local: name for local, name in (body["names"] if body else ()) if name.isascii()}
        self.is_exact = unit.checked and not unit.spans.in_library(function["span"])
        """The library is optimised: its copies and moves no longer say what its source said."""
        self.addressed: Collection[Local] = ()
        self.hazards: Collection[Local] = ()
        self.own_caller: SSAValue | None = None
        """The hidden argument of a function that tracks its caller."""
        self.launch_facts: dict[str, int] | None = None
        """None unless this is a kernel."""
        self.launch_requires: list[str] = []
        self.unroll: int | None = None
        """What the last call asked of the loop around it."""
        self._refused: set[object] = set()

    def type_of(self, place: schema.Place) -> TypeId:
        local, projections = place
        return projections[-1][1] if projections else self.local_types[local]

    def operand(self, operand: Operand) -> Place:
        match operand:
            case ("copy" | "move", (local, projections)):
                return self.walk(local, projections) if projections else self.local(local)
            case ("scalar", type_id, bits):
                return Place(type_id, None, scalar_constant(self.emit, self.types[type_id], bits))
            case ("zero_sized", type_id):
                return Place(type_id)
            case ("bytes", type_id, content):
                return bytes_constant(self.unit, self.emit, type_id, content)

    def value(self, operand: Operand) -> SSAValue:
        return self.read(self.operand(operand))

    def in_memory(self, place: schema.Place) -> bool:
        return bool(place[1]) or place[0] in self.slots

    def assign(self, place: schema.Place, value: SSAValue) -> None:
        local, projections = place
        if projections or local in self.slots:
            self.store(value, self.walk(local, projections))
        else:
            self.bind(local, self.emit.reinterpret(value, self.types[self.local_types[local]]))

    def bind(self, local: Local, value: SSAValue) -> None:
        self.name(local, value)
        self.emit.define(local, value)

    def name(self, local: Local, value: SSAValue) -> None:
        name = self.names.get(local)
        if name and value.name_hint is None and name.isidentifier():
            value.name_hint = name

    def retagged(self, value: SSAValue, type_id: TypeId, *, protect: bool = False) -> SSAValue:
        if self.unit.checked and self.types.holds_reference(type_id):
            return self.emit.retag(value, protect=protect)
        return value

    def caller_location(self, caller: Caller, *, exact: bool = True) -> SSAValue:
        """A `&Location`. Unless it must be `exact`, the user's line stands in for a library's."""
        if self.own_caller and (caller is None or (not exact and self.unit.spans.in_library(caller))):
            return self.own_caller
        assert caller is not None
        symbol = self.unit.statics.location(self.unit.spans.position(caller, prefer_users=not exact))
        return self.emit.address_of(symbol, self.unit.location_type)

    def blame(self, caller: Caller) -> list[SSAValue]:
        """Locates the next op at the caller, and gives the detail that does so if only the run can tell."""
        if caller is not None:
            self.emit.location = self.unit.spans.location(caller)
        is_inherited = caller is None or self.unit.spans.in_library(caller)
        return [self.own_caller] if self.own_caller and is_inherited else []

    def refuse(self, reason: str) -> None:
        """Code after a refusal stays reachable, so that one run reports them all, once for each line."""
        emit = self.emit
        lines = tuple((position.file, position.line) for position in positions_in(emit.location))
        if (reason, lines) in self._refused:
            return
        self._refused.add((reason, lines))
        refusal, rest = emit.new_block(), emit.new_block()
        emit.cond_br(emit.undef(mir.BOOL), mir.Edge(refusal), mir.Edge(rest))
        emit.block = refusal
        emit.unsupported(reason)
        emit.block = rest
