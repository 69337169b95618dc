"""Vector clocks as tries, against dictionaries."""

import random

import pytest

from xmir.checker.fast.clocks import advance, join, time_of, top_shift


@pytest.mark.parametrize("threads", [1, 16, 17, 256, 257, 2**40])
def test_clocks_agree_with_dictionaries(threads):
    chance, shift = random.Random(threads), top_shift(threads)
    numbers = [0, threads - 1, *(chance.randrange(threads) for _ in range(20))]
    clocks = [(None, {})]
    for time in range(1, 200):
        (a, in_a), (b, in_b), number = chance.choice(clocks), chance.choice(clocks), chance.choice(numbers)
        clock = advance(join(a, b), number, time, shift)
        expected = {n: max(in_a.get(n, 0), in_b.get(n, 0)) for n in numbers} | {number: time}
        assert {n: time_of(clock, n, shift) for n in numbers} == expected
        assert join(a, clock) is clock
        clocks.append((clock, expected))
