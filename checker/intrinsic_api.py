"""What the `interpret` function of an intrinsic's table row is given.

It is called as `interpret(call, *arguments)`, with values as `values` describes them. It returns the
result, a tuple of several, or None. Integers are wrapped and floats rounded to the result's type:

    lambda call, x: wrap(x, call.width).bit_count()

A row that waits for other threads is a generator:

    def shuffle_xor(call: Call, mask: int, value: int, distance: int) -> Waiting[int]:
        values = yield from call.exchange(mask, value)
        return values[call.lane ^ distance]
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypeVar

from .faults import NotModelled, Undefined
from .floats import BF16, F16, F32, F64, FORMATS, FloatFormat
from .values import Bytes, Dim3, Pointer, Value, Variant, wrap

if TYPE_CHECKING:
    from xdsl.ir import Attribute

__all__ = [
    "BF16",
    "F16",
    "F32",
    "F64",
    "FORMATS",
    "Bytes",
    "Call",
    "FloatFormat",
    "Interpret",
    "NotModelled",
    "Pointer",
    "Undefined",
    "Value",
    "Variant",
    "Waiting",
    "wrap",
]

_T = TypeVar("_T")
Waiting: TypeAlias = Generator[None, None, _T]
Interpret: TypeAlias = Callable[..., Value]
ScopeName: TypeAlias = Literal["block", "cluster", "device", "system"]
OrderingName: TypeAlias = Literal["relaxed", "acquire", "release", "acq_rel", "seq_cst"]


class Call(Protocol):
    """One thread's call of an intrinsic. Every memory access is checked as a load or store would be."""

    name: str
    params: tuple[Any, ...]
    """The op's parameters: an `int`, `bool` or `str` for each such attribute, else the attribute."""
    argument_types: tuple[Attribute, ...]
    result_types: tuple[Attribute, ...]
    width: int
    """The bits in the first argument."""

    thread_index: Dim3
    block_index: Dim3
    block_shape: Dim3
    grid_shape: Dim3
    cluster_shape: Dim3
    thread_rank: int
    """The thread's number in its block; the warp is `thread_rank // 32`."""
    lane: int
    block_rank: int
    """The block's number in its cluster."""
    dynamic_shared_bytes: int
    thread_state: dict[Hashable, Any]
    """For a family's own bookkeeping, such as copies in flight. It lasts as long as the thread."""
    cluster_state: dict[Hashable, Any]
    """The same for a cluster, or a lone block. Shared addresses are distinct within one, so are good keys."""

    def clock(self) -> int:
        """A repeatable count that only grows."""
        ...

    def print(self, text: str) -> None: ...

    def size_of(self, type: Attribute) -> int: ...

    def align_of(self, type: Attribute) -> int: ...

    def load(self, pointer: Pointer, type: Attribute, align: int | None = None) -> Value: ...

    def store(self, pointer: Pointer, type: Attribute, value: Value, align: int | None = None) -> None: ...

    def read(self, pointer: Pointer, size: int, align: int = 1) -> bytes:
        """Bytes that must be initialised. To compare memory, read both sides."""
        ...

    def read_raw(self, pointer: Pointer, size: int, align: int = 1) -> Bytes:
        """Bytes as they are, with their provenance, initialised or not."""
        ...

    def write(self, pointer: Pointer, data: bytes | Bytes, align: int = 1) -> None: ...

    def copy(
        self, target: Pointer, source: Pointer, size: int, align: int = 1, *, may_overlap: bool = False
    ) -> None: ...

    def atomic_update(
        self,
        pointer: Pointer,
        type: Attribute,
        update: Callable[[Value], Value],
        ordering: OrderingName = "relaxed",
        scope: ScopeName = "device",
    ) -> Value:
        """Replace the value by `update(old)`, and return the old one."""
        ...

    def fence(self, ordering: OrderingName, scope: ScopeName) -> None: ...

    def space_of(self, pointer: Pointer) -> Literal["global", "shared", "constant", "local"] | None: ...

    def dynamic_shared(self) -> Pointer: ...

    def shared_address(self, pointer: Pointer) -> int:
        """The 32-bit address of a pointer to shared memory, which this exposes."""
        ...

    def shared_pointer(self, address: int) -> Pointer:
        """The inverse of `shared_address`. Addresses below 2**24 are in the thread's own block."""
        ...

    def map_shared(self, pointer: Pointer, block_rank: int) -> Pointer:
        """The same place in the shared memory of another block of the cluster."""
        ...

    def release(self, key: Hashable) -> None:
        """What this thread has done so far happens before any later `acquire(key)` in the cluster."""
        ...

    def acquire(self, key: Hashable) -> None: ...

    def barrier(self, number: int = 0, count: int | None = None, value: Value = None) -> Waiting[list[Value]]:
        """Wait for `count` threads, or the whole block at this same call. Gives every thread's `value`."""
        ...

    def barrier_arrive(self, number: int, count: int) -> None:
        """Count towards a barrier without waiting."""
        ...

    def exchange(self, mask: int, value: Value = None, *, orders: bool = False) -> Waiting[dict[int, Value]]:
        """Meet the live lanes in `mask`, and get each one's `value` by lane. `orders` makes it a barrier.

        All get the same dictionary. The mask must name this lane, and the others must pass the same one.
        """
        ...

    def exchange_warpgroup(self, value: Value = None, *, orders: bool = False) -> Waiting[dict[int, Value]]:
        """The same for four whole warps, by `thread_rank % 128`."""
        ...

    def active_mask(self) -> Waiting[int]:
        """The lanes that reach this call together."""
        ...

    def cluster_arrive(self, *, orders: bool = True) -> None: ...

    def cluster_wait(self) -> Waiting[None]:
        """Wait until every thread of the cluster has called `cluster_arrive`."""
        ...

    def grid_barrier(self) -> Waiting[None]: ...

    def pause(self) -> Waiting[None]:
        """Let other threads run. Call it on each failed try of a spin wait."""
        ...
