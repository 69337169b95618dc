"""NVPTX's intrinsics that some libNVVM lacks, as the PTX instructions that they stand for."""

from __future__ import annotations

import re

from xdsl.dialects.builtin import f32, f64, i1, i16, i32, i64
from xdsl.ir import Attribute, Operation

from ....dialects.llvm.builder import Builder
from ....dialects.llvm.rewriting import intrinsic_name, replace
from ....dialects.llvm.types import StructType, ptr
from ....dialects.nvvm.base import NVVMOperation
from ....dialects.nvvm.threads import BarrierOp

_CONSTRAINTS: dict[Attribute, str] = {i1: "b", i16: "h", i32: "r", i64: "l", f32: "f", f64: "d", ptr: "l"}
_STEADY_REGISTERS = r"n?clusterid\.[xyz]|cluster\.n?cta(?:id\.[xyz]|rank)|(?:dynamic|total)_smem_size"
_PURE, _EFFECT, _MEMORY = range(3)
_INSTRUCTIONS = [
    (re.compile(pattern), template, kind)
    for pattern, template, kind in (
        (rf"read\.ptx\.sreg\.({_STEADY_REGISTERS})", r"mov.u32 $0, %\1;", _PURE),
        # libNVVM knows these, but merges two reads into one.
        (r"read\.ptx\.sreg\.(clock64|globaltimer)", r"mov.u64 $0, %\1;", _EFFECT),
        (r"read\.ptx\.sreg\.(clock|smid|warpid)", r"mov.u32 $0, %\1;", _EFFECT),
        (r"activemask", "activemask.b32 $0;", _EFFECT),
        (r"nanosleep", "nanosleep.u32 $0;", _EFFECT),
        (r"redux\.sync\.(add|min|max)", r"redux.sync.\1.s32 $0, $1, $2;", _EFFECT),
        (r"redux\.sync\.u(min|max)", r"redux.sync.\1.u32 $0, $1, $2;", _EFFECT),
        (r"redux\.sync\.(and|or|xor)", r"redux.sync.\1.b32 $0, $1, $2;", _EFFECT),
        (r"barrier\.cta\.sync((?:\.aligned)?)\.all", r"barrier.sync\1 $0;", _MEMORY),
        (r"barrier\.cta\.(sync|arrive)((?:\.aligned)?)\.count", r"barrier.\1\2 $0, $1;", _MEMORY),
        (r"(barrier\.cluster\.(?:arrive(?:\.relaxed)?|wait)(?:\.aligned)?)", r"\1;", _MEMORY),
        (r"shfl\.sync\.(\w+)\.[if]32p", r"shfl.sync.\1.b32 $0|$1, $3, $4, $5, $2;", _EFFECT),
        (r"elect\.sync", "elect.sync $0|$1, $2;", _EFFECT),
        (r"mapa", "mapa.u64 $0, $1, $2;", _PURE),
        (r"fence\.sc\.cluster", "fence.sc.cluster;", _MEMORY),
    )
]


def rewrite(op: Operation) -> bool:
    name = op.intrinsic.removeprefix("llvm.") if isinstance(op, NVVMOperation) else intrinsic_name(op)
    if isinstance(op, BarrierOp) and op.operands:
        name = f"nvvm.barrier.cta.sync.aligned.{'count' if len(op.operands) == 2 else 'all'}"
    if name is None or not name.startswith("nvvm."):
        return False
    result = op.results[0].type if op.results else None
    outputs = result.fields if isinstance(result, StructType) else op.result_types
    for pattern, template, kind in _INSTRUCTIONS:
        found = pattern.fullmatch(name.removeprefix("nvvm."))
        if found and all(type_ in _CONSTRAINTS for type_ in (*outputs, *op.operand_types)):
            constraints = [f"={_CONSTRAINTS[type_]}" for type_ in outputs]
            constraints += [_CONSTRAINTS[type_] for type_ in op.operand_types]
            results = Builder.ahead_of(op).inline_asm(
                found.expand(template).replace("%cluster.", "%cluster_"),
                ",".join(constraints + ["~{memory}"] * (kind == _MEMORY)),
                op.operands,
                result,
                side_effects=kind != _PURE,
                exact=True,
            )
            replace(op, results)
            return True
    return False
