"""Loops that the passes reshape and unroll still visit the same items, in the same order."""

from functools import cache
from itertools import product

import numpy as np
import pytest

import xmir

WORDS = [7, 0, 3, 1, 0, 0, 5, 2, 9, 4, 6]
SMALL = list(product(range(7), repeat=2))
WIDE = list(product(range(12), [*range(1, 13), 2**31, 2**32 + 1, 2**62]))
AT_THE_ENDS = [(250, 255), (255, 255), (0, 255), (0, 0), (9, 3)]

# What the kernel's `for` goes over, the same in Python, and the values of `a` and `b` to try.
LOOPS = {
    "inclusive": ("a as u8..=b as u8", lambda a, b: range(a, b + 1), SMALL + AT_THE_ENDS),
    "falling": ("(a as u8..=b as u8).rev()", lambda a, b: range(b, a - 1, -1), SMALL + AT_THE_ENDS),
    "signed": (
        "(a as i32 - 128) as i8..=(b as i32 - 128) as i8",
        lambda a, b: range(a - 128, b - 127),
        SMALL + AT_THE_ENDS,
    ),
    "stepped": ("(a as i32 - 3..b as i32).step_by(2)", lambda a, b: range(a - 3, b, 2), SMALL),
    "rectangle": (
        "(0..a).flat_map(|row| (0..b).map(move |column| 10 * row + column))",
        lambda a, b: [10 * row + column for row in range(a) for column in range(b)],
        SMALL,
    ),
    "ragged": (
        "words[a..].iter().flat_map(|&end| b as u32..end)",
        lambda a, b: [item for end in WORDS[a:] for item in range(b, end)],
        SMALL,
    ),
    "arrays": (
        "(a..b).flat_map(|i| [i, i * i, i >> 1])",
        lambda a, b: [item for i in range(a, b) for item in (i, i * i, i >> 1)],
        SMALL,
    ),
    "three_deep": (
        "(0..a).flat_map(|i| i..b).flat_map(|j| &words[..j]).copied()",
        lambda a, b: [word for i in range(a) for j in range(i, b) for word in WORDS[:j]],
        SMALL,
    ),
    "chained_slices": (
        "words[..a].iter().chain(&words[b..]).copied()",
        lambda a, b: WORDS[:a] + WORDS[b:],
        SMALL,
    ),
    "chained_ranges": (
        "(0..a).chain(a..b).chain(3..a)",
        lambda a, b: [*range(a), *range(a, b), *range(3, a)],
        SMALL,
    ),
    "chained_in_rows": (
        "(0..a).flat_map(|i| (0..i).chain(i + 1..b))",
        lambda a, b: [j for i in range(a) for j in (*range(i), *range(i + 1, b))],
        SMALL,
    ),
    "filtered_slice": (
        "words[a..].iter().copied().filter(|&word| word as usize > b)",
        lambda a, b: [word for word in WORDS[a:] if word > b],
        SMALL,
    ),
    "filtered_range": (
        "(a..b).filter(|&i| words[i] > 0)",
        lambda a, b: [i for i in range(a, b) if WORDS[i]],
        SMALL,
    ),
    "filtered_signed": (
        "(a as i32 - 3..b as i32 - 2).filter(|&i| i != 0)",
        lambda a, b: [i for i in range(a - 3, b - 2) if i],
        SMALL,
    ),
    "filtered_falling": (
        "(a..b).rev().filter(|&i| words[i] > 0)",
        lambda a, b: [i for i in reversed(range(a, b)) if WORDS[i]],
        SMALL,
    ),
    "skipping": ("words.iter().skip(a).take(b).copied()", lambda a, b: WORDS[a : a + b], SMALL),
    "stepped_slice": ("words[a..].iter().step_by(b).copied()", lambda a, b: WORDS[a::b], WIDE),
    "stepped_and_cut": (
        "words.iter().skip(a).step_by(2).take(b).copied()",
        lambda a, b: WORDS[a::2][:b],
        WIDE,
    ),
    "stepped_in_zip": (
        "words[a..].iter().zip(words.iter().step_by(b)).map(|(x, y)| 10 * x + y)",
        lambda a, b: [10 * x + y for x, y in zip(WORDS[a:], WORDS[::b], strict=False)],
        WIDE,
    ),
    "chunks": (
        "words[a..].chunks(b).map(|chunk| 10 * chunk[0] + chunk.len() as u32)",
        lambda a, b: [10 * WORDS[i] + len(WORDS[i : i + b]) for i in range(a, len(WORDS), b)],
        WIDE,
    ),
    "exact_chunks": (
        "words[a..].chunks_exact(b).map(|chunk| chunk[b - 1])",
        lambda a, b: WORDS[a + b - 1 :: b],
        WIDE,
    ),
}

KERNEL = """
#[cuda_device::kernel]
pub fn {name}(words: &[u32], bounds: &[usize], out: &mut [u32]) {{
    let (a, b) = (bounds[0], bounds[1]);
    let mut hash = 1u32;
    for item in {items} {{
        if item as u32 == 4 {{
            continue;
        }}
        hash = hash.wrapping_mul(31).wrapping_add(item as u32);
    }}
    out[0] = hash;
}}
"""


@cache
def kernels_on(device):
    source = "".join(KERNEL.format(name=name, items=items) for name, (items, _, _) in LOOPS.items())
    return xmir.compile(source, device=device, specialize=True)


@pytest.mark.parametrize("name", LOOPS)
def test_a_reshaped_loop_visits_the_same_items(name, native_device):
    _, items, arguments = LOOPS[name]
    words, out = np.array(WORDS, np.uint32), np.zeros(1, np.uint32)
    for a, b in arguments:
        expected = 1
        for item in items(a, b):
            if item != 4:
                expected = (expected * 31 + item) % 2**32
        kernels_on(native_device)[name][1, 1](words, np.array([a, b], np.uint64), out)
        assert out[0] == expected, (a, b)
