"""Warp operations against PTX's definitions."""

import functools
import operator

import numpy as np
import pytest

from support.host import kernel, load, results
from xmir.errors import DeviceError

MODES = ("up", "down", "bfly", "idx")
REDUCTIONS = {
    "add": operator.add,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "min": min,
    "max": max,
    "umin": lambda a, b: min(a, b, key=lambda x: x % 2**32),
    "umax": lambda a, b: max(a, b, key=lambda x: x % 2**32),
}
OWN_VALUE = """
  %at = llvm.getelementptr %values[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %x = llvm.load %at : !llvm.ptr -> i32
  %set = llvm.icmp "ne" %x, %c0 : i32"""
OWN_HALF = """
  %half = llvm.and %lane, %c16 : i32
  %mask = llvm.shl %c65535, %half : i32"""


def over_values(name, body):
    return kernel(name, OWN_VALUE + OWN_HALF + body, "%values: !llvm.ptr")


def shuffle(mode):
    body = f"""
      %pair = nvvm.shfl.sync {mode} %all, %t, %operand, %bounds {{return_value_and_is_valid}}
        : i32 -> !llvm.struct<(i32, i1)>
      %value = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i1)>
      %valid = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i1)>
      %marked = llvm.add %value, %c1000 : i32
      %r = llvm.select %valid, %value, %marked : i1, i32"""
    return kernel(mode, body, "%operand: i32, %bounds: i32")


ACTIVE = """llvm.func @active() -> i32 attributes {no_inline} {
  %mask = llvm.call_intrinsic "llvm.nvvm.activemask"() : () -> i32
  llvm.return %mask : i32
}
"""
EXCHANGES = """
llvm.func @xmir_host_warp_exchange(!llvm.ptr, i32) -> !llvm.ptr
llvm.func @xmir_host_warpgroup_exchange(!llvm.ptr, i32) -> !llvm.ptr
"""


def rotate_five_times(group, lanes):
    return kernel(
        group,
        f"""
      %mine = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
      %next = llvm.add %t, %c1 : i32
      %source = llvm.urem %next, %c{lanes} : i32
      llvm.br ^round(%c0, %t : i32, i32)
    ^round(%k: i32, %held: i32):
      llvm.store %held, %mine : i32, !llvm.ptr
      %table = llvm.call @xmir_host_{group}_exchange(%mine, %c4) : (!llvm.ptr, i32) -> !llvm.ptr
      %at = llvm.getelementptr %table[%source] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      %r = llvm.load %at : !llvm.ptr -> i32
      %k1 = llvm.add %k, %c1 : i32
      %more = llvm.icmp "ult" %k1, %c5 : i32
      llvm.cond_br %more, ^round(%k1, %r : i32, i32), ^done
    ^done:""",
    )


SOURCE = "".join(
    [
        *map(shuffle, MODES),
        *(
            over_values(f"redux_{k}", f"\n%r = nvvm.redux.sync {k} %x, %mask : i32 -> i32")
            for k in REDUCTIONS
        ),
        *(
            over_values(
                f"vote_{k}", f"\n%v = nvvm.vote.sync {k} %mask, %set -> i1\n%r = llvm.zext %v : i1 to i32"
            )
            for k in ("any", "all", "uni")
        ),
        over_values("ballot", "\n%r = nvvm.vote.sync ballot %mask, %set -> i32"),
        over_values(
            "match_any",
            """
      %wide = llvm.zext %x : i32 to i64
      %by = llvm.mlir.constant(32 : i64) : i64
      %high = llvm.shl %wide, %by : i64
      %r = nvvm.match.sync any %mask, %high : i64 -> i32""",
        ),
        over_values(
            "match_all",
            """
      %pair = nvvm.match.sync all %mask, %x : i32 -> !llvm.struct<(i32, i1)>
      %members = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i1)>
      %same = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i1)>
      %r = llvm.select %same, %members, %c7 : i1, i32""",
        ),
        kernel(
            "float_shuffle",
            """
      %x = llvm.uitofp %t : i32 to f32
      %y = nvvm.shfl.sync bfly %all, %x, %c1, %c31 : f32 -> f32
      %r = llvm.fptoui %y : f32 to i32""",
        ),
        kernel(
            "ballot_of_survivors",
            """
      %leaves = llvm.trunc %t : i32 to i1
      llvm.cond_br %leaves, ^leave, ^stay
    ^leave:
      llvm.return
    ^stay:
      %true = llvm.mlir.constant(true) : i1
      %r = nvvm.vote.sync ballot %all, %true -> i32""",
        ),
        ACTIVE,
        kernel(
            "diverged",
            """
      %odd = llvm.trunc %t : i32 to i1
      llvm.cond_br %odd, ^one, ^other
    ^one:
      llvm.store volatile %all, %scratch : i32, !llvm.ptr
      %m1 = llvm.call @active() : () -> i32
      llvm.store volatile %m1, %scratch : i32, !llvm.ptr
      llvm.br ^join(%m1 : i32)
    ^other:
      %m2 = llvm.call @active() : () -> i32
      llvm.br ^join(%m2 : i32)
    ^join(%r: i32):""",
            "%scratch: !llvm.ptr",
        ),
        kernel("converged", "%r = llvm.call @active() : () -> i32"),
        kernel("outside_mask", "%r = nvvm.shfl.sync idx %c1, %t, %c0, %c31 : i32 -> i32"),
        kernel(
            "mismatched",
            """
      %odd = llvm.trunc %t : i32 to i1
      llvm.cond_br %odd, ^one, ^other
    ^one:
      nvvm.bar.warp.sync %all : i32
      llvm.return
    ^other:
      %r = nvvm.shfl.sync idx %all, %t, %c0, %c31 : i32 -> i32""",
        ),
        kernel(
            "mismatched_votes",
            """
      %odd = llvm.trunc %t : i32 to i1
      llvm.cond_br %odd, ^one, ^other
    ^one:
      %any = nvvm.vote.sync any %all, %odd -> i1
      llvm.return
    ^other:
      %r = nvvm.vote.sync ballot %all, %odd -> i32""",
        ),
        EXCHANGES,
        rotate_five_times("warp", 32),
        rotate_five_times("warpgroup", 128),
    ]
)


