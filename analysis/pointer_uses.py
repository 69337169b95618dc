"""Which of a kernel's arguments can reach an atomic operation.

It follows pointers through values, calls and memory, and errs toward yes. Each call site gets its own view of its
callee, within a budget, so that a helper which two arguments pass through does not confuse them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from ..dialects import mir
from ..dialects.effects import ANYWHERE, effects_of
from .call_graph import CallGraph

_OPS_IN_SEPARATE_VIEWS = 20_000
_MAX_OFFSET = 512
_EXPOSED = "exposed"


class _Pointer(NamedTuple):
    """A value holds, at offset `at`, a pointer to `offset` in `base`. None is any offset."""

    at: int | None
    base: Hashable
    """An argument's index, a static's name, or a stack slot."""
    offset: int | None


@dataclass
class AtomicUses:
    """Indexes of a kernel's source arguments."""

    accessed: set[int] = field(default_factory=set[int])
    written: set[int] = field(default_factory=set[int])


def atomic_uses(graph: CallGraph, layouts: mir.Layouts) -> dict[mir.FuncOp, AtomicUses]:
    """For each kernel that can reach an atomic operation at all."""
    atomic = [
        item
        for item, body in graph.bodies.items()
        if any(_is_atomic(op) or _may_be_atomic(op) for op in body)
    ]
    return {
        kernel: _Flow(graph, layouts).run(kernel)
        for kernel in graph.with_callers(atomic)
        if isinstance(kernel, mir.FuncOp) and kernel.is_kernel
    }


def _is_atomic(op: Operation) -> bool:
    return effects_of(op).atomic and effects_of(op).writes is not ANYWHERE


def _may_be_atomic(op: Operation) -> bool:
    return type(op) is mir.IntrinsicOp and effects_of(op).atomic and effects_of(op).writes is ANYWHERE


_COPIES = {mir.PtrCastOp, mir.TransmuteOp, mir.BorrowOp, mir.RetagOp, mir.SelectOp, mir.WidePtrOp}


def _plus(offset: int | None, more: int | None) -> int | None:
    return None if offset is None or more is None or offset + more > _MAX_OFFSET else offset + more


def _window(held: Iterable[_Pointer], start: int | None, size: int) -> list[_Pointer]:
    """The pointers in `size` bytes from `start`."""
    return [
        pointer._replace(at=None if pointer.at is None or start is None else pointer.at - start)
        for pointer in (held if size >= mir.POINTER_SIZE else ())
        if pointer.at is None or start is None or 0 <= pointer.at - start < size
    ]


def _anywhere(held: Iterable[_Pointer]) -> list[_Pointer]:
    return [_Pointer(None, pointer.base, None) for pointer in held]


class _View:
    """One function, as one call site sees it."""

    def __init__(self, function: mir.FuncOp, caller: _View | None) -> None:
        self.function = function
        self.callers: frozenset[mir.FuncOp] = (caller.callers if caller else frozenset[mir.FuncOp]()) | {
            function
        }
        self.held: defaultdict[SSAValue, set[_Pointer]] = defaultdict(set)
        self.returned: set[_Pointer] = set()
        self.callees: dict[Operation, _View] = {}
        self.dependants: dict[_View, None] = {}


