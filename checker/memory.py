"""Who may touch which bytes: the checks on every access, on pointer arithmetic and on retags."""

from __future__ import annotations

from .allocation import Allocation, Space
from .borrows import BorrowTree, Ranges
from .faults import NotModelled, Undefined
from .ordering import Domain
from .races import Access
from .tags import Event, Tag, protector_of
from .threads import Thread
from .values import Bytes, Pointer

_NOTHING = Allocation("nothing", "local", 0, 0)


def access(
    thread: Thread, pointer: Pointer, size: int, align: int, write: bool, atomic: Domain | None = None
) -> tuple[Allocation, int]:
    """Check a load or store, let it take effect on permissions, and give its allocation and offset."""
    address, allocation, tag, wildcard = pointer
    if not size:
        check_aligned(address, align, "access")
        return _NOTHING, 0
    if not (
        allocation
        and allocation.live
        and 0 <= (start := address - allocation.address) <= allocation.size - size
    ):
        allocation = locate(thread, pointer, size, "write" if write else "read")
        start = address - allocation.address
    if address % align or align > allocation.align:
        what = "write" if write else "read"
        check_aligned(address, align, what)
        raise Undefined(
            f"misaligned {what}: expected alignment {align}, but {allocation.name} is promised only {allocation.align}",
            *allocation.history(),
        )
    if write and not allocation.writable:
        check_writable(allocation)
    if allocation.owner is thread.identity and not wildcard:
        if tree := allocation.tree:
            tree.access(tag, start, start + size, write=write, site=thread.site)
    else:
        _access_shared(thread, pointer, allocation, start, start + size, write, atomic)
    return allocation, start


def _access_shared(
    thread: Thread,
    pointer: Pointer,
    allocation: Allocation,
    start: int,
    end: int,
    write: bool,
    atomic: Domain | None,
) -> None:
    _check_owner(thread, allocation)
    tag, log, site = pointer.tag, allocation.log, thread.site
    tree = tag.tree if tag else _own_tree(thread, allocation)
    record = None
    if log:
        timeline = thread.view.timeline
        timeline.now += 1
        thread.launch.changes += write and not atomic
        extent = (atomic, start, end - start) if atomic else None
        protector = None if any(start in span for span in log.exchanged) else tag and protector_of(tag, start)
        record = Access(write, extent, thread.identity, timeline.now, site, tree, protector)
        log.check(record, start, end, thread.view, allocation.name)
    if pointer.wildcard:
        event = Event("write" if write else "read", site)
        tree.access_exposed(start, end, write, _root_usable(allocation, tree), event)
    else:
        tree.access(tag, start, end, write=write, site=site)
    if log and record:
        log.record(record, start, end)


def locate(thread: Thread, pointer: Pointer, size: int, what: str) -> Allocation:
    """The live allocation that holds the `size` bytes after the pointer, or before it if negative."""
    address, allocation, _, wildcard = pointer
    if wildcard:
        allocation = find_exposed(thread, address + min(size, 0))
    if allocation is None:
        if not address:
            raise Undefined(f"{what} through a null pointer")
        if wildcard and thread.launch.may_be_valid(address):
            raise NotModelled(f"{what} at {address:#x}, in host memory that is no argument and no Buffer")
        why = "is in no live allocation that was exposed" if wildcard else "has no provenance"
        raise Undefined(f"{what} through a dangling pointer: {address:#x} {why}")
    if not allocation.live:
        raise Undefined(
            f"{what} through a dangling pointer: {allocation.name} is dead", *allocation.history()
        )
    start = address - allocation.address
    if not (0 <= start <= allocation.size and 0 <= start + size <= allocation.size):
        signed = start - (1 << 64) if start >> 63 > 0 else start
        raise Undefined(
            f"out-of-bounds {what}: {size} bytes from offset {signed} of {allocation.name}, "
            f"which has {allocation.size}",
            *allocation.history(),
        )
    return allocation


def check_aligned(address: int, align: int, what: str) -> None:
    if address % align:
        raise Undefined(f"misaligned {what}: expected alignment {align}, got {address & -address}")


def check_writable(allocation: Allocation) -> None:
    if not allocation.writable:
        raise Undefined(f"write to read-only memory: {allocation.name}", *allocation.history())


def space_of(thread: Thread, pointer: Pointer) -> Space | None:
    allocation = find_exposed(thread, pointer.address) if pointer.wildcard else pointer.allocation
    return allocation and allocation.space


def offset_in_bounds(thread: Thread, pointer: Pointer, offset: int, what: str = "pointer offset") -> Pointer:
    """Pointer arithmetic that must stay within one allocation, or end just past it."""
    if not offset:
        return pointer
    address, allocation, tag, wildcard = pointer
    if not (
        allocation
        and allocation.live
        and 0 <= (start := address - allocation.address) <= allocation.size
        and 0 <= start + offset <= allocation.size
    ):
        locate(thread, pointer, offset, what)
    return Pointer(address + offset, allocation, tag, wildcard)


