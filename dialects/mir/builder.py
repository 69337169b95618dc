"""Creates ops quickly, with their result types worked out and a location on each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from xdsl.dialects.builtin import UNKNOWN_LOC, LocationAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, Block, Operation, SSAValue

from ..xdsl_internals import append_op, new_op, symbol_ref
from . import aggregates, arithmetic, atomics, control, functions, memory, places, statics
from .attributes import (
    NumberAttr,
    Ordering,
    OrderingAttr,
    Param,
    ParamsAttr,
    Predicate,
    PredicateAttr,
    SyncScope,
    SyncScopeAttr,
    Update,
    UpdateAttr,
)
from .base import MirOp, pointee_of, pointer_type
from .control import Edge
from .layouts import Layouts
from .types import BOOL, I8, USIZE, FnType, PtrType, RefType, is_float

_Op = TypeVar("_Op", bound=Operation)
_number = lru_cache(maxsize=1024)(NumberAttr)
_UNIT = UnitAttr()
_PREDICATES = {predicate: PredicateAttr(predicate) for predicate in Predicate}


class OpBuilder:
    """Appends ops to `block`, or puts them in front of `before` if that is set. It checks nothing."""

    def __init__(self, layouts: Layouts, block: Block, location: LocationAttr = UNKNOWN_LOC) -> None:
        self.layouts = layouts
        self.block = block
        self.before: Operation | None = None
        self.location = location

    def insert(self, op: _Op) -> _Op:
        op.location = self.location
        if self.before is not None and self.before.parent is not None:
            self.before.parent.insert_op_before(op, self.before)
        else:
            append_op(op, self.block)
        return op

    def create(
        self,
        kind: type[_Op],
        operands: Sequence[SSAValue] = (),
        results: Sequence[Attribute] = (),
        **settings: Attribute | int | None,
    ) -> _Op:
        """Any op. True is a flag, another integer is a number, and None and False are left out."""
        properties = {
            key: _UNIT if value is True else _number(value) if isinstance(value, int) else value
            for key, value in settings.items()
            if value is not None and value is not False
        }
        return self.insert(new_op(kind, operands, results, properties, self.location))

    def _value(
        self,
        kind: type[MirOp],
        operands: Sequence[SSAValue],
        type_: Attribute,
        **settings: Attribute | int | None,
    ) -> SSAValue:
        return self.create(kind, operands, (type_,), **settings).results[0]

    def constant(self, value: int | float, type_: Attribute) -> SSAValue:
        """For a float type, a Python float is the value and an int is its bits."""
        if isinstance(value, float):
            assert is_float(type_)
            value = arithmetic.float_to_bits(value, type_.bitwidth)
        return self._value(arithmetic.ConstantOp, (), type_, value=int(value))

    def undef(self, type_: Attribute) -> SSAValue:
        return self._value(arithmetic.UndefOp, (), type_)

    def binary(self, kind: type[MirOp], lhs: SSAValue, rhs: SSAValue, *, unchecked: bool = False) -> SSAValue:
        """`AddOp` to `ShrOp`."""
        return self._value(kind, (lhs, rhs), lhs.type, unchecked=unchecked)

    def unary(self, kind: type[MirOp], source: SSAValue) -> SSAValue:
        return self._value(kind, (source,), source.type)

    def overflowing(self, kind: type[MirOp], lhs: SSAValue, rhs: SSAValue) -> Sequence[SSAValue]:
        return self.create(kind, (lhs, rhs), (lhs.type, BOOL)).results

    def cmp(self, predicate: Predicate, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
        return self._value(arithmetic.CmpOp, (lhs, rhs), BOOL, predicate=_PREDICATES[predicate])

    def three_way(self, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
        return self._value(arithmetic.ThreeWayOp, (lhs, rhs), I8)

    def select(self, condition: SSAValue, if_true: SSAValue, if_false: SSAValue) -> SSAValue:
        return self._value(arithmetic.SelectOp, (condition, if_true, if_false), if_true.type)

    def cast(self, kind: type[MirOp], source: SSAValue, type_: Attribute) -> SSAValue:
        """Any op of `casts`. A cast to the same type is no op at all."""
        return source if source.type == type_ else self._value(kind, (source,), type_)

    def aggregate(self, type_: Attribute, fields: Sequence[SSAValue], variant: int | None = None) -> SSAValue:
        return self._value(aggregates.AggregateOp, fields, type_, variant=variant)

    def extract(self, source: SSAValue, index: int, variant: int | None = None) -> SSAValue:
        type_ = self.layouts.field(source.type, index, variant).type
        return self._value(aggregates.ExtractOp, (source,), type_, index=index, variant=variant)

    def discriminant(self, source: SSAValue, type_: Attribute) -> SSAValue:
        return self._value(aggregates.DiscriminantOp, (source,), type_)

    def alloca(self, type_: Attribute) -> SSAValue:
        """A slot, at the start of the entry block."""
        op = new_op(places.AllocaOp, (), (PtrType(type_, True),), {}, self.location)
        region = self.block.parent
        entry = region.blocks[0] if region else self.block
        if entry.first_op:
            entry.insert_op_before(op, entry.first_op)
        else:
            entry.add_op(op)
        return op.results[0]

    def storage_live(self, slot: SSAValue) -> None:
        self.create(places.StorageLiveOp, (slot,))

    def storage_dead(self, slot: SSAValue) -> None:
        self.create(places.StorageDeadOp, (slot,))

    def field(self, base: SSAValue, index: int, variant: int | None = None) -> SSAValue:
        type_ = places.projected(base, self.layouts.field(pointee_of(base), index, variant).type)
        return self._value(places.FieldOp, (base,), type_, index=index, variant=variant)

    def index(self, base: SSAValue, index: SSAValue) -> SSAValue:
        return self._value(
            places.IndexOp, (base, index), places.projected(base, places.element_of(pointee_of(base)))
        )

    def offset(self, base: SSAValue, count: SSAValue, *, wrapping: bool = False) -> SSAValue:
        return self._value(places.OffsetOp, (base, count), base.type, wrapping=wrapping)

    def wide_ptr(self, data: SSAValue, metadata: SSAValue, type_: Attribute) -> SSAValue:
        return self._value(places.WidePtrOp, (data, metadata), type_)

    def metadata(self, source: SSAValue) -> SSAValue:
        return self._value(places.MetadataOp, (source,), self.layouts.metadata(pointee_of(source)) or USIZE)

    def size_of_val(self, source: SSAValue) -> SSAValue:
        return self._value(places.SizeOfValOp, (source,), USIZE)

    def align_of_val(self, source: SSAValue) -> SSAValue:
        return self._value(places.AlignOfValOp, (source,), USIZE)

    def borrow(self, place: SSAValue, *, mutable: bool = False) -> SSAValue:
        return self._value(
            places.BorrowOp, (place,), RefType(pointee_of(place), mutable, pointer_type(place).space)
        )

    def retag(self, source: SSAValue, *, protect: bool = False) -> SSAValue:
        return self._value(places.RetagOp, (source,), source.type, protect=protect)

    def address_of(self, symbol: str, type_: Attribute) -> SSAValue:
        return self._value(statics.AddressOfOp, (), type_, target=symbol_ref(symbol))

    def load(self, place: SSAValue, *, align: int | None = None, volatile: bool = False) -> SSAValue:
        return self._value(memory.LoadOp, (place,), pointee_of(place), align=align, volatile=volatile)

    def store(
        self, value: SSAValue, place: SSAValue, *, align: int | None = None, volatile: bool = False
    ) -> None:
        self.create(memory.StoreOp, (value, place), align=align, volatile=volatile)

    def copy(self, source: SSAValue, place: SSAValue, *, align: int | None = None) -> None:
        self.create(memory.CopyOp, (source, place), align=align)

    def fill(self, value: SSAValue, place: SSAValue, *, align: int | None = None) -> None:
        self.create(memory.FillOp, (value, place), align=align)

    def load_discriminant(self, place: SSAValue, type_: Attribute, *, align: int | None = None) -> SSAValue:
        return self._value(memory.LoadDiscriminantOp, (place,), type_, align=align)

    def set_variant(self, place: SSAValue, variant: int, *, align: int | None = None) -> None:
        self.create(memory.SetVariantOp, (place,), variant=variant, align=align)

    def atomic_load(self, place: SSAValue, ordering: Ordering, scope: SyncScope) -> SSAValue:
        return self._value(atomics.AtomicLoadOp, (place,), pointee_of(place), **_atomic(ordering, scope))

    def atomic_store(self, value: SSAValue, place: SSAValue, ordering: Ordering, scope: SyncScope) -> None:
        self.create(atomics.AtomicStoreOp, (place, value), (), **_atomic(ordering, scope))

    def atomic_rmw(
        self, update: Update, place: SSAValue, value: SSAValue, ordering: Ordering, scope: SyncScope
    ) -> SSAValue:
        settings = _atomic(ordering, scope, update=UpdateAttr(update))
        return self._value(atomics.AtomicRmwOp, (place, value), pointee_of(place), **settings)

    def atomic_cmpxchg(
        self,
        place: SSAValue,
        expected: SSAValue,
        value: SSAValue,
        success: Ordering,
        failure: Ordering,
        scope: SyncScope,
    ) -> Sequence[SSAValue]:
        settings = _atomic(success, scope, failure=OrderingAttr(failure))
        return self.create(
            atomics.AtomicCmpxchgOp, (place, expected, value), (value.type, BOOL), **settings
        ).results

    def fence(self, ordering: Ordering, scope: SyncScope) -> None:
        self.create(atomics.FenceOp, (), (), **_atomic(ordering, scope))

    def call(
        self, symbol: str, arguments: Sequence[SSAValue], outputs: Sequence[Attribute]
    ) -> Sequence[SSAValue]:
        return self.create(functions.CallOp, arguments, outputs, callee=symbol_ref(symbol)).results

    def call_indirect(self, callee: SSAValue, arguments: Sequence[SSAValue]) -> Sequence[SSAValue]:
        assert isinstance(callee.type, FnType)
        return self.create(functions.CallIndirectOp, (callee, *arguments), callee.type.outputs).results

    def intrinsic(
        self,
        name: str,
        arguments: Sequence[SSAValue],
        outputs: Sequence[Attribute],
        params: Sequence[Param] = (),
    ) -> Sequence[SSAValue]:
        return self.insert(functions.IntrinsicOp.call(name, arguments, outputs, params)).results

    def br(self, block: Block, arguments: Sequence[SSAValue] = (), *, unroll: int | None = None) -> None:
        hint = {} if unroll is None else {"unroll": NumberAttr(unroll)}
        self.insert(control.BrOp.branch(None, [Edge(block, arguments)], **hint))

    def cond_br(self, condition: SSAValue, if_true: Edge, if_false: Edge) -> None:
        self.insert(control.CondBrOp.branch(condition, [if_true, if_false]))

    def switch(self, selector: SSAValue, cases: Sequence[tuple[int, Edge]], default: Edge) -> None:
        edges = [*(edge for _, edge in cases), default]
        self.insert(
            control.SwitchOp.branch(selector, edges, cases=ParamsAttr(tuple(value for value, _ in cases)))
        )

    def return_(self, values: Sequence[SSAValue] = ()) -> None:
        self.create(control.ReturnOp, values)

    def unreachable(self) -> None:
        self.create(control.UnreachableOp)

    def panic(self, message: str, details: Sequence[SSAValue] = ()) -> None:
        self.create(control.PanicOp, details, message=StringAttr(message))

    def assert_(self, condition: SSAValue, message: str, details: Sequence[SSAValue] = ()) -> None:
        self.create(control.AssertOp, (condition, *details), message=StringAttr(message))

    def unsupported(self, reason: str) -> None:
        self.create(control.UnsupportedOp, reason=StringAttr(reason))


def _atomic(ordering: Ordering, scope: SyncScope, **others: Attribute) -> dict[str, Attribute]:
    return {"ordering": OrderingAttr(ordering), "scope": SyncScopeAttr(scope), **others}
