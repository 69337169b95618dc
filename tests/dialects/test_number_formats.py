"""Float formats, against NumPy."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from xmir.dialects.number_formats import BF16, F16, F32, F64

FORMATS = [(F16, np.float16, np.uint16), (F32, np.float32, np.uint32), (F64, np.float64, np.uint64)]


def patterns(format):
    chance, top = random.Random(0), (2 * format.bias + 1) << format.fraction_bits
    edges = [0, 1, (1 << format.fraction_bits) - 1, 1 << format.fraction_bits, top - 1, top, top + 1]
    return (
        edges
        + [1 << format.width - 1 | edge for edge in edges]
        + [chance.getrandbits(format.width) for _ in range(500)]
    )


@pytest.mark.parametrize(("format", "real", "word"), FORMATS)
def test_bits_survive_even_in_signalling_nans(format, real, word):
    for bits in patterns(format):
        value, expected = format.from_bits(bits), word(bits).view(real)
        assert math.isnan(value) if np.isnan(expected) else value == expected
        assert format.to_bits(value) == bits


@pytest.mark.parametrize(("format", "real", "word"), FORMATS[:2])
def test_rounding_to_nearest_and_in_each_direction(format, real, word):
    values = [value for value in map(format.from_bits, patterns(format)) if math.isfinite(value) and value]
    for value in [
        value * scale for value in values for scale in (1.3, 1 + 2.0 ** -(format.fraction_bits + 1))
    ]:
        down, up = format.round(value, "down"), format.round(value, "up")
        with np.errstate(over="ignore"):
            assert format.round(value) == format.narrow(value) == float(real(value))
            assert down == value == up or (down < value < up and np.nextafter(real(down), real(np.inf)) == up)
        assert format.round(value, "zero") == (down if value > 0 else up)


def test_integers_and_fused_sums_are_rounded_once():
    just_over_a_tie = (1 << 60) + (1 << 36) + 1
    assert F32.round(just_over_a_tie) == (1 << 60) + (1 << 37) != F32.narrow(float(just_over_a_tie))
    assert F64.fma(0.1, 10.0, -1.0) == float(Fraction(0.1) * 10 - 1) != 0
    assert BF16.to_bits(1.0) == 0x3F80
