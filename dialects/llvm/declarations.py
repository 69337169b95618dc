"""The effects of LLVM's intrinsics, however a call is spelled. One that is not listed here gets the worst case."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from xdsl.ir import Operation

from .. import gpu_effects as gpu
from ..effects import ANYWHERE, PURE, WORST, Effects, Group
from .attributes import integer_of
from .constants import ConstantOp
from .types import bit_width, is_integer

_Declared = Effects | Callable[[Operation], Effects]


def _of_count(op: Operation) -> Effects:
    if op.results and is_integer(type_ := op.results[0].type):
        return Effects(speculatable=True, bounds=range(bit_width(type_) + 1))
    return PURE


def _fourth_operand(op: Operation) -> int | None:
    """If it is a constant."""
    source = op.operands[3].owner if len(op.operands) == 4 else None
    if isinstance(source, ConstantOp) and is_integer(source.result.type):
        return integer_of(source.value)
    return None


def _of_bulk(plain: Effects, op: Operation) -> Effects:
    """An `llvm.intr` op has `isVolatile` as a property, and a call as an argument."""
    flag = op.properties.get("isVolatile")
    volatile = _fourth_operand(op) if flag is None else integer_of(flag)
    return plain if volatile == 0 else replace(plain, volatile=True, polls=bool(plain.reads))


def _of_indexed_shuffle(op: Operation) -> Effects:
    return gpu.indexed_shuffle(_fourth_operand(op))


def _all(names: str, effects: _Declared) -> dict[str, _Declared]:
    return dict.fromkeys(names.split(), effects)


_DECLARED: dict[str, _Declared] = {
    **_all("fabs sqrt floor ceil trunc round roundeven rint nearbyint copysign fma fmuladd", PURE),
    **_all("sin cos tan exp exp2 exp10 log log2 log10 pow powi ldexp canonicalize is.fpclass", PURE),
    **_all("minnum maxnum minimum maximum minimumnum maximumnum fptosi.sat fptoui.sat", PURE),
    **_all("bswap bitreverse fshl fshr abs smin smax umin umax scmp ucmp ptrmask expect annotation", PURE),
    **_all("sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat vector.reduce", PURE),
    **{f"{sign}{op}.with.overflow": PURE for sign in "su" for op in ("add", "sub", "mul")},
    **_all("ctpop ctlz cttz", _of_count),
    **_all("memcpy memmove", partial(_of_bulk, Effects(reads=(1,), writes=(0,)))),
    "memset": partial(_of_bulk, Effects(writes=(0,))),
    **_all("lifetime.start lifetime.end", Effects(writes=(0,))),
    **_all("assume sideeffect experimental.noalias.scope.decl", Effects(hint=True)),
    **_all("trap nvvm.exit nvvm.nanosleep", Effects(volatile=True)),
    **{f"nvvm.read.ptx.sreg.{name}": effects for name, effects in gpu.SPECIAL_REGISTERS.items()},
    "nvvm.read.ptx.sreg.warpsize": Effects(speculatable=True, bounds=range(gpu.WARP_SIZE, gpu.WARP_SIZE + 1)),
    **_all("nvvm.isspacep nvvm.mapa", PURE),
    **_all(
        "nvvm.barrier0 nvvm.barrier.cta.sync.all nvvm.barrier.cta.sync.aligned.all", gpu.barrier(Group.BLOCK)
    ),
    "nvvm.barrier.cluster.arrive": replace(gpu.FENCE, convergent=Group.CLUSTER),
    "nvvm.barrier.cluster.wait": gpu.barrier(Group.CLUSTER),
    "nvvm.bar.warp.sync": gpu.barrier(Group.WARP),
    **_all("nvvm.membar nvvm.fence", gpu.FENCE),
    **_all("nvvm.shfl.sync nvvm.match.any.sync nvvm.elect.sync", gpu.EXCHANGE),
    "nvvm.shfl.sync.idx": _of_indexed_shuffle,
    "nvvm.match.all.sync": gpu.AGREEMENT,
    "nvvm.redux.sync": replace(gpu.AGREEMENT, pools=(0,)),
    **{f"nvvm.vote.{kind}.sync": gpu.AGREEMENT for kind in ("any", "all", "uni", "ballot")},
    "nvvm.activemask": gpu.ACTIVE_MASK,
}


@lru_cache(maxsize=1024)
def _look_up(name: str) -> _Declared:
    """As in LLVM, the longest declared prefix decides: what follows it names types or variants."""
    name = name.removeprefix("llvm.")
    while name and name not in _DECLARED:
        name = name.rpartition(".")[0]
    return _DECLARED.get(name, WORST)


def effects_of_intrinsic(name: str, op: Operation) -> Effects:
    declared = _look_up(name)
    effects = declared if isinstance(declared, Effects) else declared(op)
    # Only LLVM checks a call's signature, so it may lack an operand that the declaration names.
    named = [max(places) for places in (effects.reads, effects.writes) if places and places is not ANYWHERE]
    return WORST if named and max(named) >= len(op.operands) else effects
