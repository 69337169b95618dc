"""Where each pointer may point: into which slot, argument or static, and at what offset.

It follows pointers through fields, merges, memory and calls, from some root functions. It takes no account of the order
in which ops run, so memory may hold whatever is stored in it at any time.

An allocation escapes when its address goes where this cannot follow: into a number, or to an op that does not say what
it does with it. A slot also escapes when its address is stored outside the stack.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xdsl.ir import Attribute, Block, Operation, SSAValue

from ..dialects.effects import ANYWHERE, Places
from .allocations import EXPOSED, OUTSIDE, Allocation, Held, Kind, Origin, merged
from .flow import Flow, is_nested
from .frames import CallFrame, Description, Frames, Program, describe
from .interfaces.memory import (
    POINTER_SIZE,
    UNBOUNDED,
    Move,
    Part,
    displacement_of,
    is_pointer,
    may_hold_pointer,
    memory_at,
    slot_alignment,
)
from .interfaces.questions import signed_constant_of
from .interfaces.symbols import (
    Call,
    call_of,
    parameter_of,
    relocations_of,
    returns,
    static_of,
    symbol_addressed_by,
)
from .solver import Cell, Solver
from .spans import Span, placed, scattered, window

_MOST_POINTERS = 64
"""In one value or allocation. Past this they all escape, which bounds the work."""
_TOO_MANY: Held = (Span(0, UNBOUNDED, EXPOSED), Span(-UNBOUNDED, 0, EXPOSED))
_Spans = Sequence[Span[Origin]]


class SlotStore(NamedTuple):
    """An op may put the address of `slot` into `home`."""

    frame: CallFrame
    op: Operation
    slot: Allocation
    home: Allocation


class _Relevant:
    """The values of a function that may hold a pointer, and the ops that touch them."""

    def __init__(self, flow: Flow) -> None:
        ops = flow.analysis(describe)
        values = [
            *(value for block in flow.order for value in block.args),
            *(r for op in ops for r in op.results),
        ]
        by_type: dict[int, bool] = {}

        def holds(type_: Attribute) -> bool:
            # Hashing a type costs as much as the rest of this.
            if id(type_) not in by_type:
                by_type[id(type_)] = may_hold_pointer(type_, flow.scope)
            return by_type[id(type_)]

        self.values = {value for value in values if holds(value.type)}
        self.ops = [
            described
            for op, described in ops.items()
            if op.successors
            or op.regions
            or call_of(op)
            or not self.values.isdisjoint((*op.operands, *op.results))
        ]


class Origins:
    def __init__(self, program: Program, roots: Sequence[Operation]) -> None:
        """The roots are functions with a body, such as one kernel. Nothing is known of their callers."""
        self.program = program
        self.solver = Solver()
        self.slot_stores: dict[SlotStore, None] = {}
        self.revealing: set[tuple[CallFrame, Operation]] = set()
        """The ops whose results may show the address of a slot."""
        self.escaped: dict[Allocation, None] = {}
        self.published: set[Allocation] = set()
        """Those whose address may be stored outside the stack."""
        self._frames = Frames(program)
        self._values: dict[CallFrame, dict[SSAValue, Cell[Held]]] = {}
        self._returned: dict[CallFrame, Cell[Held]] = {}
        self._memory: dict[Allocation, Cell[Held]] = {}
        self._has_escaped: defaultdict[Allocation, Cell[bool]] = defaultdict(lambda: Cell(False))
        self._frames_of: defaultdict[Operation, list[CallFrame]] = defaultdict(list)
        self.roots = [self._enter_root(root) for root in roots]
        self.solver.solve()

    @property
    def frames(self) -> Sequence[CallFrame]:
        return self._frames.all

    def frames_of(self, subject: SSAValue | Block) -> Sequence[CallFrame]:
        """Those of the function that defines it. There are none if no root reaches that."""
        function = (subject if isinstance(subject, Block) else subject.owner).parent_op()
        return self._frames_of.get(function, ()) if function else ()

    def of(self, pointer: SSAValue, frame: CallFrame | None = None) -> list[Origin]:
        """Where it may point, in one frame or in any. Null and undefined pointers point nowhere."""
        if is_nested(pointer):
            return [EXPOSED]
        frames = self.frames_of(pointer) if frame is None else [frame]
        return list(dict.fromkeys(origin for each in frames for origin in self._targets(each, pointer)))

    def held_by(self, value: SSAValue, frame: CallFrame) -> Held:
        """The pointers anywhere in a value."""
        cell = self._values[frame].get(value)
        return self.solver.read(cell) if cell else ()

    def _targets(self, frame: CallFrame, pointer: SSAValue) -> list[Origin]:
        return [span.mark for span in self.held_by(pointer, frame) if span.start < POINTER_SIZE]

    def _enter_root(self, function: Operation) -> CallFrame:
        flow = self.program.flow(function)
        if flow is None:
            raise ValueError(f"expected a function with a body, got {function.name}")
        frame = self._frames.add_root(flow)
        self._start_new_frames()
        for parameter in flow.entry.args:
            held = self.pointers_in(parameter)
            if parameter_of(function, parameter.index, flow.scope).by_value:
                self._pass_by_value(frame, parameter, held[:1])
            else:
                self._define(frame, parameter, held)
        return frame

    def pointers_in(self, parameter: SSAValue) -> list[Span[Origin]]:
        """Of a root."""
        argument = Allocation(Kind.ARGUMENT, parameter)
        if is_pointer(parameter.type):
            return [Span(0, POINTER_SIZE, Origin(argument, 0, 0)), Span(POINTER_SIZE, UNBOUNDED, OUTSIDE)]
        return [Span(0, UNBOUNDED, Origin(argument))]

    def _start_new_frames(self) -> None:
        for frame in self.frames[len(self._values) :]:
            if frame not in self._values:
                self._add_steps(frame)

    def _add_steps(self, frame: CallFrame) -> None:
        """A callee's steps stand where it is called, so that one round carries a pointer through many calls."""
        relevant = frame.flow.analysis(_Relevant)
        self._frames_of[frame.function].append(frame)
        self._values[frame] = {value: Cell[Held](()) for value in relevant.values}
        self._returned[frame] = Cell(())
        for described in relevant.ops:
            op = described.op
            if (call := call_of(op)) is None:
                self.solver.add(self._step, frame, described)
                continue
            self.solver.add(self._call, frame, described, call)
            for callee in frame.callees.get(op, {}).values():
                if callee is not None and callee.caller is frame:
                    self._add_steps(callee)
                if callee is not None and op.results:
                    self.solver.add(self._receive, frame, op, callee)

    def _step(self, frame: CallFrame, described: Description) -> None:
        op = described.op
        if described.moves is not None:
            for move in described.moves:
                self._move(frame, op, move)
        elif op.successors and op.parent:
            for edge in frame.flow.edges_from[op.parent]:
                for argument, value in zip(edge.target.args, edge.arguments, strict=True):
                    self._define(frame, argument, self.held_by(value, frame))
        elif returns(op):
            for value in op.operands:
                self._add(self._returned[frame], self.held_by(value, frame))
        elif slot_alignment(op, frame.flow.scope):
            self._define(frame, op.results[0], _pointer_to(Allocation(Kind.SLOT, op.results[0], frame)))
        elif (name := symbol_addressed_by(op)) is not None:
            self._define(frame, op.results[0], _pointer_to(self._symbol(name)))
        else:
            self._by_effects(frame, described)

    def _symbol(self, name: str) -> Allocation:
        return Allocation(Kind.SYMBOL, self.program.scope.symbols[name])

    def _move(self, frame: CallFrame, op: Operation, move: Move) -> None:
        source, target, size = move.source, move.target, move.size
        if source is None or target is None:
            return
        if source.in_memory:
            held = self._load(frame, source, size)
        else:
            held = window(self.held_by(source.value, frame), source.offset, source.offset, size)
        if not held:
            return
        if move.scatters:
            held = scattered(held, size)
        if target.in_memory:
            self._store(frame, op, target, held)
        elif target.value in self._values[frame]:
            self._define(
                frame, target.value, placed(_displaced(held, op, frame), target.offset, target.offset)
            )
        else:
            # Beside a pointer of a root's argument lie numbers, and nothing says where.
            is_cast = not source.in_memory and is_pointer(source.value.type)
            known = (Kind.SLOT, Kind.SYMBOL)
            self._reveal(frame, op, [span for span in held if is_cast or span.mark.allocation.kind in known])

    def _load(self, frame: CallFrame, place: Part, size: int) -> list[Span[Origin]]:
        return self._read(self._targets(frame, place.value), place.offset, size)

    def _read(self, origins: Iterable[Origin], offset: int, size: int) -> list[Span[Origin]]:
        held: list[Span[Origin]] = []
        for origin in origins:
            allocation, low, high = origin.moved(offset, offset)
            held += window(self.solver.read(self._contents(allocation)), low, high, size)
            if allocation.kind is Kind.SLOT and self.solver.read(self._has_escaped[allocation]):
                held.append(Span(0, size, EXPOSED))
        return held

    def _contents(self, allocation: Allocation) -> Cell[Held]:
        if allocation not in self._memory:
            self._memory[allocation] = Cell(self._first_contents(allocation))
        return self._memory[allocation]

    def _first_contents(self, allocation: Allocation) -> Held:
        if allocation.kind is Kind.SLOT:
            return ()
        anything = (Span(-UNBOUNDED, UNBOUNDED, EXPOSED if allocation.kind is Kind.EXPOSED else OUTSIDE),)
        if not isinstance(allocation.source, Operation) or (static := static_of(allocation.source)) is None:
            return anything
        relocations = relocations_of(allocation.source)
        if len(relocations) >= _MOST_POINTERS:
            return anything
        pointers = [
            Span(
                offset or 0,
                UNBOUNDED if offset is None else offset + POINTER_SIZE,
                Origin(self._symbol(name)),
            )
            for offset, name in relocations
        ]
        return merged(() if static.is_constant else anything, pointers)

    def _store(self, frame: CallFrame, op: Operation, place: Part, held: _Spans) -> None:
        slots = [span.mark.allocation for span in held if span.mark.allocation.kind is Kind.SLOT]
        for origin in self._targets(frame, place.value):
            home, low, high = origin.moved(place.offset, place.offset)
            self._add(self._contents(home), placed(held, low, high))
            self.slot_stores.update(dict.fromkeys(SlotStore(frame, op, slot, home) for slot in slots))
            if home.kind is Kind.EXPOSED:
                self._escape(span.mark.allocation for span in held)
            elif home.kind is not Kind.SLOT:
                self._escape(slots)
                self.published.update(span.mark.allocation for span in held)

    def _by_effects(self, frame: CallFrame, described: Description) -> None:
        """It may copy from the places that it reads to those that it writes, and keep its other operands."""
        op, effects, _ = described
        reads, writes = _operands_at(op, effects.reads), _operands_at(op, effects.writes)
        is_bounded = effects.reads is not ANYWHERE and effects.writes is not ANYWHERE
        given = [value for inner in op.walk() for value in inner.operands if value not in (*reads, *writes)]
        read = [span for place in reads for span in self._load(frame, memory_at(place), UNBOUNDED)]
        pointers = [value for value in op.operands if is_pointer(value.type)]
        gives_pointer = len(op.results) == 1 and is_pointer(op.results[0].type)
        if pointers and gives_pointer and is_bounded and effects.convergent is None and not effects.atomic:
            # It hands a pointer on, as a mask of its address does.
            origins = [
                Origin(origin.allocation) for value in pointers for origin in self._targets(frame, value)
            ]
            results = [
                *(Span(0, POINTER_SIZE, origin) for origin in origins),
                Span(POINTER_SIZE, UNBOUNDED, OUTSIDE),
            ]
            handed_on = pointers
        else:
            results, handed_on = (
                [Span(0, UNBOUNDED, EXPOSED if op.operands or not is_bounded else OUTSIDE)],
                [],
            )
        lost = [span for value in given if value not in handed_on for span in self.held_by(value, frame)]
        self._reveal(frame, op, lost)
        stored = scattered([*read, Span(0, UNBOUNDED, EXPOSED)] if lost else read)
        for place in writes if stored else ():
            self._store(frame, op, memory_at(place), stored)
        for result in op.results:
            self._define(frame, result, [*results, *scattered(read)])

    def _call(self, frame: CallFrame, described: Description, call: Call) -> None:
        op = described.op
        if not isinstance(call.callee, str):
            self._find_targets(frame, op, call.callee, len(call.arguments))
        for function, callee in frame.callees.get(op, {}).items():
            if callee is None or len(call.arguments) != len(callee.flow.entry.args):
                self._by_effects(frame, described)
            if callee is None:
                continue
            for parameter, value in zip(callee.flow.entry.args, call.arguments, strict=False):
                if parameter not in self._values[callee]:
                    self._reveal(frame, op, self.held_by(value, frame))
                elif parameter_of(function, parameter.index, frame.flow.scope).by_value:
                    self._pass_by_value(callee, parameter, self.held_by(value, frame))
                else:
                    self._define(callee, parameter, self.held_by(value, frame))

    def _receive(self, frame: CallFrame, op: Operation, callee: CallFrame) -> None:
        for result in op.results:
            self._define(frame, result, self.solver.read(self._returned[callee]))

    def _find_targets(self, frame: CallFrame, op: Operation, pointer: SSAValue, arity: int) -> None:
        for function in self._functions_at(frame, pointer, arity):
            if function not in frame.callees.get(op, ()):
                self._frames.add_target(frame, op, function)
                self._start_new_frames()
                if callee := frame.callees[op][function]:
                    self.solver.add(self._receive, frame, op, callee)

    def _functions_at(self, frame: CallFrame, pointer: SSAValue, arity: int) -> Sequence[Operation]:
        symbols = self.program.scope.symbols
        sources = [origin.allocation.source for origin in self._targets(frame, pointer)]
        functions = [source for source in sources if isinstance(source, Operation)]
        if len(functions) == len(sources):
            return [function for function in functions if static_of(function) is None]
        candidates = (symbols[name] for name in self.program.references.address_taken)
        return [
            function
            for function in candidates
            if (flow := self.program.flow(function)) is None or len(flow.entry.args) == arity
        ]

    def _pass_by_value(self, callee: CallFrame, parameter: SSAValue, pointer: _Spans) -> None:
        copy = Allocation(Kind.SLOT, parameter, callee)
        self._define(callee, parameter, _pointer_to(copy))
        self._add(self._contents(copy), self._read((span.mark for span in pointer), 0, UNBOUNDED))

    def _define(self, frame: CallFrame, value: SSAValue, held: _Spans) -> None:
        if cell := self._values[frame].get(value):
            self._add(cell, held)

    def _add(self, cell: Cell[Held], more: _Spans) -> None:
        if not more:
            return
        held = merged(cell.fact, more)
        if cell.fact is _TOO_MANY or len(held) > _MOST_POINTERS:
            self._escape(span.mark.allocation for span in held)
            held = _TOO_MANY
        self.solver.write(cell, held)

    def _reveal(self, frame: CallFrame, op: Operation, held: _Spans) -> None:
        allocations = [span.mark.allocation for span in held]
        if any(allocation.kind is Kind.SLOT for allocation in allocations):
            self.revealing.add((frame, op))
        self._escape(allocations)

    def _escape(self, allocations: Iterable[Allocation]) -> None:
        for allocation in allocations:
            if allocation not in self.escaped and allocation.source is not None:
                self.escaped[allocation] = None
                self.solver.write(self._has_escaped[allocation], True)
                self.solver.add(self._escape_contents, allocation)

    def _escape_contents(self, allocation: Allocation) -> None:
        self._escape([span.mark.allocation for span in self.solver.read(self._contents(allocation))])


def _pointer_to(allocation: Allocation) -> _Spans:
    return [Span(0, POINTER_SIZE, Origin(allocation, 0, 0))]


def _operands_at(op: Operation, places: Places) -> list[SSAValue]:
    return [] if places is ANYWHERE else [op.operands[index] for index in places]


def _displaced(held: _Spans, op: Operation, frame: CallFrame) -> _Spans:
    displacement = displacement_of(op, frame.flow.scope)
    if displacement is None:
        return held
    least = most = displacement.constant
    known = [
        count * scale
        for index, scale in displacement.terms
        if (count := signed_constant_of(index)) is not None
    ]
    if displacement.is_known and len(known) == len(displacement.terms):
        least = most = least + sum(known)
    else:
        least, most = (bound if abs(bound) == UNBOUNDED else least + bound for bound in displacement.reach)
    return [
        span._replace(mark=span.mark.moved(least, most)) if span.start < POINTER_SIZE else span
        for span in held
    ]
