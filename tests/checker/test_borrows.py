"""Tree Borrows on its own: every cell of its tables, and a comparison with a naive model."""

import random

import pytest

from xmir.checker.borrows import BorrowTree
from xmir.checker.faults import Undefined
from xmir.checker.permissions import READ, WRITE, Event

TABLE = """
            local_read  local_write  foreign_read  foreign_write
Reserved    Reserved    Unique       Reserved      Disabled
ReservedIM  ReservedIM  Unique       ReservedIM    ReservedIM
Unique      Unique      Unique       Frozen        Disabled
Frozen      Frozen      UB           Frozen        Disabled
Disabled    UB          UB           Disabled      Disabled
Cell        Cell        Cell         Cell          Cell
"""
ACCESSES, *ROWS = [line.split() for line in TABLE.strip().splitlines()]
AFTER = {(row[0], access): after for row in ROWS for access, after in zip(ACCESSES, row[1:], strict=True)}


def tag_that_is(permission, protect=False):
    tree = BorrowTree(1)
    in_cell = permission in ("ReservedIM", "Cell")
    mutable = permission not in ("Frozen", "Cell")
    tag = tree.retag(
        None, 0, 1, mutable=mutable, protect=protect, cells=[(0, 1)] * in_cell, freeze=not in_cell
    )
    if permission in ("Unique", "Disabled"):
        tree.access(tag if permission == "Unique" else None, 0, 1, WRITE)
    return tree, tag


def perform(tree, tag, access, start=0):
    tree.access(
        tag if access.startswith("local") else None,
        start,
        start + 1,
        WRITE if access.endswith("write") else READ,
    )


def permission_of(tag, offset=0):
    return str(tag.node.states.at(offset).permission)


@pytest.mark.parametrize(("before", "access"), AFTER)
def test_each_cell_of_the_table(before, access):
    tree, tag = tag_that_is(before)
    assert permission_of(tag) == before
    if AFTER[before, access] == "UB":
        with pytest.raises(Undefined, match=before):
            perform(tree, tag, access)
    else:
        perform(tree, tag, access)
        assert permission_of(tag) == AFTER[before, access]


@pytest.mark.parametrize(
    ("before", "accesses"),
    [
        ("Reserved", ["foreign_read", "local_write"]),
        ("Reserved", ["foreign_write"]),
        ("Unique", ["foreign_read"]),
        ("Unique", ["foreign_write"]),
        ("Frozen", ["foreign_write"]),
    ],
)
def test_a_protector_forbids_more_until_it_ends(before, accesses):
    *allowed, last = accesses
    tree, tag = tag_that_is(before, protect=True)
    for access in allowed:
        perform(tree, tag, access)
    with pytest.raises(Undefined, match=r"protected|conflicted"):
        perform(tree, tag, last)
    tree.unprotect(tag)
    perform(tree, tag, last)


@pytest.mark.parametrize(
    ("mutable", "protect", "plain", "cell"),
    [
        (False, False, "Frozen", "Cell"),
        (False, True, "Frozen", "Cell"),
        (True, False, "Reserved", "ReservedIM"),
        (True, True, "Reserved", "Reserved"),
    ],
)
def test_first_permissions_inside_and_outside_the_pointee(mutable, protect, plain, cell):
    mixed = BorrowTree(3).retag(None, 0, 2, mutable=mutable, protect=protect, cells=[(1, 2)], freeze=False)
    assert [permission_of(mixed, offset) for offset in range(3)] == [plain, cell, cell]
    assert permission_of(BorrowTree(3).retag(None, 0, 2, mutable=mutable, protect=protect), 2) == plain


def test_a_protector_claims_lazy_bytes_only_once_they_are_accessed():
    tree = BorrowTree(3)
    tag = tree.retag(None, 0, 1, mutable=True, protect=True)
    perform(tree, tag, "local_read", 1)
    assert [tree.allows(None, at, at + 1, WRITE) for at in range(3)] == [False, False, True]


def test_the_end_of_a_protector_repeats_its_write():
    tree = BorrowTree(2)
    tag = tree.retag(None, 0, 1, mutable=True, protect=True)
    perform(tree, tag, "local_write")
    stranger, child = tree.retag(None, 1, 2, mutable=True), tree.retag(tag, 0, 1, mutable=True)
    assert permission_of(stranger) == "Reserved"
    tree.unprotect(tag)
    assert (permission_of(stranger), permission_of(child)) == ("Disabled", "Reserved")


