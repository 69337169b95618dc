"""What the lanes of a warp do together."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.dialects.builtin import i64

from ...backends.host.scheduler import collectives
from ...backends.host.scheduler.language import WORD
from ...backends.host.scheduler.records import Wait
from ...dialects.llvm.types import ptr
from ..gpu.models import warps
from ..gpu.models.numbers import Number
from ..gpu.models.registers import lane_of
from ..gpu.models.warps import Lanes, Rule
from .registers import read
from .words import Host, WordModel, routine


def _shuffle(mode: str) -> WordModel:
    def compute(host: Host, mask: Number, value: Number, operand: Number, bounds: Number) -> Number:
        source, in_range = warps.shuffle_source(host, mode, read(host, lane_of), operand, bounds)
        return host.call(collectives.take_from_lane, mask, value, source), in_range

    return WordModel(4, compute, has_flag=True)


def _pool(wait: Wait, rule: Rule) -> Callable[[Host, Number, Number], Number]:
    """The last lane to arrive applies the rule for all."""

    def apply_rule(host: Host, members: Number, table: Number, own: Number) -> Number:
        def value_of(lane: Number) -> Number:
            return host.bits_of(host.build.load(host.typed(table + lane * WORD, ptr), i64, WORD))

        return rule(host, Lanes(members, value_of, own))

    def compute(host: Host, mask: Number, value: Number) -> Number:
        return host.call(collectives.meet, wait.value, mask, value, host.callback(WordModel(3, apply_rule)))

    return compute


def _reduction(rule: Rule) -> WordModel:
    def compute(host: Host, value: Number, mask: Number) -> Number:
        return _pool(Wait.REDUCTION, rule)(host, mask, value)

    return WordModel(2, compute)


def _match_all(host: Host, mask: Number, value: Number) -> Number:
    members = _pool(Wait.MATCH_ALL, warps.match_all)(host, mask, value)
    return members, members != 0


def _elect(host: Host, mask: Number) -> Number:
    leader = _pool(Wait.VOTE, warps.elect)(host, mask, 0)
    return leader, leader == read(host, lane_of)


_BY_NAME = {
    "bar.warp.sync": routine(collectives.sync_warp),
    "activemask": routine(collectives.active_mask),
    **{
        f"shfl.sync.{mode}.{result}": _shuffle(mode)
        for mode in warps.SHUFFLES
        for result in ("i32", "f32", "i32p", "f32p")
    },
    **{f"vote.{name}.sync": WordModel(2, _pool(Wait.VOTE, rule)) for name, rule in warps.VOTES.items()},
    **{f"match.any.sync.i{n}": WordModel(2, _pool(Wait.MATCH_ANY, warps.match_any)) for n in (32, 64)},
    **{f"match.all.sync.i{n}p": WordModel(2, _match_all, has_flag=True) for n in (32, 64)},
    **{f"redux.sync.{name}": _reduction(rule) for name, rule in warps.REDUCTIONS.items()},
    "elect.sync": WordModel(1, _elect, has_flag=True),
}

MODELS = {f"llvm.nvvm.{name}": model for name, model in _BY_NAME.items()}
