"""Gives loops a checked copy, which runs when a test ahead of them fails. The loop itself becomes the fast one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Attribute, Block, Region, SSAValue, Use

from ....analysis.checks import FALLBACK
from ....analysis.flow import Flow, block_of
from ....analysis.loops import Loop, Loops
from ....analysis.ssa import iterated_frontier, reaching
from ....analysis.symbolic.prover import Test, strongest
from ....dialects.effects import effects_of
from ....dialects.llvm.branches import add_argument, branch_of, pass_on, redirect
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.metadata import LOOP_OPTIONS, attach
from .editing import LIKELY, erase_unreached
from .emitting import emit_demands, emit_tests

MOST_OPS_COPIED = 1500
_MOST_TRIED = 2
"""Of a test's alternatives."""
_FALLBACK_OPTIONS = ArrayAttr[Attribute](
    [FALLBACK, ArrayAttr([StringAttr("llvm.loop.unroll.runtime.disable")])]
)


def size_of(blocks: Sequence[Block]) -> int:
    return sum(len(block.ops) for block in blocks)


def has_convergent_op(loop: Loop) -> bool:
    """Threads that must meet in a loop could not, if they took different copies."""
    return any(effects_of(op).convergent is not None for block in loop.blocks for op in block.ops)


def can_copy(loop: Loop) -> bool:
    return len(loop.entries) == 1 and size_of(loop.blocks) <= MOST_OPS_COPIED and not has_convergent_op(loop)


class Fallbacks:
    def __init__(self, region: Region, tests: Mapping[Loop, Sequence[Test]]) -> None:
        """Makes the copies. Once the fast loops have been changed, call `finish`."""
        self._region = region
        self._copies: dict[SSAValue, list[SSAValue]] = defaultdict(list)
        self.entries: dict[Loop, Block] = {}
        """For each loop, the block that starts its checked copy from the first trip."""
        # One loop may lead straight into another, and so must its copy, by way of the other's test.
        self._ahead = {loop: _block_ahead_of(loop) for loop in tests}
        for loop in sorted(tests, key=lambda loop: loop.depth):
            self._add(loop, tests[loop])

    def finish(self) -> None:
        """Where code after a loop uses its values, it gets those of whichever copy ran."""
        erase_unreached(self._region)
        flow = Flow(self._region)
        for value, copies in self._copies.items():
            _join([each for each in (value, *copies) if block_of(each) in flow.position], value, flow)

    def _add(self, loop: Loop, tests: Sequence[Test]) -> None:
        ahead = self._ahead[loop]
        inner = [
            block for other, block in self._ahead.items() if other.parent and other.parent.header in loop
        ]
        header = self._copy([*loop.blocks, *inner], loop)
        jump = branch_of(ahead)
        build = Builder(ahead, jump.location)
        slow, fast = build.new_block(), build.new_block()
        fast.add_op(ahead.detach_op(jump))
        Builder(slow, jump.location).br(header, jump.operands)
        self.entries[loop] = slow

        likeliest = emit_demands(strongest(demand for test in tests for demand in test[0]), build)
        otherwise = build.new_block() if any(len(test) > 1 for test in tests) else slow
        build.cond_br(likeliest, fast, otherwise, weights=LIKELY)
        if otherwise is not slow:
            build.block = otherwise
            build.cond_br(
                emit_tests([test[:_MOST_TRIED] for test in tests], build), fast, slow, weights=LIKELY
            )

    def _copy(self, blocks: Sequence[Block], loop: Loop) -> Block:
        twins = {block: Block(arg_types=block.arg_types) for block in blocks}
        values: dict[SSAValue, SSAValue] = {}
        for block, twin in twins.items():
            values.update(zip(block.args, twin.args, strict=True))
        for block, twin in twins.items():
            self._region.add_block(twin)
            twin.add_ops([op.clone(values, twins) for op in block.ops])
        for value, copy in values.items():
            self._copies[value].append(copy)
        for each in loop.flow.analysis(Loops).within(loop):
            for latch in each.latches:
                attach(branch_of(twins[latch]), LOOP_OPTIONS, _FALLBACK_OPTIONS)
        return twins[loop.header]


def _block_ahead_of(loop: Loop) -> Block:
    (entry,) = loop.entries
    branch = branch_of(entry.source)
    block = Builder(entry.source).new_block()
    Builder(block, branch_of(loop.header).location).br(loop.header, entry.arguments)
    redirect(branch, entry.index, block, ())
    return block


def _join(twins: Collection[SSAValue], original: SSAValue, flow: Flow) -> None:
    """Gives each use that its definition no longer dominates the twin that reaches it."""
    tree = flow.dominators
    stray: list[tuple[Use, Block]] = []
    for twin in twins:
        users = ((use, use.operation.parent) for use in twin.uses)
        stray += [(use, user) for use, user in users if user and not tree.dominates(block_of(twin), user)]
    if not stray:
        return
    current = {block_of(twin): twin for twin in twins}
    needed = reaching(tree, [user for _, user in stray], barriers=current)
    merges = iterated_frontier(tree, current, within=needed)
    current.update((block, add_argument(block, original.type)) for block in merges)

    def value_in(block: Block) -> SSAValue:
        while block not in current:
            block = tree.parent[block]
        return current[block]

    for use, user in stray:
        use.operation.operands[use.index] = value_in(user)
    for block in merges:
        for edge in flow.edges_into[block]:
            pass_on(branch_of(edge.source), edge.index, value_in(edge.source))
