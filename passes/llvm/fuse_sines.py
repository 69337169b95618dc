"""Computes the sine and the cosine of one value together, with one reduction of its range.

Two calls show that they take the same value only after LLVM has inlined and merged what leads to them. So one pass
keeps libdevice's bodies out of the first round, and the other fuses the calls that come back.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple, cast

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, ModuleOp, StringAttr, f32, f64
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.passes import ModulePass

from ...analysis.flow import Flow
from ...dialects.llvm.attributes import MemoryEffectsAttr
from ...dialects.llvm.builder import Builder
from ...dialects.llvm.calls import CallOp
from ...dialects.llvm.definitions import function
from ...dialects.llvm.rewriting import Declarations, ops_in, replace
from ...dialects.llvm.symbols import LINKED_LATE, FuncOp
from ...dialects.llvm.syntax import UNIT
from ...dialects.llvm.types import FunctionType, StructType, ptr
from .read_back import functions_to_improve

_PURE = {"memory_effects": MemoryEffectsAttr((("other", "none"),)), "will_return": UNIT, "no_unwind": UNIT}


class _Routines(NamedTuple):
    """Of libdevice."""

    type_: Attribute
    sine: str
    cosine: str
    both: str


_ROUTINES = (
    _Routines(f32, "__nv_sinf", "__nv_cosf", "__nv_sincosf"),
    _Routines(f64, "__nv_sin", "__nv_cos", "__nv_sincos"),
)


def _declared_pairs(module: ModuleOp) -> dict[_Routines, list[FuncOp]]:
    declared = {op.symbol: op for op in module.ops if isinstance(op, FuncOp) and op.is_declaration}
    pairs = {each: [declared.get(name) for name in (each.sine, each.cosine)] for each in _ROUTINES}
    return {
        each: cast(list[FuncOp], pair)
        for each, pair in pairs.items()
        if all(op and op.function_type == FunctionType.of([each.type_], each.type_) for op in pair)
    }


@dataclass(frozen=True)
class HoldSinesPass(ModulePass):
    """If a module uses both libdevice's sine and its cosine, declare them pure, and link them in the second round."""

    name = "hold-sines"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for pair in _declared_pairs(op).values():
            for declaration in pair:
                declaration.properties |= _PURE
                declaration.properties["passthrough"] = ArrayAttr([StringAttr(LINKED_LATE)])


@dataclass(frozen=True)
class FuseSinesPass(ModulePass):
    """Replace libdevice's sine and cosine of one value by its `sincos`, where one call always runs before the other.

    That gives the same two results, bit for bit. The calls that are left are marked pure, for the passes that follow.
    """

    name = "fuse-sines"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for routines in _declared_pairs(op):
            fuser = _Fuser(op, routines)
            for caller in functions_to_improve(op, self.name):
                fuser.fuse_in(caller)


class _Fuser:
    def __init__(self, module: ModuleOp, routines: _Routines) -> None:
        self._declarations = Declarations(module)
        self._routines = routines
        self._result = StructType.of([routines.type_] * 2)
        self._helper: str | None = None

    def fuse_in(self, caller: FuncOp) -> None:
        fields = {self._routines.sine: 0, self._routines.cosine: 1}
        by_angle: defaultdict[SSAValue, list[CallOp]] = defaultdict(list)
        for call in ops_in(caller, CallOp):
            if call.symbol in fields:
                call.properties |= _PURE
                by_angle[call.operands[0]].append(call)
        shared = [calls for calls in by_angle.values() if len(calls) > 1]
        if not shared:
            return
        flow = Flow(caller.body)
        for calls in shared:
            for group in _under_their_first(flow, calls):
                if len({call.symbol for call in group}) == len(fields):
                    build = Builder.ahead_of(group[0])
                    (both,) = build.call(self._define_helper(), group[0].operands, self._result)
                    cast(Operation, both.owner).properties |= _PURE
                    results = [build.extract_value(both, field) for field in fields.values()]
                    for call in group:
                        replace(call, [results[fields[cast(str, call.symbol)]]])

    def _define_helper(self) -> str:
        """It gives as values what libdevice stores."""
        if self._helper is None:
            type_, both = self._routines.type_, self._routines.both
            self._helper = self._declarations.unused_name(f"__xmir{both.removeprefix('__nv')}")
            helper = function(
                self._helper, [type_], self._result, linkage="internal", keywords=["alwaysinline"]
            )
            self._declarations.add(helper)
            self._declarations.declare(both, FunctionType.of([type_, ptr, ptr], None))
            build = Builder(helper.body.blocks[0])
            slots = [build.alloca(type_), build.alloca(type_)]
            build.call(both, [*build.block.args, *slots])
            build.ret(build.struct([build.load(slot, type_) for slot in slots]))
        return self._helper


def _under_their_first(flow: Flow, calls: list[CallOp]) -> list[list[CallOp]]:
    """Splits calls, given in the order of their blocks' ops, into groups whose first dominates the others."""

    def home(call: CallOp) -> Block:
        return cast(Block, call.parent)

    subtrees = flow.dominators.subtrees
    groups: list[list[CallOp]] = []
    for call in sorted(
        (call for call in calls if home(call) in subtrees), key=lambda c: subtrees[home(c)].start
    ):
        if groups and flow.dominators.dominates(home(groups[-1][0]), home(call)):
            groups[-1].append(call)
        else:
            groups.append([call])
    return groups
