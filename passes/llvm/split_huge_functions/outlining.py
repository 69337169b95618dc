"""Moves a run of a function into a new one, and leaves a call in its place."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import cast

from xdsl.ir import Attribute, Block, BlockArgument, Operation, SSAValue

from ....analysis.derivation import Roots
from ....analysis.flow import block_of
from ....analysis.references import reach
from ....dialects.dominance import reverse_postorder
from ....dialects.llvm.builder import Builder
from ....dialects.llvm.definitions import function as new_function
from ....dialects.llvm.intrinsics import LifetimeMarker
from ....dialects.llvm.parameters import facts_at
from ....dialects.llvm.rewriting import is_constant, ops_in, replace, split_at
from ....dialects.llvm.symbols import FuncOp
from ....dialects.llvm.types import GENERIC, GLOBAL, SHARED, PointerType, StructType, is_pointer, ptr
from .pieces import Piece, is_dead_end

_MOST_VALUES_PASSED = 64


class Outliner:
    """Works on one function. Give it the pieces from the last to the first, and then `finish`."""

    def __init__(self, function: FuncOp) -> None:
        self._function = function
        self._spaces = _address_spaces(function)
        self._resumes_at: dict[Operation, Operation] = {}
        """For a piece's first op, the jump that has taken its place."""
        self.parts: list[FuncOp] = []
        reachable = set(reverse_postorder(function.body))
        _erase([block for block in function.body.blocks if block not in reachable])

    def outline(self, piece: Piece, name: str) -> None:
        """If the piece has to stay, the function only gains some jumps."""
        _, after = self._cut(self._resumes_at.get(piece.stop, piece.stop))
        jump, start = self._cut(piece.first)
        self._resumes_at[piece.first] = jump
        blocks = _with_own_dead_ends(start, after)
        inputs, outputs = _crossing(blocks)
        # ptxas rejects a function that returns a pointer of 32 bits.
        returns_short_pointer = any(is_pointer(value.type) and value.type != ptr for value in outputs)
        if len(inputs) + len(outputs) > _MOST_VALUES_PASSED or returns_short_pointer:
            return

        result = StructType.of(value.type for value in outputs) if outputs else None
        build = Builder(Builder.ahead_of(jump).new_block(), piece.first.location)
        arguments = [self._narrowed(build, value) for value in inputs]
        returned = build.call(name, arguments, result)
        for index, value in enumerate(outputs):
            received = build.extract_value(returned[0], index)
            value.replace_uses_with_if(received, lambda use: use.operation.parent not in blocks)
        build.br(after)
        jump.successors = [build.block]
        self.parts.append(
            self._part(name, blocks, after, inputs, [a.type for a in arguments], outputs, result)
        )

    def finish(self) -> None:
        # LLVM takes these only in the function that makes the slot, and some without the rest would be wrong.
        for function in (self._function, *self.parts):
            for marker in ops_in(function, LifetimeMarker):
                replace(marker, ())
        cast(Block, self._function.parent).insert_ops_before(self.parts[::-1], self._function)

    def _cut(self, op: Operation) -> tuple[Operation, Block]:
        """Starts a new block at `op`. Gives the jump to it too."""
        build, tail = split_at(op, ())
        build.br(tail)
        return cast(Operation, build.block.last_op), tail

    def _narrowed(self, build: Builder, value: SSAValue) -> SSAValue:
        """LLVM infers address spaces within a function, so a pointer is passed in the one that it is known to be in."""
        return build.cast("addrspacecast", value, self._spaces[value]) if value in self._spaces else value

    def _part(
        self,
        name: str,
        blocks: dict[Block, None],
        after: Block,
        inputs: Sequence[SSAValue],
        passed_as: Sequence[Attribute],
        outputs: Sequence[SSAValue],
        result: Attribute | None,
    ) -> FuncOp:
        # Without `optsize`, LLVM gives each 64-bit division a short path, and ptxas is slowest on many of those.
        keywords = ["noinline", "optsize", "convergent", "nounwind"]
        location = self._function.location
        part = new_function(name, passed_as, result, linkage="internal", keywords=keywords, location=location)
        build = Builder(part.body.block, location)
        inside: dict[SSAValue, SSAValue] = {}
        for value, parameter in zip(inputs, build.block.args, strict=True):
            inside[value] = (
                parameter if parameter.type == value.type else build.cast("addrspacecast", parameter, ptr)
            )
        leave = Builder(Block(), location)
        for block in blocks:
            for op in block.ops:
                op.operands = [_local(operand, blocks, inside, build) for operand in op.operands]
                if after in op.successors:
                    op.successors = [leave.block]
            part.body.add_block(self._function.body.detach_block(block))
        build.br(next(iter(blocks)))
        part.body.add_block(leave.block)
        leave.ret(leave.struct(outputs) if outputs else None)
        return part


