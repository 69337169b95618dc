"""Decides which locals need a stack slot, and which blocks take the others as arguments."""

from __future__ import annotations

from collections import defaultdict

from ...analysis.ssa import meeting_points
from ..schema import BlockId, Body, Local, Operand, Place, Rvalue, Statement, Terminator, Type
from .flow import Flow
from .hazards import Event, find_hazards
from .types import is_empty, is_register


def is_indirect(place: Place) -> bool:
    return any(projection[0] == "deref" for projection in place[1])


class Locals:
    def __init__(self, body: Body, flow: Flow, table: list[Type], *, exact: bool = False) -> None:
        """With `exact`, the checker is to see each local begin and end."""
        self._types = [table[type_id] for type_id in body["locals"]]
        self.addressed: set[Local] = set()
        self._writers: defaultdict[Local, set[BlockId]] = defaultdict(set)
        self._readers: defaultdict[Local, set[BlockId]] = defaultdict(set)
        self._events: defaultdict[BlockId, list[tuple[Event, Local]]] = defaultdict(list)
        self._exact = exact
        self.read_whole: set[Local] = set()
        """The locals that serve as more than the base of a dereference."""

        self._block = 0
        for argument in range(1, body["argument_count"] + 1):
            self._writers[argument].add(0)
        for self._block in flow.order:
            statements, terminator = body["blocks"][self._block]
            for statement in statements:
                self._statement(statement)
            self._terminator(terminator)

        caught = find_hazards(self._events, flow, body["argument_count"]) if exact else ()
        self.hazards = {local for local in caught if not is_empty(self._types[local])}
        self.slots = (
            self.addressed
            | self.hazards
            | {
                local
                for local in self._writers.keys() | self._readers.keys()
                if not (is_register(self._types[local]) or is_empty(self._types[local]))
            }
        )
        self.arguments: defaultdict[BlockId, list[Local]] = defaultdict(list)
        for local, readers in sorted(self._readers.items()):
            if local not in self.slots and not is_empty(self._types[local]):
                for block in meeting_points(flow, self._writers[local], readers):
                    self.arguments[block].append(local)

    def _note(self, event: Event, place: Place) -> None:
        if self._exact and (event is Event.READ or not is_indirect(place)):
            self._events[self._block].append((event, place[0]))

    def _statement(self, statement: Statement) -> None:
        match statement:
            case ("live" | "dead" as marker, _, local):
                self._note(Event.LIVE if marker == "live" else Event.DEAD, (local, []))
            case ("assign", _, place, rvalue):
                self._rvalue(rvalue)
                self._write(place)
            case ("set_discriminant", _, place, _):
                self._address(place)
            case ("mention", _, place):
                self._read(place)
            case ("assume", _, operand):
                self._operands(operand)
            case ("copy_nonoverlapping", _, source, destination, count):
                self._operands(source, destination, count)
            case _:
                pass

    def _rvalue(self, rvalue: Rvalue) -> None:
        match rvalue:
            case ("use", operand) | ("cast", _, operand) | ("unary", _, operand):
                self._operands(operand)
            case ("binary", _, left, right) | ("overflowing", _, left, right) | ("raw_parts", left, right):
                self._operands(left, right)
            case ("ref", _, place) | ("raw", _, place):
                self._address(place)
                self._note(Event.BORROW, place)
            case ("aggregate", _, operands):
                self._operands(*operands)
            case ("discriminant", place):
                self._read(place)
            case ("repeat", operand, _) | ("unsize", operand, _):
                self._operands(operand)
            case _:
                pass

    def _terminator(self, terminator: Terminator) -> None:
        match terminator:
            case ("call", _, call):
                if call["callee"][0] == "pointer":
                    self._operands(call["callee"][1])
                for operand in call["arguments"]:
                    self._operands(operand)
                    if operand[0] == "move":
                        self._note(Event.MOVE, operand[1])
                self._note(Event.RECEIVE, call["destination"])
                self._write(call["destination"])
            case ("switch", _, operand, _, _) | ("assert", _, operand, _, _, _, _):
                self._operands(operand)
            case ("return", _):
                self._read((0, []))
            case ("drop", _, place, _, _):
                self._address(place)
            case ("panic", _, panic) if panic["text"]:
                self._operands(panic["text"])
            case _:
                pass

    def _operands(self, *operands: Operand) -> None:
        for operand in operands:
            if operand[0] == "copy" or operand[0] == "move":
                self._read(operand[1])

    def _read(self, place: Place) -> None:
        local, projections = place
        self._note(Event.READ, place)
        if self._block not in self._writers[local]:
            self._readers[local].add(self._block)
        if not projections or projections[0][0] != "deref":
            self.read_whole.add(local)
        for projection in projections:
            if projection[0] == "index":
                self._read((projection[2], []))

    def _write(self, place: Place) -> None:
        if place[1]:
            self._address(place)
        else:
            self._writers[place[0]].add(self._block)
            self._note(Event.WRITE, place)

    def _address(self, place: Place) -> None:
        self._read(place)
        if not is_indirect(place):
            self.addressed.add(place[0])
