"""Special registers."""

from __future__ import annotations

from ...backends.host.scheduler import queries
from ...backends.host.scheduler.language import Function
from ..gpu.models.numbers import Number
from ..gpu.models.registers import REGISTERS, Register
from .words import Host, WordModel, constant, routine


class _Axes:
    def __init__(self, host: Host, query: Function) -> None:
        self._host = host
        self._query = query

    def __getitem__(self, axis: int) -> Number:
        return self._host.call(self._query, axis)


class _Place:
    """Asks the scheduler for just what a register needs."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.thread_index = _Axes(host, queries.thread_index)
        self.block_index = _Axes(host, queries.block_index)
        self.block_shape = _Axes(host, queries.block_size)
        self.grid_shape = _Axes(host, queries.grid_size)
        self.cluster_shape = _Axes(host, queries.cluster_size)

    @property
    def thread_rank(self) -> Number:
        return self._host.call(queries.thread_rank)

    @property
    def block_rank(self) -> Number:
        return self._host.call(queries.rank_in_cluster)

    @property
    def dynamic_shared_bytes(self) -> Number:
        return self._host.call(queries.dynamic_shared_bytes)

    def clock(self) -> Number:
        return self._host.call(queries.clock)


def read(host: Host, register: Register) -> Number:
    return register(_Place(host))


def _model(register: Register) -> WordModel:
    def compute(host: Host) -> Number:
        return read(host, register)

    return WordModel(0, compute)


_OF_THIS_DEVICE = {
    **dict.fromkeys([*(f"envreg{n}" for n in range(32)), *(f"pm{n}" for n in range(4))], constant(0)),
    **dict.fromkeys(["total_smem_size", "aggr_smem_size"], routine(queries.total_shared_bytes)),
    "envreg1": routine(queries.grid_workspace, 32),
    "envreg2": routine(queries.grid_workspace, 0),
    "smid": routine(queries.worker_number),
    "nsmid": routine(queries.worker_count),
    "gridid": routine(queries.launch_number),
}
_BY_REGISTER = {name: _model(register) for name, register in REGISTERS.items()} | _OF_THIS_DEVICE

MODELS = {f"llvm.nvvm.read.ptx.sreg.{name}": model for name, model in _BY_REGISTER.items()}
