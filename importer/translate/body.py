"""Translates a body's blocks, in an order in which each follows its dominators."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import LocationAttr
from xdsl.ir import Block, SSAValue

from ...dialects import mir
from .. import schema
from ..schema import BlockId, Body, Local, Rvalue, Statement, Terminator
from . import calls, in_place, panics, rvalues
from .emitter import outcome_of
from .flow import Flow
from .frame import Frame
from .locals import Locals
from .refusals import Unsupported
from .types import fields_of, is_empty

_SMALLEST_MARKED_SLOT = 64
"""In optimised code, storage markers serve only to let large slots share the stack."""


class BodyTranslator:
    def __init__(self, frame: Frame, body: Body) -> None:
        self._frame = frame
        self._emit = frame.emit
        self._body = body
        self._flow = Flow(body["blocks"])
        self._locals = Locals(body, self._flow, frame.table, exact=frame.is_exact)
        frame.addressed, frame.hazards = self._locals.addressed, self._locals.hazards
        self._blocks: dict[BlockId, Block] = {}
        self._continued: dict[BlockId, Block] = {}
        """The blocks that carry on in their only predecessor."""
        self._unrolled: dict[tuple[BlockId, BlockId], tuple[int, LocationAttr]] = {}
        """For a back edge, its loop's hint and where that loop is."""
        self._current: BlockId = 0

    def translate(self, parameters: Sequence[SSAValue | None]) -> None:
        """`parameters` has None for those that are not passed."""
        frame, emit = self._frame, self._emit
        for type_id in frame.types.unmeasured.keys() & frame.local_types:
            raise Unsupported(f"the type `{frame.types.unmeasured[type_id]}` is too large to have a layout")
        for local in sorted(self._locals.slots, reverse=True):
            type_id = frame.local_types[local]
            if not frame.table[type_id]["sized"]:
                raise Unsupported(
                    f"a local of the unsized type `{frame.table[type_id]['name']}` is not supported"
                )
            frame.slots[local] = emit.alloca(frame.types[type_id])
            frame.name(local, frame.slots[local])
        self._receive(parameters)
        self._continued[0] = emit.block
        for block in emit.available.walk(self._flow):
            self._current = block
            self._translate_block()
        emit.remove_unused()

    def _receive(self, parameters: Sequence[SSAValue | None]) -> None:
        frame, remaining = self._frame, iter(parameters)
        for local in range(1, self._body["argument_count"] + 1):
            type_id = frame.local_types[local]
            if local == self._body["spread_argument"]:
                parts = [
                    next(remaining) or self._emit.undef(frame.types[field["type"]])
                    for field in fields_of(frame.table[type_id])
                ]
                value = self._emit.aggregate(frame.types[type_id], parts)
            else:
                value = next(remaining)
            if value is not None and not is_empty(frame.table[type_id]):
                frame.name(local, value)
                if frame.unit.checked and frame.function["path"] == calls.DROP_GLUE:
                    # Drop glue takes a raw pointer, but treats it as a `&mut`.
                    value = self._emit.retag(self._emit.borrow(value, mutable=True), protect=True)
                frame.assign((local, []), frame.retagged(value, type_id, protect=True))

    def _translate_block(self) -> None:
        frame, emit, locate = self._frame, self._emit, self._frame.unit.spans.location
        if self._current in self._continued:
            emit.block = self._continued[self._current]
        else:
            emit.block = emit.new_block(self._block(self._current))
            for local, argument in zip(self._locals.arguments[self._current], emit.block.args, strict=True):
                frame.bind(local, argument)
        statements, terminator = self._body["blocks"][self._current]
        for statement in statements:
            try:
                self._statement(statement)
            except Unsupported as refusal:
                frame.refuse(str(refusal))
        emit.location = locate(terminator[1])
        try:
            if self._terminator(terminator):
                return
        except Unsupported as refusal:
            frame.refuse(str(refusal))
        self._go_on(self._flow.successors[self._current])

    def _statement(self, statement: Statement) -> None:
        frame, emit = self._frame, self._emit
        if statement[0] == "live" or statement[0] == "dead":
            if self._has_markers(statement[2]):
                emit.location = frame.unit.spans.location(statement[1])
                (emit.storage_live if statement[0] == "live" else emit.storage_dead)(
                    frame.slots[statement[2]]
                )
            return
        emit.location = frame.unit.spans.location(statement[1])
        match statement:
            case ("assign", _, place, rvalue):
                rvalues.assign(
                    frame, place, rvalue, retag=frame.is_exact and self._is_retagged(place, rvalue)
                )
            case ("set_discriminant", _, place, variant):
                frame.set_variant(enum := frame.walk(*place), variant)
                in_place.require_variant(frame, enum, variant)
            case ("assume", _, condition):
                emit.intrinsic("assume", [frame.value(condition)], [])
            case ("copy_nonoverlapping", _, source, destination, count):
                emit.intrinsic("copy_nonoverlapping", [*map(frame.value, (source, destination, count))], [])
            case ("mention", _, place) if frame.unit.checked:
                frame.walk(*place)
            case _:
                pass

    def _has_markers(self, local: Local) -> bool:
        frame = self._frame
        return local in frame.slots and (
            frame.unit.checked or frame.table[frame.local_types[local]]["size"] >= _SMALLEST_MARKED_SLOT
        )

    def _is_retagged(self, place: schema.Place, rvalue: Rvalue) -> bool:
        """All copies are, but for the temporaries that split up `**p`."""
        local, projections = place
        if projections:
            return True
        is_copy = rvalue[0] == "use" and rvalue[1][0] == "copy"
        return not is_copy or local in self._locals.read_whole or local in self._frame.names

    def _terminator(self, terminator: Terminator) -> bool:
        """Says whether that ended the block."""
        frame, emit = self._frame, self._emit
        match terminator:
            case ("goto", _, _):
                return False
            case ("call", span, call):
                calls.call(frame, call, span)
                if frame.unroll is not None:
                    edges = self._flow.back_edges_around(self._current)
                    self._unrolled |= dict.fromkeys(edges, (frame.unroll, emit.location))
                    frame.unroll = None
                return False
            case ("drop", _, place, glue, _):
                calls.drop(frame, frame.walk(*place), glue)
                return False
            case ("assert", _, operand, expected, message, caller, _):
                condition = frame.value(operand)
                if outcome_of(condition) != expected:
                    holds = condition if expected else emit.unary(mir.NotOp, condition)
                    emit.assert_(holds, message, frame.blame(caller))
                return False
            case ("switch", _, operand, cases, default):
                self._switch(frame.value(operand), cases, default)
            case ("return", _):
                function = emit.block.parent_op()
                assert isinstance(function, mir.FuncOp)
                emit.return_(
                    [emit.reinterpret(frame.read(frame.local(0)), type_) for type_ in function.outputs]
                )
            case ("panic", _, panic):
                panics.panic(frame, panic)
            case ("asm", _, _, _):
                raise Unsupported("inline assembly for another machine is not supported; use `ptx_asm!`")
            case _:
                emit.unreachable()
        return True

    def _switch(self, selector: SSAValue, cases: list[tuple[int, BlockId]], default: BlockId) -> None:
        if mir.is_bool(selector.type):
            targets = dict(cases)
            self._emit.cond_br(
                selector, self._edge(targets.get(1, default)), self._edge(targets.get(0, default))
            )
        else:
            edges = [(mir.wrap(bits, selector.type), self._edge(target)) for bits, target in cases]
            self._emit.switch(selector, edges, self._edge(default))

    def _go_on(self, targets: list[BlockId]) -> None:
        """Leaves a block whose terminator was an ordinary op, or was refused."""
        emit = self._emit
        if not targets:
            emit.unreachable()
        elif len(targets) > 1:
            self._switch(emit.undef(mir.USIZE), list(enumerate(targets[1:])), targets[0])
        elif len(self._flow.predecessors[targets[0]]) == 1:
            self._continued[targets[0]] = emit.block
        else:
            self._jump(targets[0], mir.Edge(self._block(targets[0]), self._arguments(targets[0])))

    def _jump(self, target: BlockId, edge: mir.Edge) -> None:
        emit, location = self._emit, self._emit.location
        unroll, emit.location = self._unrolled.get((self._current, target), (None, location))
        emit.br(*edge, unroll=unroll)
        emit.location = location

    def _edge(self, target: BlockId) -> mir.Edge:
        emit, edge = self._emit, mir.Edge(self._block(target), self._arguments(target))
        if (self._current, target) not in self._unrolled:
            return edge
        # Only `mir.br` carries the hint.
        source, latch = emit.block, emit.new_block()
        emit.block = latch
        self._jump(target, edge)
        emit.block = source
        return mir.Edge(latch)

    def _arguments(self, target: BlockId) -> list[SSAValue]:
        return [self._frame.read(self._frame.local(local)) for local in self._locals.arguments[target]]

    def _block(self, block: BlockId) -> Block:
        if block not in self._blocks:
            types = [
                self._frame.types[self._frame.local_types[local]] for local in self._locals.arguments[block]
            ]
            self._blocks[block] = Block(arg_types=types)
        return self._blocks[block]
