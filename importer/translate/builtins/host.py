"""What the shipped standard library calls because it was built for the host."""

from __future__ import annotations

from xdsl.ir import Block, SSAValue

from ....dialects import mir
from .core import fail, nothing
from .site import Expansion, Site

_SPIN_HINTS = ("llvm.x86.sse2.pause", "llvm.aarch64.isb", "llvm.aarch64.hint")


def _strlen(site: Site) -> SSAValue:
    emit = site.emit
    text = emit.point_to(site.values()[0], mir.U8)
    loop, done = emit.new_block(Block(arg_types=[mir.USIZE])), emit.new_block()
    emit.br(loop, [emit.constant(0, mir.USIZE)])
    emit.block, length = loop, loop.args[0]
    at_end = emit.cmp(mir.Predicate.EQ, emit.load(emit.offset(text, length)), emit.constant(0, mir.U8))
    following = emit.binary(mir.AddOp, length, emit.constant(1, mir.USIZE))
    emit.cond_br(at_end, mir.Edge(done), mir.Edge(loop, [following]))
    emit.block = done
    return length


SHORTCUTS: dict[str, Expansion] = {
    # `None` means "use the scalar search", which spares thousands of ops that would each stand for one lane.
    "core::str::pattern::simd_contains": lambda site: site.emit.aggregate(site.result_type, [], variant=0),
    # Nothing can allocate, so nothing is there to free. This lets a `Cow::Borrowed` be dropped.
    "alloc::alloc::__rust_dealloc": nothing,
    "std::process::abort": lambda site: fail(site, "aborted"),
}
"""By path."""
FOREIGN: dict[str, Expansion] = {
    **dict.fromkeys(_SPIN_HINTS, nothing),
    "memcmp": lambda site: site.row("compare_bytes"),
    "strlen": _strlen,
}