def _is_constant(value: SSAValue) -> bool:
    return isinstance(value.owner, Operation) and is_constant(value.owner)


def _local(
    value: SSAValue, blocks: dict[Block, None], inside: dict[SSAValue, SSAValue], entry: Builder
) -> SSAValue:
    """What the new function uses for a value. It makes its own constants."""
    if value not in inside and block_of(value) not in blocks:
        constant = cast(Operation, value.owner)
        operands = {operand: _local(operand, blocks, inside, entry) for operand in constant.operands}
        inside[value] = entry.insert(constant.clone(operands)).results[0]
    return inside.get(value, value)


def _successors(block: Block) -> Sequence[Block]:
    return block.last_op.successors if block.last_op else ()


def _with_own_dead_ends(start: Block, after: Block) -> dict[Block, None]:
    """The blocks from `start` up to `after`. A dead end that others go to as well is copied."""
    reached = reach([start], lambda block: ((None, each) for each in _successors(block) if each is not after))
    blocks = dict.fromkeys(reached)
    for shared in [block for block in blocks if block is not start and is_dead_end(block)]:
        ours = [use for use in shared.uses if use.operation.parent in blocks]
        if len(ours) == shared.uses.get_length():
            continue
        copy = Builder(shared).new_block(shared.arg_types)
        values: dict[SSAValue, SSAValue] = dict(zip(shared.args, copy.args, strict=True))
        copy.add_ops([op.clone(values) for op in shared.ops])
        for use in ours:
            use.operation.successors[use.index] = copy
        del blocks[shared]
        blocks[copy] = None
    return blocks


def _crossing(blocks: dict[Block, None]) -> tuple[list[SSAValue], list[SSAValue]]:
    """The values that the blocks take from outside, constants apart, and those that they give."""
    ops = [op for block in blocks for op in block.ops]
    used = dict.fromkeys(operand for op in ops for operand in op.operands)
    inputs = [value for value in used if block_of(value) not in blocks and not _is_constant(value)]
    defined = [
        *(each for block in blocks for each in block.args),
        *(each for op in ops for each in op.results),
    ]
    return inputs, [
        value for value in defined if any(use.operation.parent not in blocks for use in value.uses)
    ]


def _address_spaces(function: FuncOp) -> dict[SSAValue, PointerType]:
    """For the generic pointers that surely point to global or to shared memory."""

    def space_of(root: SSAValue) -> int:
        if isinstance(root, BlockArgument) and function.is_kernel and root.type == ptr:
            return GENERIC if "llvm.byval" in facts_at(function, "arg_attrs", root.index) else GLOBAL
        return root.type.address_space if isinstance(root.type, PointerType) else GENERIC

    roots = Roots()
    found: dict[SSAValue, PointerType] = {}
    for block in function.body.blocks:
        for value in (*block.args, *(result for op in block.ops for result in op.results)):
            spaces = set(map(space_of, roots.of(value) or ())) if value.type == ptr else set[int]()
            if spaces in ({GLOBAL}, {SHARED}):
                found[value] = PointerType(spaces.pop())
    return found


def _erase(blocks: Iterable[Block]) -> None:
    for block in blocks:
        assert block.parent is not None
        block.parent.erase_block(block, safe_erase=False)