class _Flow:
    def __init__(self, graph: CallGraph, layouts: mir.Layouts) -> None:
        self._graph, self._layouts = graph, layouts
        self._memory: defaultdict[Hashable, set[_Pointer]] = defaultdict(set)
        self._readers: defaultdict[Hashable, dict[_View, None]] = defaultdict(dict)
        self._shared: dict[mir.FuncOp, _View] = {}
        self._pending: dict[_View, None] = {}
        self._budget = _OPS_IN_SEPARATE_VIEWS
        self._uses = AtomicUses()

    def run(self, kernel: mir.FuncOp) -> AtomicUses:
        for item in self._graph.reached():
            if isinstance(item, mir.StaticOp):
                relocations = item.storage.data.relocations
                self._memory[item.symbol].update(_Pointer(r.offset, r.symbol, None) for r in relocations)
        root = self._new_view(kernel, None)
        for argument in kernel.body.blocks[0].args:
            is_first = isinstance(argument.type, mir.PointerType | mir.DisjointSliceType)
            if not mir.is_scalar(argument.type):
                root.held[argument].add(_Pointer(0 if is_first else None, argument.index, None))
        while self._pending:
            view, _ = self._pending.popitem()
            for op in self._graph.bodies[view.function]:
                self._step(view, op)
        return self._uses

    def _new_view(self, function: mir.FuncOp, caller: _View | None) -> _View:
        view = _View(function, caller)
        self._budget -= len(self._graph.bodies[function])
        self._pending[view] = None
        return view

    def _grow(self, known: set[_Pointer], more: Iterable[_Pointer], watchers: Iterable[_View]) -> None:
        size = len(known)
        known.update(more)
        if len(known) > size:
            self._pending.update(dict.fromkeys(watchers))

    def _read(self, view: _View, places: Iterable[_Pointer], size: int) -> list[_Pointer]:
        found: list[_Pointer] = []
        for place in places:
            self._readers[place.base][view] = None
            found += _window(self._memory[place.base], place.offset, size)
        return found

    def _write(self, places: Iterable[_Pointer], held: Sequence[_Pointer] | set[_Pointer]) -> None:
        for place in places if held else ():
            moved = [pointer._replace(at=_plus(pointer.at, place.offset)) for pointer in held]
            self._grow(self._memory[place.base], moved, self._readers[place.base])

    def _size(self, value: SSAValue) -> int:
        return self._layouts.of(value.type).size

    def _step(self, view: _View, op: Operation) -> None:
        # A value is visited before its uses, so only block arguments and memory need another round.
        found = self._effects(view, op, [view.held[operand] for operand in op.operands])
        for result in op.results if found else ():
            if self._size(result) >= mir.POINTER_SIZE:
                view.held[result].update(found)

    def _effects(self, view: _View, op: Operation, inputs: Sequence[set[_Pointer]]) -> Sequence[_Pointer]:
        """Apply `op`, and give the pointers that its results may hold."""
        match op:
            case mir.AllocaOp():
                return [_Pointer(0, (view, op), 0)]
            case mir.AddressOfOp():
                return [_Pointer(0, op.symbol, 0)]
            case mir.FromExposedOp():
                return self._read(view, [_Pointer(None, _EXPOSED, None)], mir.POINTER_SIZE)
            case mir.CallOp() | mir.CallIndirectOp():
                return self._call(view, op, inputs[isinstance(op, mir.CallIndirectOp) :])
            case mir.IntrinsicOp() if _may_be_atomic(op):
                # Its address may be an integer. Which operand it writes is unknown, so none becomes writable.
                exposed = self._read(view, [_Pointer(None, _EXPOSED, None)], mir.POINTER_SIZE)
                self._note_atomic(chain(exposed, *inputs), writes=False)
                return self._opaque(view, op, inputs)
            case _ if not any(inputs):
                return ()
            case _ if type(op) in _COPIES:
                return [pointer for held in inputs for pointer in held]
            case mir.FieldOp():
                pointee = mir.pointee_of(op.base)
                offset = self._layouts.field(pointee, op.index.data, op.number("variant")).offset
                offset = None if self._layouts.metadata(pointee) else offset
                return [_Pointer(0, p.base, _plus(p.offset, offset)) for p in inputs[0]]
            case mir.IndexOp() | mir.OffsetOp():
                return [_Pointer(0, pointer.base, None) for pointer in inputs[0]]
            case mir.ExtractOp():
                offset = self._layouts.field(op.source.type, op.index.data, op.number("variant")).offset
                return _window(inputs[0], offset, self._size(op.result))
            case mir.AggregateOp():
                type_, variant = op.result.type, op.number("variant")
                return [
                    pointer._replace(at=_plus(pointer.at, self._layouts.field(type_, index, variant).offset))
                    for index, held in enumerate(inputs)
                    for pointer in held
                ]
            case mir.LoadOp():
                return self._read(view, inputs[0], self._size(op.result))
            case mir.StoreOp():
                self._write(inputs[1], inputs[0])
            case mir.FillOp():
                self._write(inputs[1], _anywhere(inputs[0]))
            case mir.CopyOp():
                size = self._layouts.of(mir.pointee_of(op.source)).size
                self._write(inputs[1], self._read(view, inputs[0], size))
            case mir.ExposeAddressOp():
                self._write([_Pointer(None, _EXPOSED, None)], _anywhere(inputs[0]))
            case mir.BranchOp():
                for edge in op.edges:
                    for target, value in zip(edge.block.args, edge.arguments, strict=True):
                        self._grow(view.held[target], view.held[value], [view])
            case mir.ReturnOp():
                self._grow(view.returned, inputs[0], view.dependants)
            case mir.AtomicOp() | mir.IntrinsicOp():
                return self._opaque(view, op, inputs)
            case _:
                pass
        return ()

    def _opaque(self, view: _View, op: Operation, inputs: Sequence[set[_Pointer]]) -> Sequence[_Pointer]:
        """It may copy between the places that it is given, and return what they hold."""
        given = _anywhere(pointer for held in inputs for pointer in held)
        contents = _anywhere(self._read(view, given, mir.POINTER_SIZE))
        if not _is_atomic(op):
            self._write(given, contents)
            return given + contents
        self._note_atomic(inputs[0], writes=bool(effects_of(op).writes))
        self._write(inputs[0], _anywhere(pointer for held in inputs[1:] for pointer in held))
        return contents

    def _note_atomic(self, places: Iterable[_Pointer], *, writes: bool) -> None:
        arguments = {place.base for place in places if isinstance(place.base, int)}
        self._uses.accessed |= arguments
        if writes:
            self._uses.written |= arguments

    def _call(self, view: _View, op: Operation, arguments: Sequence[set[_Pointer]]) -> Sequence[_Pointer]:
        direct = isinstance(op, mir.CallOp)
        found: list[_Pointer] = []
        for function in [self._graph.items[op.symbol]] if direct else self._graph.address_taken:
            if not isinstance(function, mir.FuncOp) or len(function.inputs) != len(arguments):
                continue
            if function.is_declaration:
                found += self._opaque(view, op, arguments)
                continue
            if direct and op not in view.callees and self._budget > 0 and function not in view.callers:
                view.callees[op] = self._new_view(function, view)
            if op not in view.callees and function not in self._shared:
                self._shared[function] = self._new_view(function, view)
            callee = view.callees.get(op) or self._shared[function]
            callee.dependants[view] = None
            for parameter, held in zip(function.body.blocks[0].args, arguments, strict=True):
                self._grow(callee.held[parameter], held, [callee])
            found += callee.returned
        return found