def read_raw(thread: Thread, pointer: Pointer, size: int, align: int = 1) -> Bytes:
    allocation, start = access(thread, pointer, size, align, False)
    return allocation.get(start, start + size)


def read(thread: Thread, pointer: Pointer, size: int, align: int = 1) -> bytes:
    allocation, start = access(thread, pointer, size, align, False)
    if (offset := allocation.first_uninitialised(start, start + size)) >= 0:
        raise Undefined(f"read of uninitialised memory: offset {offset} of {allocation.name}")
    return bytes(allocation.data[start : start + size])


def write(thread: Thread, pointer: Pointer, raw: Bytes, align: int = 1) -> None:
    allocation, start = access(thread, pointer, len(raw.data), align, True)
    allocation.put(start, raw)


def copy(thread: Thread, target: Pointer, source: Pointer, size: int, align: int, may_overlap: bool) -> None:
    raw = read_raw(thread, source, size, align)
    if not may_overlap and abs(target.address - source.address) < size:
        raise Undefined(f"the source and target of a non-overlapping copy of {size} bytes overlap")
    write(thread, target, raw, align)


def expose(thread: Thread, pointer: Pointer) -> int:
    """Cast to an integer, which lets later casts from integers pick up this pointer's provenance."""
    _, allocation, tag, _ = pointer
    if allocation and allocation.live:
        if tag:
            tag.node.exposed = True
        else:
            allocation.root_exposed = True
        scope = thread.block.cluster if allocation.owner else thread.launch.world
        scope.exposed.add(allocation)
    return pointer.observe()


def find_exposed(thread: Thread, address: int) -> Allocation | None:
    launch = thread.launch
    scopes = (launch.exposed, thread.block.cluster.exposed, launch.world.exposed)
    return next(filter(None, (scope.find(address) for scope in scopes)), None)


def lend(thread: Thread, place: Pointer, size: int) -> Pointer:
    """A callee may use a moved argument or its destination in place, as if through a protected `&mut`."""
    loan = retag(thread, place, size, True, True, (), True, lent=True)
    allocation, start = access(thread, loan, size, 1, True)
    allocation.deinitialise(start, start + size)
    return loan


def retag(
    thread: Thread,
    pointer: Pointer,
    size: int,
    mutable: bool,
    protect: bool,
    cells: Ranges,
    freeze: bool,
    lent: bool = False,
) -> Pointer:
    """Give a reference a fresh tag. `cells` are the `UnsafeCell` bytes, as offsets from the pointer."""
    address, allocation, parent, wildcard = pointer
    if size:
        allocation = locate(thread, pointer, size, "reborrow")
    elif not (allocation and allocation.live and allocation.size):
        return pointer
    start = address - allocation.address
    tree = parent.tree if parent else _own_tree(thread, allocation)
    if wildcard:
        if cells and not mutable:
            return pointer
        event = Event("reborrow", thread.site)
        able = tree.access_exposed(start, start + size, False, _root_usable(allocation, tree), event)
        if len(able) > 1:
            return pointer  # With no known parent, the reference stays a wildcard.
        parent = able[0] and tree.tag_of(able[0])
    frame = thread.frame
    # A kernel's parameters exist before any thread starts, and outlive them all.
    is_parameter = protect and frame.caller is None and not lent
    tag: Tag = tree.retag(
        parent,
        start,
        start + size,
        mutable=mutable,
        protect=protect,
        cells=cells and [(start + low, start + high) for low, high in cells],
        freeze=freeze,
        site=thread.site,
        time=-1 if is_parameter else thread.view.timeline.now,
    )
    tag.node.lent = lent
    if protect and not (is_parameter or lent):
        frame.protected.append(tag)
    return Pointer(address, allocation, tag)


def _own_tree(thread: Thread, allocation: Allocation) -> BorrowTree:
    if allocation.space == "local":
        tree = allocation.tree = allocation.tree or BorrowTree(allocation.size)
    elif (tree := thread.trees.get(allocation)) is None:
        tree = thread.trees[allocation] = BorrowTree(allocation.size)
    return tree


def _root_usable(allocation: Allocation, tree: BorrowTree) -> bool:
    """A tag that only another thread exposed is not in this tree, so the root stands for it."""
    return allocation.root_exposed or not any(node.exposed for node in tree.nodes)


def _check_owner(thread: Thread, allocation: Allocation) -> None:
    owner = allocation.owner
    if owner is None or owner is thread.identity or owner is thread.block.cluster.domain:
        return
    whose = f"the stack of {owner}" if allocation.space == "local" else "another block's shared memory"
    raise Undefined(f"access to {whose}, which is private: {allocation.name}", *allocation.history())
