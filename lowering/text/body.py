"""Prints a function's blocks. Block arguments become phis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

from xdsl.ir import Attribute, Block, Operation, SSAValue

from ...dialects.dominance import reverse_postorder
from ...dialects.llvm import aggregates, arithmetic, atomics, casts, comparisons, intrinsics, memory
from ...dialects.llvm import control_flow as flow
from ...dialects.llvm.attributes import LoopAnnotationAttr, Unroll, integers_of
from ...dialects.llvm.calls import CallIntrinsicOp, CallOp, InlineAsmOp
from ...dialects.llvm.constants import FOLDED
from ...dialects.llvm.metadata import LOOP_OPTIONS, METADATA, metadata_of
from ...dialects.llvm.parameters import facts_at
from ...dialects.llvm.rewriting import is_constant
from ...dialects.llvm.symbols import FuncOp
from ...dialects.nvvm.base import NVVMOperation
from ...dialects.nvvm.threads import Barrier0Op, BarrierOp
from ...dialects.xdsl_internals import ops_of
from . import calls, instructions
from .literals import scalar
from .output import Output, refuse_unknown_attributes
from .spelling import Unprintable
from .writer import Writer

_Rule: TypeAlias = Callable[[Writer, Any], None]
_RULES: dict[type[Operation], _Rule] = {
    arithmetic.BinaryOperation: instructions.binary,
    arithmetic.FNegOp: instructions.negate,
    arithmetic.FreezeOp: instructions.freeze,
    casts.CastOperation: instructions.convert,
    comparisons.Comparison: instructions.compare,
    comparisons.SelectOp: instructions.select,
    aggregates.ExtractValueOp: instructions.member,
    aggregates.InsertValueOp: instructions.member,
    aggregates.ExtractElementOp: instructions.member,
    aggregates.InsertElementOp: instructions.member,
    aggregates.ShuffleVectorOp: instructions.shuffle,
    memory.AllocaOp: instructions.alloca,
    memory.GEPOp: instructions.offset,
    memory.LoadOp: instructions.transfer,
    memory.StoreOp: instructions.transfer,
    atomics.AtomicRMWOp: instructions.update,
    atomics.CmpXchgOp: instructions.update,
    atomics.FenceOp: instructions.fence,
    CallOp: calls.call,
    CallIntrinsicOp: calls.named_intrinsic,
    InlineAsmOp: calls.inline_asm,
    intrinsics.IntrinsicOperation: calls.intrinsic_op,
    intrinsics.AssumeOp: calls.assume,
    intrinsics.LifetimeMarker: calls.lifetime,
    NVVMOperation: calls.nvvm,
    Barrier0Op: calls.barrier,
    BarrierOp: calls.barrier,
    flow.ReturnOp: lambda write, op: write.emit(f"ret {write.typed(op.value) if op.operands else 'void'}"),
    flow.UnreachableOp: lambda write, _: write.emit("unreachable"),
}


@cache
def _rule(kind: type[Operation]) -> _Rule:
    for base in kind.__mro__:
        if base in _RULES:
            return _RULES[base]
    raise Unprintable(f"expected an op of the llvm or nvvm dialect, got '{kind.name}'")


class BodyPrinter:
    def __init__(self, out: Output, function: FuncOp) -> None:
        self._out = out
        self._function = function
        self._write = Writer(out)
        self._order = {block: index for index, block in enumerate(reverse_postorder(function.body))}
        self._labels = {
            block: f"b{i}" for i, block in enumerate(function.body.blocks) if block in self._order
        }
        self._incoming: dict[Block, list[tuple[str, Sequence[SSAValue]]]] = {}
        self._targets: dict[Block, list[str]] = {}
        self._detours: list[tuple[str, str]] = []
        self._loops: dict[tuple[Block, Unroll | None, Attribute | None], str] = {}

    def print(self) -> None:
        out, write, lines = self._out, self._write, self._out.flavor.lines
        line_of = out.line_table.exactly_at if out.flavor.read_back else out.line_table.at
        for block in self._labels:
            self._route(block)
        for block, label in self._labels.items():
            out.line(f"{label}:")
            write.suffix = ""
            if block is self._function.body.first_block:
                self._parameters(block)
            else:
                self._phis(block)
            for op in ops_of(block):
                out.op = op
                if op.attributes:
                    refuse_unknown_attributes(op, (memory.NOALIAS_ADDRSPACE, METADATA, FOLDED))
                if is_constant(op):
                    continue
                write.suffix = line_of(op) if lines else ""
                if op.attributes:
                    write.suffix += out.metadata.attached_to(op)
                if op.next_op is None and isinstance(op, flow.Branch):
                    self._branch(op, self._targets[block])
                else:
                    _rule(type(op))(write, op)
        for label, target in self._detours:
            out.line(f"{label}:")
            write.emit(f"br label %{target}")

    def _route(self, block: Block) -> None:
        """A phi has one value for each predecessor, so an edge that passes other values gets a block of its own."""
        if not isinstance(branch := block.last_op, flow.Branch):
            return
        passed: dict[Block, Sequence[SSAValue]] = {}
        self._targets[block] = []
        for index, (target, values) in enumerate(branch.edges()):
            source, label = self._labels[block], self._labels[target]
            if passed.setdefault(target, values) != values:
                source = f"{source}.{index}"
                self._detours.append((source, label))
                label = source
            self._targets[block].append(f"label %{label}")
            self._incoming.setdefault(target, []).append((source, values))

    def _parameters(self, entry: Block) -> None:
        write = self._write
        for index, argument in enumerate(entry.args):
            name, plain = f"%a{index}", write.type(argument.type)
            declared = self._out.spell.parameter_type(
                argument.type, facts_at(self._function, "arg_attrs", index)
            )
            write.bind(
                argument,
                name if declared == plain else write.temporary(f"bitcast {declared} {name} to {plain}"),
            )

    def _phis(self, block: Block) -> None:
        write = self._write
        for index, argument in enumerate(block.args):
            choices = (
                f"[ {write.name(values[index])}, %{label} ]" for label, values in self._incoming[block]
            )
            write.emit(f"{write.name(argument)} = phi {write.type(argument.type)} {', '.join(choices)}")

    def _branch(self, op: flow.Branch, targets: Sequence[str]) -> None:
        write, metadata = self._write, self._out.metadata
        if isinstance(op, flow.SwitchOp):
            type_ = op.value.type
            cases = zip(op.values, targets[1:], strict=True)
            table = "".join(f" {write.type(type_)} {scalar(value, type_)}, {label}" for value, label in cases)
            text = f"switch {write.typed(op.value)}, {targets[0]} [{table} ]"
        else:
            condition = [write.typed(op.condition)] if isinstance(op, flow.CondBrOp) else []
            text = f"br {', '.join((*condition, *targets))}"
        if weights := integers_of(op.properties.get("branch_weights")):
            node = metadata.node(
                '!{!"branch_weights"' + "".join(f", i32 {weight}" for weight in weights) + "}"
            )
            text += f", !prof {node}"
        if "loop_annotation" in op.properties or LOOP_OPTIONS in metadata_of(op):
            text += f", !llvm.loop {self._loop(op)}"
        write.emit(text)

    def _loop(self, op: flow.Branch) -> str:
        """All back edges of a loop must carry the same node, or LLVM ignores it."""
        header = min(op.successors, key=self._order.__getitem__)
        annotation, options = op.properties.get("loop_annotation"), metadata_of(op).get(LOOP_OPTIONS)
        unroll = annotation.data if isinstance(annotation, LoopAnnotationAttr) else None
        if (header, unroll, options) not in self._loops:
            self._loops[header, unroll, options] = self._out.metadata.loop(unroll, options)
        return self._loops[header, unroll, options]
