"""An op builder that emits few ops: it reuses constants, and sees through the aggregates that it built."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from xdsl.ir import Attribute, Block, Operation, SSAValue

from ...analysis.ssa import Definitions
from ...dialects import mir
from ...dialects.mir.scalars import rule_of


class Emitter(mir.OpBuilder):
    """Blocks must be filled in the order of `available.walk`."""

    def __init__(self, layouts: mir.Layouts, block: Block, *, checked: bool) -> None:
        super().__init__(layouts, block)
        self.available = Definitions[Hashable, SSAValue]()
        """What dominating code has defined."""
        self.checked = checked
        self._disposable: list[Operation] = []

    def define(self, key: Hashable, value: SSAValue) -> SSAValue:
        self.available.define(key, value)
        return value

    def new_block(self, block: Block | None = None) -> Block:
        """Puts a block at the end of the function."""
        block = block or Block()
        assert self.block.parent is not None
        self.block.parent.add_block(block)
        return block

    def remove_unused(self) -> None:
        for op in reversed(self._disposable):
            if op.results[0].first_use is None:
                op.detach()
                op.drop_all_references()

    def _note_disposable(self, value: SSAValue) -> SSAValue:
        assert isinstance(value.owner, Operation)
        self._disposable.append(value.owner)
        return value

    def constant(self, value: int | float, type_: Attribute) -> SSAValue:
        assert isinstance(value, int)
        key = (value, id(type_))
        return self.available.current(key) or self.define(
            key, self._note_disposable(super().constant(value, type_))
        )

    def undef(self, type_: Attribute) -> SSAValue:
        return self._note_disposable(super().undef(type_))

    def cmp(self, predicate: mir.Predicate, lhs: SSAValue, rhs: SSAValue) -> SSAValue:
        value = super().cmp(predicate, lhs, rhs)
        return value if outcome_of(value) is None else self._note_disposable(value)

    def aggregate(self, type_: Attribute, fields: Sequence[SSAValue], variant: int | None = None) -> SSAValue:
        value = super().aggregate(type_, fields, variant)
        # To the checker, building an invalid value is UB even if nothing uses it.
        return value if self.checked else self._note_disposable(value)

    def extract(self, source: SSAValue, index: int, variant: int | None = None) -> SSAValue:
        owner = source.owner
        if type(owner) is mir.AggregateOp and owner.number("variant") == variant:
            return owner.operands[index]
        return self._note_disposable(super().extract(source, index, variant))

    def field(self, base: SSAValue, index: int, variant: int | None = None) -> SSAValue:
        # To the checker, a slot's address changes each time that its storage begins.
        if self.checked:
            return super().field(base, index, variant)
        key = (id(base), index, variant)
        return self.available.current(key) or self.define(key, super().field(base, index, variant))

    def require(self, condition: SSAValue, complaint: str) -> None:
        """Tells the checker that it is UB if the condition is false."""
        if self.checked:
            self.intrinsic("require", [condition], [], [complaint])

    def reinterpret(self, value: SSAValue, type_: Attribute) -> SSAValue:
        """The same bytes as a type of the same size."""
        have = value.type
        if have is type_ or have == type_:
            return value
        if (
            isinstance(have, mir.PointerType)
            and isinstance(type_, mir.PtrType)
            and self.layouts.metadata(have.pointee) == self.layouts.metadata(type_.pointee)
            # A transmute has the checker look at the vtable.
            and not (self.checked and self.layouts.metadata(have.pointee) == mir.VTABLE)
        ):
            return self.cast(mir.PtrCastOp, value, type_)
        return self.cast(mir.TransmuteOp, value, type_)

    def point_to(self, pointer: SSAValue, pointee: Attribute) -> SSAValue:
        """The same address, as a raw pointer to another type."""
        return self.cast(mir.PtrCastOp, pointer, mir.PtrType(pointee, mir.pointer_type(pointer).mutable))

    def writable(self, pointer: SSAValue) -> SSAValue:
        """MIR writes through `*const T` once its optimiser has dropped a cast."""
        type_ = mir.pointer_type(pointer)
        return (
            pointer if type_.mutable else self.cast(mir.PtrCastOp, pointer, mir.PtrType(type_.pointee, True))
        )

    def vtable_entry(self, vtable: SSAValue, slot: int, type_: Attribute) -> SSAValue:
        entries = self.point_to(vtable, type_)
        return self.load(self.offset(entries, self.constant(slot, mir.USIZE)) if slot else entries)


def constant_of(value: SSAValue) -> int | None:
    return value.owner.value if isinstance(value.owner, mir.ConstantOp) else None


def outcome_of(condition: SSAValue) -> bool | None:
    """Of a comparison of two integer constants, such as rustc makes for `array[0]` and for `x % 32`."""
    op = condition.owner
    if not isinstance(op, mir.CmpOp) or not mir.is_integer(op.operands[0].type):
        return None
    left, right = map(constant_of, op.operands)
    if left is None or right is None or (rule := rule_of(op)) is None:
        return None
    return bool(rule(left, right))
