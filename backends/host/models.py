"""Which function of the scheduler stands in for each NVVM intrinsic and host primitive."""

from __future__ import annotations

from dataclasses import dataclass

from .scheduler import collectives, fibers, primitives, queries, threads
from .scheduler.language import Function
from .scheduler.records import WARP, Wait
from .scheduler.translator import arity


@dataclass(frozen=True)
class Model:
    """A call of `function` with `constants`, then as many of the intrinsic's operands as it takes."""

    function: Function
    constants: tuple[int, ...] = ()

    @property
    def operands(self) -> int:
        return arity(self.function) - len(self.constants)


def _model(function: Function, *constants: int) -> Model:
    return Model(function, tuple(map(int, constants)))


_NOTHING = _model(queries.constant, 0)

_AXES = {
    "tid": queries.thread_index,
    "ntid": queries.block_size,
    "ctaid": queries.block_index,
    "nctaid": queries.grid_size,
    "clusterid": queries.cluster_index,
    "nclusterid": queries.cluster_count,
    "cluster.ctaid": queries.index_in_cluster,
    "cluster.nctaid": queries.cluster_size,
}
_LANE_MASKS = {
    "eq": queries.EQUAL,
    "lt": queries.BELOW,
    "gt": queries.ABOVE,
    "le": queries.BELOW | queries.EQUAL,
    "ge": queries.ABOVE | queries.EQUAL,
}
_REGISTERS = {
    **{f"{name}.{axis}": _model(read, i) for name, read in _AXES.items() for i, axis in enumerate("xyz")},
    **{f"{name}.w": _NOTHING for name in _AXES},
    **{f"lanemask.{name}": _model(queries.lane_mask, which) for name, which in _LANE_MASKS.items()},
    **dict.fromkeys(["clock", "clock64", "globaltimer", "globaltimer.lo"], _model(queries.clock)),
    **dict.fromkeys([*(f"envreg{n}" for n in range(32)), *(f"pm{n}" for n in range(4))], _NOTHING),
    **dict.fromkeys(["total_smem_size", "aggr_smem_size"], _model(queries.total_shared_bytes)),
    "envreg1": _model(queries.grid_workspace, 32),
    "envreg2": _model(queries.grid_workspace, 0),
    "dynamic_smem_size": _model(queries.dynamic_shared_bytes),
    "cluster.ctarank": _model(queries.rank_in_cluster),
    "cluster.nctarank": _model(queries.blocks_in_cluster),
    "laneid": _model(queries.lane_index),
    "warpid": _model(queries.warp_index),
    "warpsize": _model(queries.constant, WARP),
    "nwarpid": _model(queries.constant, 64),
    "smid": _model(queries.worker_number),
    "nsmid": _model(queries.worker_count),
    "gridid": _model(queries.launch_number),
}

_SHUFFLES = {
    "up": collectives.UP,
    "down": collectives.DOWN,
    "bfly": collectives.BUTTERFLY,
    "idx": collectives.INDEX,
}
_WARP = {
    **{
        f"shfl.sync.{name}.{result}": _model(collectives.shuffle, mode)
        for name, mode in _SHUFFLES.items()
        for result in ("i32", "f32", "i32p", "f32p")
    },
    "bar.warp.sync": _model(collectives.sync_warp),
    "activemask": _model(collectives.active_mask),
    "elect.sync": _model(collectives.elect),
    "vote.ballot.sync": _model(collectives.ballot),
    "vote.any.sync": _model(collectives.vote_any),
    "vote.all.sync": _model(collectives.vote_all),
    "vote.uni.sync": _model(collectives.vote_uniform),
    **dict.fromkeys(["match.any.sync.i32", "match.any.sync.i64"], _model(collectives.match_any)),
    **dict.fromkeys(["match.all.sync.i32p", "match.all.sync.i64p"], _model(collectives.match_all)),
    "redux.sync.min": _model(collectives.reduce_signed, Wait.MIN),
    "redux.sync.max": _model(collectives.reduce_signed, Wait.MAX),
    "redux.sync.umin": _model(collectives.reduce_unsigned, Wait.MIN),
    "redux.sync.umax": _model(collectives.reduce_unsigned, Wait.MAX),
    "redux.sync.add": _model(collectives.reduce_unsigned, Wait.ADD),
    "redux.sync.and": _model(collectives.reduce_unsigned, Wait.AND),
    "redux.sync.or": _model(collectives.reduce_unsigned, Wait.OR),
    "redux.sync.xor": _model(collectives.reduce_unsigned, Wait.XOR),
}

