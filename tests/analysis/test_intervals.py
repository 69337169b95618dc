"""Arithmetic on intervals against trying every pair of members."""

import operator
import random
from itertools import product

import pytest

from xmir.analysis.interfaces.questions import PREDICATES, Computation, Operator
from xmir.analysis.intervals import Interval, apply


def signed(bits, width):
    return bits - (bits >> (width - 1) << width)


def members(interval):
    unsigned = range(interval.umin, interval.umax + 1)
    return [bits for bits in unsigned if interval.smin <= signed(bits, interval.width) <= interval.smax]


def random_interval(generator, width):
    def piece():
        low = generator.choice([0, 1 << (width - 1), generator.randrange(1 << width)]) - generator.randrange(
            3
        )
        return Interval.between(low, low + generator.choice([0, 0, 1, 3, 6, 11]), width)

    return piece().join(piece()) if width < 8 and generator.random() < 0.4 else piece()


def pairs(count):
    generator = random.Random(0)
    for width in (1, 4, 8) * count:
        yield width, random_interval(generator, width), random_interval(generator, width)


def divide(a, b):
    return int(a / b) if b else None


MEANINGS = {
    Operator.ADD: (False, operator.add),
    Operator.SUB: (False, operator.sub),
    Operator.MUL: (False, operator.mul),
    Operator.NEG: (False, lambda a, _: -a),
    Operator.NOT: (False, lambda a, _: ~a),
    Operator.UDIV: (False, divide),
    Operator.SDIV: (True, divide),
    Operator.UREM: (False, lambda a, b: a % b if b else None),
    Operator.SREM: (True, lambda a, b: a - b * divide(a, b) if b else None),
    Operator.AND: (False, operator.and_),
    Operator.OR: (False, operator.or_),
    Operator.XOR: (False, operator.xor),
    Operator.SHL: (False, operator.lshift),
    Operator.LSHR: (False, operator.rshift),
    Operator.ASHR: (True, operator.rshift),
    Operator.UMIN: (False, min),
    Operator.UMAX: (False, max),
    Operator.SMIN: (True, min),
    Operator.SMAX: (True, max),
}


@pytest.mark.parametrize("kind", MEANINGS)
def test_a_result_holds_every_outcome_and_constants_fold(kind):
    is_signed, meaning = MEANINGS[kind]
    for width, a, b in pairs(100):
        result = members(apply(Computation(kind), [a, b], width))
        outcomes = set()
        for x, y in product(members(a), members(b)):
            x, y = (signed(x, width), signed(y, width)) if is_signed else (x, y)
            y = y % width if meaning in (operator.lshift, operator.rshift) else y
            if (exact := meaning(x, y)) is not None:
                outcomes.add(exact % 2**width)
        assert outcomes <= set(result), (a, b)
        if outcomes and None not in (a.constant, b.constant):
            assert len(result) == 1, (a, b)


@pytest.mark.parametrize(
    ("kind", "meaning"), [(Operator.UADD_SAT, operator.add), (Operator.USUB_SAT, operator.sub)]
)
def test_saturation_stops_at_the_ends(kind, meaning):
    for width, a, b in pairs(100):
        result = apply(Computation(kind), [a, b], width)
        outcomes = {min(max(meaning(x, y), 0), 2**width - 1) for x, y in product(members(a), members(b))}
        assert outcomes <= set(members(result)), (a, b)
        assert result.constant is not None or None in (a.constant, b.constant), (a, b)


@pytest.mark.parametrize("kind", [Operator.ADD, Operator.SUB, Operator.MUL])
@pytest.mark.parametrize("is_signed", [False, True])
def test_a_promise_not_to_wrap_leaves_out_only_what_wraps(kind, is_signed):
    computation = Computation(kind, no_signed_wrap=is_signed, no_unsigned_wrap=not is_signed)
    for width, a, b in pairs(100):
        result = apply(computation, [a, b], width)
        least, most = Interval.full(width).bounds(signed=is_signed)
        for pair in product(members(a), members(b)):
            exact = MEANINGS[kind][1](*(signed(bits, width) if is_signed else bits for bits in pair))
            assert result.holds(exact) or not least <= exact <= most, (a, b)


def test_casts():
    for (width, a, _), target in product(pairs(50), (1, 3, 8, 16)):
        zero, sign = (apply(Computation(kind), [a], target) for kind in (Operator.UCAST, Operator.SCAST))
        assert all(zero.holds(bits) and sign.holds(signed(bits, width)) for bits in members(a))


@pytest.mark.parametrize("name", PREDICATES)
@pytest.mark.parametrize("is_signed", [False, True])
def test_a_comparison_keeps_the_hull_of_the_members_that_can_pass_it(name, is_signed):
    predicate = PREDICATES[name]._replace(signed=is_signed)
    for width, a, b in pairs(100):
        read = (lambda bits, width=width: signed(bits, width)) if is_signed else int
        truths = {(x, getattr(operator, name)(read(x), read(y))) for x, y in product(members(a), members(b))}
        hull = None
        for bits in (x for x, holds in truths if holds):
            member = Interval.between(bits, bits, width)
            hull = member if hull is None else hull.join(member)
        assert a.restricted(predicate, b) == hull, (a, b)
        result = apply(Computation(Operator.COMPARE, predicate=predicate), [a, b], 1)
        assert members(result) == sorted({int(holds) for _, holds in truths}), (a, b)
