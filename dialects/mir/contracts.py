"""The rules for what a kernel may promise of its arguments and its launches."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from xdsl.ir import Attribute
from xdsl.utils.exceptions import VerifyException

from .attributes import Contract, ReferenceFacts
from .layouts import Layout, Layouts, check_alignment
from .types import VTABLE, RefType

MAX_BLOCK_THREADS = 1024


def verify_reference_facts(
    all_facts: Sequence[ReferenceFacts], inputs: Sequence[Attribute], layouts: Layouts
) -> None:
    seen: set[int] = set()
    for facts in all_facts:
        if facts.argument >= len(inputs):
            raise VerifyException(f"expected an argument index below {len(inputs)}, got {facts.argument}")
        if facts.argument in seen:
            raise VerifyException(f"expected one set of facts for argument {facts.argument}, got two")
        seen.add(facts.argument)
        type_ = inputs[facts.argument]
        if not isinstance(type_, RefType):
            raise VerifyException(f"expected argument {facts.argument} to be a reference, got {type_}")
        pointee = layouts.of(type_.pointee)
        if facts.align is not None:
            check_alignment(facts.align)
            if facts.align > pointee.align:
                raise VerifyException(f"expected an alignment of at most {pointee.align}, got {facts.align}")
        if facts.dereferenceable == 0:
            raise VerifyException("expected a dereferenceable size above 0")
        if (facts.dereferenceable or 0) > pointee.size:
            raise VerifyException(
                f"expected a dereferenceable size of at most {pointee.size}, got {facts.dereferenceable}"
            )
        if facts.readonly and type_.mutable:
            raise VerifyException(f"expected readonly only on a shared reference, got {type_}")
        _verify_exclusion(facts, type_, pointee)


def _verify_exclusion(facts: ReferenceFacts, type_: RefType, pointee: Layout) -> None:
    """Others may write or free a cell behind a `&`, and what is pinned behind a `&mut`."""
    is_open = pointee.pinned if type_.mutable else pointee.has_cell
    # The layout of a `dyn` has both marks, whatever its bounds say.
    if not is_open or pointee.metadata == VTABLE:
        return
    what = "a mutable reference to a pinned type" if type_.mutable else "a shared reference to an unsafe_cell"
    claims = {"noalias": facts.noalias, "readonly": facts.readonly, "dereferenceable": facts.dereferenceable}
    if claimed := [name for name, claim in claims.items() if claim]:
        raise VerifyException(f"expected no {' or '.join(claimed)} on {what}, got {type_}")


def verify_contract(contract: Contract) -> None:
    limit = contract.max_threads or MAX_BLOCK_THREADS
    ranges = (
        ("max_threads", contract.max_threads, MAX_BLOCK_THREADS),
        ("min_blocks", contract.min_blocks, 1 << 16),
        ("dimensions", contract.dimensions, 3),
        ("threads in a block", contract.block and prod(contract.block), limit),
        ("blocks in a cluster", contract.cluster and prod(contract.cluster), 1 << 16),
    )
    for what, count, most in ranges:
        if isinstance(count, int) and not 1 <= count <= most:
            raise VerifyException(f"expected {what} from 1 to {most}, got {count}")
    if contract.dynamic_shared and contract.dynamic_shared[0] > contract.dynamic_shared[1]:
        raise VerifyException(
            f"expected dynamic_shared as [least, most], got {list(contract.dynamic_shared)}"
        )
    check_alignment(1 if contract.dynamic_shared_align is None else contract.dynamic_shared_align)
