"""Atomic accesses and fences, with Rust's orderings and CUDA's scopes. The place must be aligned to its size."""

from __future__ import annotations

from typing import ClassVar

from xdsl.irdl import irdl_op_definition, operand_def, prop_def, result_def, traits_def
from xdsl.utils.exceptions import VerifyException

from ..effects import Declares, Effects, access
from ..gpu_effects import FENCE
from .attributes import Ordering, OrderingAttr, SyncScopeAttr, Update, UpdateAttr
from .base import MirOp, Pointer, expect_thin, expect_type, kind, pointee_of, same
from .layouts import Layouts
from .memory import expect_writable
from .types import BOOL, USIZE, PtrType, bit_width, is_float, is_integer

_WORD = kind(
    "an integer of at most 64 bits, a float or a raw pointer",
    lambda type_: (
        (is_integer(type_) and bit_width(type_) <= 64) or is_float(type_) or isinstance(type_, PtrType)
    ),
)
_READS = (Ordering.RELAXED, Ordering.ACQUIRE, Ordering.SEQ_CST)
_WRITES = (Ordering.RELAXED, Ordering.RELEASE, Ordering.SEQ_CST)
_FLOAT_UPDATES = (Update.XCHG, Update.ADD, Update.SUB, Update.MIN, Update.MAX)


def _expect_ordering(ordering: OrderingAttr, allowed: tuple[Ordering, ...]) -> None:
    if ordering.data not in allowed:
        raise VerifyException(f"expected one of the orderings {', '.join(allowed)}, got {ordering.data}")


def _of_atomic(op: AtomicOp) -> Effects:
    """Atomic. It polls if it reads, and orders unless it is `relaxed`."""
    orderings = (op.ordering, op.failure) if isinstance(op, AtomicCmpxchgOp) else (op.ordering,)
    return access(
        0,
        reads=not isinstance(op, AtomicStoreOp),
        writes=not isinstance(op, AtomicLoadOp),
        atomic=True,
        orders=any(ordering.data is not Ordering.RELAXED for ordering in orderings),
    )


class AtomicOp(MirOp):
    """An atomic access to the place that its first operand points to."""

    ordering = prop_def(OrderingAttr)
    scope = prop_def(SyncScopeAttr)
    traits = traits_def(Declares(_of_atomic))

    def verify_layouts(self, layouts: Layouts) -> None:
        expect_thin(layouts, pointee_of(self.operands[0]))
        if not isinstance(self, AtomicLoadOp):
            expect_writable(self.operands[0])


@irdl_op_definition
class AtomicLoadOp(AtomicOp):
    """Reads atomically.

    %ready = mir.atomic_load acquire device %flag : !mir.ptr<ui32>
    """

    name = "mir.atomic_load"
    T: ClassVar = same(_WORD)
    place = operand_def(Pointer(T))
    result = result_def(T)
    assembly_format = "$ordering $scope $place attr-dict `:` type($place)"

    def verify_(self) -> None:
        _expect_ordering(self.ordering, _READS)


@irdl_op_definition
class AtomicStoreOp(AtomicOp):
    """Writes atomically.

    mir.atomic_store release device %one, %flag : !mir.ptr<mut ui32>
    """

    name = "mir.atomic_store"
    T: ClassVar = same(_WORD)
    place = operand_def(Pointer(T, mutable=True))
    value = operand_def(T)
    assembly_format = "$ordering $scope $value `,` $place attr-dict `:` type($place)"

    def verify_(self) -> None:
        _expect_ordering(self.ordering, _WRITES)


@irdl_op_definition
class AtomicRmwOp(AtomicOp):
    """Updates a place atomically, and gives its old value. A pointer is updated by a `ui64`, in bytes, but for `xchg`.

    %old = mir.atomic_rmw add relaxed device %count, %one : !mir.ptr<mut ui32>, ui32
    """

    name = "mir.atomic_rmw"
    T: ClassVar = same(_WORD)
    update = prop_def(UpdateAttr)
    place = operand_def(Pointer(T, mutable=True))
    value = operand_def()
    result = result_def(T)
    assembly_format = "$update $ordering $scope $place `,` $value attr-dict `:` type($place) `,` type($value)"

    def verify_(self) -> None:
        type_, update = self.result.type, self.update.data
        by_bytes = isinstance(type_, PtrType) and update is not Update.XCHG
        expect_type("a value", USIZE if by_bytes else type_, self.value.type)
        if is_float(type_) and update not in _FLOAT_UPDATES:
            raise VerifyException(f"expected one of {', '.join(_FLOAT_UPDATES)} on a float, got {update}")


@irdl_op_definition
class AtomicCmpxchgOp(AtomicOp):
    """Writes the new value if the place holds the expected bits. Gives the old value, and whether it wrote.

    The second ordering applies when it does not write.

    %old, %won = mir.atomic_cmpxchg acq_rel acquire device %lock, %zero, %one : !mir.ptr<mut ui32>
    """

    name = "mir.atomic_cmpxchg"
    T: ClassVar = same(_WORD)
    failure = prop_def(OrderingAttr)
    place = operand_def(Pointer(T, mutable=True))
    expected = operand_def(T)
    value = operand_def(T)
    result = result_def(T)
    succeeded = result_def(BOOL)
    assembly_format = "$ordering $failure $scope $place `,` $expected `,` $value attr-dict `:` type($place)"

    def verify_(self) -> None:
        _expect_ordering(self.failure, _READS)


@irdl_op_definition
class FenceOp(MirOp):
    """Orders this thread's accesses around it. At scope `thread` it binds only the compiler.

    mir.fence seq_cst device
    """

    name = "mir.fence"
    ordering = prop_def(OrderingAttr)
    scope = prop_def(SyncScopeAttr)
    traits = traits_def(Declares(FENCE))
    assembly_format = "$ordering $scope attr-dict"

    def verify_(self) -> None:
        _expect_ordering(self.ordering, tuple(Ordering)[1:])


OPS = [AtomicLoadOp, AtomicStoreOp, AtomicRmwOp, AtomicCmpxchgOp, FenceOp]
