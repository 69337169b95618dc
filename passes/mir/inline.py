"""Replaces calls by their callees' bodies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import CallSiteLoc, LocationAttr, ModuleOp, UnknownLoc
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from ...analysis.call_order import callees_first
from ...dialects import mir
from ...dialects.dominance import reverse_postorder
from .editing import builder_before, editable_functions, erase, ops_of, replace
from .symbol_dce import references

_SIZE_LIMITS = {None: 30, mir.InlineIntent.HINT: 300, mir.InlineIntent.ALWAYS: 30_000}
_MAX_DEPTH = 64
"""Each level nests the locations once more."""


@dataclass(frozen=True)
class InlinePass(ModulePass):
    """Inline direct calls as `inline_intent` asks, and remove the private functions that this leaves unused.

    `never` is never inlined, nor is a recursive function. `always` is, up to 30,000 ops; `hint` up to 300; a
    function without an intent up to 30, or at any size if it is private and used once. A `cold` function needs
    `always`. At most 64 levels collapse into one. Each op runs when it did before, so barriers and atomics
    keep their order, and its location gains the call's.
    """

    name = "mir-inline"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        functions = {function.symbol: function for function in editable_functions(op)}
        calls = {name: [call.symbol for call in _calls(ops_of(f))] for name, f in functions.items()}
        called = Counter(callee for callees in calls.values() for callee in callees)
        mentioned = Counter(name for item in op.ops for name in references(item))
        only_called = {
            name for name, f in functions.items() if f.is_private and called[name] == mentioned[name] > 0
        }
        chosen = _choose(functions, calls, {name for name in only_called if called[name] == 1})
        # Only the functions that remain are expanded, so the work is in proportion to the output.
        vanishing = only_called & chosen.keys()
        layouts = mir.Layouts(op)
        for name, function in functions.items():
            # The last call goes first, so that splitting a block moves each op once.
            pending = [] if name in vanishing else _calls(ops_of(function))
            while pending:
                if (call := pending.pop()).symbol in chosen:
                    pending += _calls(_inline(call, chosen[call.symbol], layouts))
        for name in vanishing:
            erase(functions[name])


def _calls(ops: Sequence[Operation]) -> list[mir.CallOp]:
    return [op for op in ops if isinstance(op, mir.CallOp)]


def _choose(
    functions: dict[str, mir.FuncOp], calls: dict[str, list[str]], used_once: set[str]
) -> dict[str, mir.FuncOp]:
    sizes: dict[str, int] = {}
    depths: dict[str, int] = {}
    for name, *others in callees_first(calls):
        function = functions[name]
        intent = function.inline_intent
        if others or name in calls[name] or intent is mir.InlineIntent.NEVER:
            continue
        size = len(ops_of(function)) + sum(sizes.get(callee, 0) for callee in calls[name])
        depth = 1 + max((depths.get(callee, 0) for callee in calls[name]), default=0)
        wanted = intent is mir.InlineIntent.ALWAYS or not function.is_cold
        if wanted and depth <= _MAX_DEPTH and (size <= _SIZE_LIMITS[intent] or name in used_once):
            sizes[name], depths[name] = size, depth
    return {name: functions[name] for name in sizes}


def _inline(call: mir.CallOp, callee: mir.FuncOp, layouts: mir.Layouts) -> list[Operation]:
    """Returns the new ops."""
    block, region = call.parent, call.parent_region()
    assert block is not None and region is not None
    entry, *others = _copy_body(callee, call)
    ops = [op for copy in (entry, *others) for op in copy.ops]
    slots = [op for op in entry.ops if isinstance(op, mir.AllocaOp)]
    # These lived as long as the callee's frame, and must not live as long as the caller's.
    unmarked = [
        s.result for s in slots if not any(isinstance(u.operation, mir.StorageLiveOp) for u in s.result.uses)
    ]
    first = region.blocks[0].first_op
    assert first is not None
    region.blocks[0].insert_ops_before([entry.detach_op(slot) for slot in slots], first)
    builder = builder_before(call, layouts)
    for slot in unmarked:
        builder.storage_live(slot)
    head = [entry.detach_op(op) for op in list(entry.ops)]
    if isinstance(head[-1], mir.ReturnOp):
        block.insert_ops_before(head, call)
        results: Sequence[SSAValue] = tuple(head[-1].operands)
        erase(head[-1])
    else:
        # `Block.split_before` would search the region for the block.
        rest = Block(arg_types=call.result_types)
        tail: list[Operation] = [call]
        while following := tail[-1].next_op:
            tail.append(following)
        # The caller's own slots must stay in its entry block.
        rest.add_ops([block.detach_op(op) for op in tail if not isinstance(op, mir.AllocaOp)])
        block.add_ops(head)
        region.insert_block_after([*others, rest], block)
        for leaving in [op for op in ops if isinstance(op, mir.ReturnOp)]:
            builder_before(leaving, layouts).br(rest, leaving.operands)
            erase(leaving)
        results = rest.args
    for slot in unmarked:
        builder.storage_dead(slot)
    replace(call, results)
    return ops


def _copy_body(callee: mir.FuncOp, call: mir.CallOp) -> list[Block]:
    order = reverse_postorder(callee.body)
    blocks = {block: Block(arg_types=block.arg_types) for block in order[1:]}
    values: dict[SSAValue, SSAValue] = dict(zip(order[0].args, call.operands, strict=True))
    for block, copy in blocks.items():
        values.update(zip(block.args, copy.args, strict=True))
    blocks[order[0]] = Block()
    locations: dict[int, LocationAttr] = {}
    for block in order:
        for op in block.ops:
            clone = op.clone_without_regions(values, blocks)
            if id(op.location) not in locations:
                unknown = isinstance(op.location, UnknownLoc)
                locations[id(op.location)] = (
                    call.location if unknown else CallSiteLoc(op.location, call.location)
                )
            clone.location = locations[id(op.location)]
            if isinstance(clone, mir.RetagOp):
                # It would now guard until the caller returns, and forbid accesses that were allowed.
                clone.properties.pop("protect", None)
            blocks[block].add_op(clone)
    return [blocks[block] for block in order]