_BARRIERS = {
    "cta.sync{}.all": collectives.sync_block,
    "cta.sync{}.count": collectives.sync_some,
    "cta.arrive{}.count": collectives.arrive_some,
    "cta.red.popc{}.all": collectives.count_votes,
    "cta.red.popc{}.count": collectives.count_votes_of_some,
    "cta.red.and{}.all": collectives.all_vote,
    "cta.red.and{}.count": collectives.all_of_some_vote,
    "cta.red.or{}.all": collectives.any_votes,
    "cta.red.or{}.count": collectives.any_of_some_votes,
    "cluster.arrive{}": collectives.arrive_in_cluster,
    "cluster.arrive.relaxed{}": collectives.arrive_in_cluster,
    "cluster.wait{}": collectives.wait_in_cluster,
}

_NVVM = {
    **{f"read.ptx.sreg.{name}": model for name, model in _REGISTERS.items()},
    **_WARP,
    **{
        f"barrier.{name.format(aligned)}": _model(function)
        for name, function in _BARRIERS.items()
        for aligned in ("", ".aligned")
    },
    **dict.fromkeys(["mapa", "mapa.shared.cluster"], _model(queries.map_to_rank)),
    **dict.fromkeys(["getctarank", "getctarank.shared.cluster"], _model(queries.owner_rank)),
    "is_explicit_cluster": _model(queries.has_cluster),
    "isspacep.local": _model(queries.is_local),
    "isspacep.shared": _model(queries.is_shared),
    "isspacep.shared.cluster": _model(queries.is_cluster_shared),
    "isspacep.global": _model(queries.is_global),
    "isspacep.const": _model(queries.is_constant),
    "nanosleep": _model(threads.yield_thread),
    "exit": _model(threads.exit_thread),
    # Launches run one after another, and registers need no rationing.
    "griddepcontrol.launch.dependents": _NOTHING,
    "griddepcontrol.wait": _NOTHING,
    "setmaxnreg.inc.sync.aligned.u32": _NOTHING,
    "setmaxnreg.dec.sync.aligned.u32": _NOTHING,
}

_MODELS = {
    **{f"llvm.nvvm.{name}": model for name, model in _NVVM.items()},
    **dict.fromkeys(["llvm.trap", "llvm.debugtrap", "llvm.ubsantrap"], _model(queries.trap)),
    "vprintf": _model(queries.print_formatted),
    "xmir_host_warp_exchange": _model(collectives.exchange_in_warp),
    "xmir_host_warpgroup_exchange": _model(collectives.exchange_in_warpgroup),
    "xmir_host_yield": _model(threads.yield_thread),
    "xmir_host_grid_sync": _model(collectives.sync_grid),
    "xmir_host_fail": _model(queries.fail),
}

_INSERTED = (
    threads.advance,
    threads.poll,
    queries.shared_at,
    queries.dynamic_shared,
    queries.to_shared_address,
    queries.from_shared_address,
    fibers.enter_function,
    fibers.reserve_stack,
    fibers.burn,
)


def inserted_name(function: Function) -> str:
    """The name under which this back end itself inserts calls of a scheduler function."""
    return f"xmir_host.{function.__name__}"


_MODELS.update({inserted_name(function): _model(function) for function in _INSERTED})


def model_of(name: str) -> Model | None:
    if name.startswith(("llvm.nvvm.membar.", "llvm.nvvm.fence.")):
        return _model(primitives.fence)
    return _MODELS.get(name)
