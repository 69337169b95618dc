"""Traces the pointers in a value back to the stack slots, arguments and statics that they point into."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from xdsl.ir import Attribute, Operation, SSAValue

from ...dialects import mir
from .editing import ops_of
from .slots import Step, projection_steps

Path = tuple[Step, ...]
_MAX_PATH = 6


class Part(NamedTuple):
    """The pointers in one field of a value, or of what the slot `value` holds."""

    value: SSAValue
    path: Path = ()
    stored: bool = False


class Argument(NamedTuple):
    position: int
    path: Path


class Origins:
    """One example of a slot and of a static, and all the arguments."""

    def __init__(self) -> None:
        self.slot: Operation | None = None
        self.static: Operation | None = None
        self.arguments: set[Argument] = set()

    def absorb(self, other: Origins) -> bool:
        before = self.slot, self.static, len(self.arguments)
        self.slot, self.static = self.slot or other.slot, self.static or other.static
        self.arguments |= other.arguments
        return before != (self.slot, self.static, len(self.arguments))


class Tracer:
    """Follows what it is sure of, and gives up on the rest: integers, and memory behind other pointers."""

    def __init__(
        self, function: mir.FuncOp, layouts: mir.Layouts, returned: Mapping[str, set[Argument]]
    ) -> None:
        self.layouts = layouts
        self.returned = returned
        """The arguments that each function may return."""
        self.entry = function.body.blocks[0]
        self.places: dict[SSAValue, Part] = {}
        """For each pointer that is known to point into a slot, the part of the slot."""
        self.passed: dict[SSAValue, list[SSAValue]] = defaultdict(list)
        self.written: dict[SSAValue, list[tuple[Path, Part]]] = defaultdict(list)
        self.known: dict[Part, Origins] = {}
        self._pointer_types: dict[Attribute, bool] = {}
        ops = ops_of(function)
        self._find_places([op.result for op in ops if isinstance(op, mir.AllocaOp)])
        for op in ops:
            for edge in op.edges if isinstance(op, mir.BranchOp) else ():
                for argument, value in zip(edge.block.args, edge.arguments, strict=True):
                    self.passed[argument].append(value)
            if (write := self.write(op)) and (place := self.places.get(write[0])):
                path = (*place.path, Step(None)) if isinstance(op, mir.FillOp) else place.path
                self.written[place.value].append((path, write[1]))

    def _find_places(self, pending: list[SSAValue]) -> None:
        self.places = {slot: Part(slot, (), True) for slot in pending}
        while pending:
            pointer = pending.pop()
            for use in pointer.uses:
                if (steps := projection_steps(use.operation, self.layouts)) is not None:
                    slot, path, _ = self.places[pointer]
                    self.places[use.operation.results[0]] = Part(slot, path + steps, True)
                    pending.append(use.operation.results[0])

    def write(self, op: Operation) -> tuple[SSAValue, Part] | None:
        """The place that `op` writes, and what it writes there."""
        match op:
            case (
                mir.StoreOp() | mir.FillOp() | mir.AtomicStoreOp() | mir.AtomicRmwOp() | mir.AtomicCmpxchgOp()
            ):
                return (op.place, Part(op.value)) if self._holds_pointer(op.value.type) else None
            case mir.CopyOp() if op.source in self.places and self._holds_pointer(mir.pointee_of(op.source)):
                return op.place, self.places[op.source]
            case _:
                return None

    def origins(self, start: Part) -> Origins:
        """Each part is visited once, however many questions reach it."""
        consumers: dict[Part, list[Part]] = defaultdict(list)
        pending = [start]
        while pending:
            part = pending.pop()
            if part not in self.known:
                self.known[part] = self._own_origins(part)
                for source in self._sources(part):
                    source = source._replace(path=source.path[:_MAX_PATH])
                    consumers[source].append(part)
                    pending.append(source)
        pending = list(consumers)
        while pending:
            part = pending.pop()
            pending += [user for user in consumers[part] if self.known[user].absorb(self.known[part])]
        return self.known[start]

    def _own_origins(self, part: Part) -> Origins:
        origins, owner = Origins(), part.value.owner
        if isinstance(owner, mir.AllocaOp) and not part.stored:
            origins.slot = owner
        elif isinstance(owner, mir.AddressOfOp):
            origins.static = owner
        elif owner is self.entry and self._holds_pointer(part.value.type):
            origins.arguments.add(Argument(self.entry.args.index(part.value), part.path))
        return origins

    def _sources(self, part: Part) -> Iterator[Part]:
        value, path, stored = part
        if stored:
            for place, source in self.written[value]:
                if all(map(_may_overlap, place, path)):
                    yield source._replace(path=source.path + path[len(place) :])
            return
        if not self._holds_pointer(value.type):
            return
        match op := value.owner:
            case mir.AggregateOp():
                for index, field in enumerate(op.operands):
                    if not path or _may_overlap(path[0], Step(index, op.number("variant"))):
                        yield Part(field, path[1:])
            case mir.ExtractOp():
                yield Part(op.source, (Step(op.index.data, op.number("variant")), *path))
            case mir.RetagOp() | mir.SelectOp():
                yield from (Part(operand, path) for operand in op.operands)
            case mir.FieldOp() | mir.IndexOp() | mir.OffsetOp() | mir.BorrowOp():
                yield Part(op.operands[0])
            case mir.PtrCastOp() | mir.WidePtrOp() | mir.TransmuteOp():
                yield Part(op.operands[0])
            case mir.LoadOp() if place := self.places.get(op.place):
                yield place._replace(path=place.path + path)
            case mir.CallOp():
                yield from (
                    Part(op.operands[a.position], a.path)
                    for a in sorted_arguments(self.returned.get(op.symbol, set()))
                )
            case _:
                yield from (Part(source, path) for source in self.passed.get(value, ()))

    def _holds_pointer(self, type_: Attribute) -> bool:
        if isinstance(type_, mir.PointerType):
            return True
        if type_ not in self._pointer_types:
            fields = [field.type for variant in self.layouts.of(type_).variants for field in variant.fields]
            parts = [type_.element] if isinstance(type_, mir.ArrayType) else fields
            self._pointer_types[type_] = any(map(self._holds_pointer, parts))
        return self._pointer_types[type_]


def sorted_arguments(arguments: set[Argument]) -> list[Argument]:
    """In an order that is the same in every run, so that the example of a slot is too."""
    return sorted(arguments, key=repr)


def _may_overlap(a: Step, b: Step) -> bool:
    return a.variant == b.variant and (
        a.in_union or None in (a.position, b.position) or a.position == b.position
    )