def test_deallocation_needs_protectors_to_have_ended():
    tag_that_is("Cell", protect=True)[0].deallocate()
    tree, tag = tag_that_is("Frozen", protect=True)
    with pytest.raises(Undefined, match="deallocation"):
        tree.deallocate()
    tree.unprotect(tag)
    tree.deallocate()


def test_a_long_chain_of_reborrows_is_collected():
    tree, tag = BorrowTree(1000), None
    for at in range(1000):
        tag = tree.retag(tag, at, 1000, mutable=True)
        tree.access(tag, at, at + 1, WRITE)
    assert len(tree.nodes) < 8
    assert len(tag.node.states.values) < 4


def test_exposed_tags_are_bounded_and_still_allow_what_they_did():
    tree = BorrowTree(500)
    parent = tree.retag(None, 0, 500, mutable=True)
    for at in range(500):
        tree.retag(parent, at, at + 1, mutable=at == 0).node.exposed = True
    assert len(tree.nodes) < 50
    tree.access_exposed(0, 1, WRITE, Event("write", None), root_exposed=False)
    assert tree.allows(parent, 0, 1, WRITE)


class Naive:
    """A list of permissions for each tag, none ever collected."""

    def __init__(self):
        self.parents, self.states, self.protected = {}, {}, set()

    def lineage(self, tag):
        return [] if tag is None else [tag, *self.lineage(self.parents[tag])]

    def access(self, tag, offsets, kind, unseen=()):
        states = {other: list(state) for other, state in self.states.items() if other not in unseen}
        for other, state in states.items():
            access = f"{'local' if other in self.lineage(tag) else 'foreign'}_{kind}"
            for at in offsets:
                before, accessed, conflicted = state[at]
                after, accessed = AFTER[before, access], accessed or access.startswith("local")
                if other in self.protected:
                    conflicted |= (before, access) == ("Reserved", "foreign_read")
                    if (accessed and after in ("Disabled", "Frozen") and after != before) or (
                        conflicted and access == "local_write"
                    ):
                        return False
                if after == "UB":
                    return False
                state[at] = after, accessed, conflicted
        self.states |= states
        return True

    def retag(self, parent, offsets, mutable, protect, in_cell):
        first = ("Frozen", "Cell", "Reserved", "Reserved" if protect else "ReservedIM")[2 * mutable + in_cell]
        if first != "Cell" and not self.access(parent, offsets, "read"):
            return None
        tag = len(self.states)
        self.parents[tag], self.states[tag] = parent, [(first, at in offsets, False) for at in range(4)]
        self.protected |= {tag} if protect else set()
        return tag

    def unprotect(self, tag):
        family = [other for other in self.states if tag in self.lineage(other)] + self.lineage(tag)
        self.protected.remove(tag)
        return all(
            self.access(tag, [at], "write" if permission == "Unique" else "read", family)
            for at, (permission, accessed, _) in enumerate(self.states[tag])
            if accessed and permission != "Cell"
        )


@pytest.mark.parametrize("seed", range(8))
def test_ranges_and_collection_change_no_verdict(seed):
    chance = random.Random(seed)
    for _ in range(25):
        tree, naive, held, protectors = BorrowTree(4), Naive(), [(None, None)], []
        for _ in range(60):
            tag, twin = chance.choice(held[-2:] if chance.random() < 0.7 else held)
            start, end = sorted(chance.sample(range(5), 2))
            mutable, protect, in_cell, write = (chance.random() < odds for odds in (0.7, 0.15, 0.25, 0.5))
            cells, action = [(start, end)] * in_cell, chance.random()
            if action < 0.45:
                child = naive.retag(twin, range(start, end), mutable, protect, in_cell)
                reads = mutable or not in_cell
                assert (not reads or tree.allows(tag, start, end, READ)) == (child is not None)
                if child is not None:
                    made = tree.retag(
                        tag, start, end, mutable=mutable, protect=protect, cells=cells, freeze=not in_cell
                    )
                    held.append((made, child))
                    protectors += held[-1:] * protect
            elif action < 0.7:
                allowed = naive.access(twin, range(start, end), "write" if write else "read")
                assert tree.allows(tag, start, end, WRITE if write else READ) == allowed
                if allowed:
                    tree.access(tag, start, end, WRITE if write else READ)
            elif action < 0.8 and protectors:
                tag, twin = protectors.pop()
                assert naive.unprotect(twin)
                tree.unprotect(tag)
            elif len(held) > 2:
                del held[chance.randrange(1, len(held) - 1)]