@pytest.fixture(scope="module", params=[0, 3], ids=["O0", "O3"])
def program(request):
    return load(SOURCE, opt_level=request.param)


def signed(bits):
    return (bits + 2**31) % 2**32 - 2**31


def cuda_source_lane(mode, lane, operand, width):
    """The CUDA programming guide's rules, or None where the lane keeps its own value."""
    start = lane - lane % width
    source = {
        "up": lane - operand,
        "down": lane + operand,
        "bfly": lane ^ operand,
        "idx": start + operand % width,
    }[mode]
    return source if (0 if mode == "bfly" else start) <= source < start + width else None


@pytest.mark.parametrize("mode", MODES)
def test_shuffles_at_every_width_and_distance(program, mode):
    for width in (1, 2, 4, 8, 16, 32):
        bounds = (32 - width) << 8 | (0 if mode == "up" else 31)
        for operand in range(32):
            sources = [cuda_source_lane(mode, t % 32, operand, width) for t in range(64)]
            expected = [
                t + 1000 if source is None else t - t % 32 + source for t, source in enumerate(sources)
            ]
            assert results(program, mode, 1, 64, operand, bounds) == expected, (width, operand)


def test_floats_shuffle(program):
    assert results(program, "float_shuffle", 1, 32) == [t ^ 1 for t in range(32)]


def by_halves(values, combine):
    """What each thread gets when each half-warp, the last one partial, acts alone."""
    expected = []
    for start in range(0, len(values), 16):
        group = {t % 32: int(values[t]) for t in range(start, min(start + 16, len(values)))}
        expected += [signed(combine(group, own)) for own in group.values()]
    return expected


@pytest.mark.parametrize("kind", REDUCTIONS)
def test_reductions(program, kind):
    values = np.random.default_rng(1).integers(-(2**31), 2**31, 75, np.int32) | 0x110
    expected = by_halves(values, lambda group, _: functools.reduce(REDUCTIONS[kind], group.values()))
    assert results(program, f"redux_{kind}", 1, 75, values) == expected


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("vote_any", lambda group, _: any(group.values())),
        ("vote_all", lambda group, _: all(group.values())),
        ("vote_uni", lambda group, _: len(set(map(bool, group.values()))) == 1),
        ("ballot", lambda group, _: sum(1 << lane for lane, x in group.items() if x)),
        ("match_any", lambda group, own: sum(1 << lane for lane, x in group.items() if x == own)),
        ("match_all", lambda group, own: sum(1 << n for n in group) if set(group.values()) == {own} else 7),
    ],
)
def test_votes_and_matches(program, name, rule):
    values = np.array([0] * 16 + [5] * 16 + [0, 1, 2, 1] * 4 + [3, 4] * 8 + [9] * 5, np.int32)
    assert results(program, name, 1, len(values), values) == by_halves(values, rule)


def test_lanes_that_exit_are_not_waited_for(program):
    assert results(program, "ballot_of_survivors", 1, 32) == [0x55555555, -1] * 16


def test_active_mask_follows_the_calls_that_led_to_it(program):
    assert results(program, "converged", 1, 40) == [-1] * 32 + [0xFF] * 8
    assert results(program, "diverged", 1, 32, np.zeros(1, np.int32)) == [0x55555555, signed(0xAAAAAAAA)] * 16


def test_a_lane_outside_its_own_mask_is_an_error(program):
    with pytest.raises(DeviceError, match=r"thread \(1, 0, 0\) .* is not in the mask 0x00000001"):
        results(program, "outside_mask", 1, 32)


def test_different_votes_do_not_pair(program):
    with pytest.raises(DeviceError, match="32 at a vote"):
        results(program, "mismatched_votes", 1, 32)


def test_different_operations_do_not_pair(program):
    with pytest.raises(DeviceError, match=r"16 at a shuffle with mask 0xffffffff.*\n  16 at a warp barrier"):
        results(program, "mismatched", 1, 32)


@pytest.mark.parametrize(("group", "lanes"), [("warp", 32), ("warpgroup", 128)])
def test_exchanges_survive_lanes_that_run_ahead(program, group, lanes):
    assert results(program, group, 2, 256) == [t - t % lanes + (t + 5) % lanes for t in range(256)] * 2
