"""Every arithmetic operation and cast, at every width, against native rustc: on edge values and random ones."""

import itertools
import random

import numpy as np
import pytest

import xmir
from support.native import native_output

INTEGERS = [f"{sign}{width}" for sign in "ui" for width in (8, 16, 32, 64, 128, "size")]
FLOATS = {"f16": np.float16, "f32": np.float32, "f64": np.float64}
RANDOM_PAIRS = 150


def width_of(type_):
    return 64 if type_.endswith("size") else int(type_[1:])


def float_bits(expression):
    """All NaNs count as one."""
    return f"{{ let v = {expression}; if v.is_nan() {{ 1 }} else {{ v.to_bits() as u128 }} }}"


def comparisons_and_casts():
    yield from (f"a {operator} b" for operator in ("==", "!=", "<", "<=", ">", ">="))
    yield "a.partial_cmp(&b).map_or(2, |order| order as i8)"
    yield from (f"a as {target}" for target in INTEGERS)
    yield from (float_bits(f"a as {target}") for target in FLOATS)


def integer_operations(type_):
    yield from comparisons_and_casts()
    yield from (f"a {operator} b" for operator in ("+", "-", "*", "&", "|", "^", "<<", ">>"))
    yield from ("!a", "a.wrapping_neg()", "a << (b as i8)", "a >> (b as u128)", "a.cmp(&b) as i8")
    for name in ("add", "sub", "mul"):
        yield from (f"a.overflowing_{name}(b).{part}" for part in "01")
        yield from (f"a.saturating_{name}(b)", f"a.checked_{name}(b).unwrap_or(7)")
    yield from (f"a.checked_{name}(b).unwrap_or(7)" for name in ("div", "rem", "div_euclid", "rem_euclid"))
    yield from (f"a.{name}(b)" for name in ("min", "max", "abs_diff", "midpoint"))
    amounts = ("rotate_left", "rotate_right", "unbounded_shl", "unbounded_shr")
    yield from (f"a.{name}(b as u32)" for name in amounts)
    counts = ("count_ones", "leading_zeros", "trailing_zeros", "swap_bytes", "reverse_bits")
    yield from (f"a.{name}()" for name in counts)
    yield from ("a.checked_ilog2().unwrap_or(999)", "a.wrapping_pow(b as u32 % 9)")
    yield from ("(a as u8) as char", "(a > b) < (a & 1 == 0)", "(a > b) ^ !(a & 1 == 0)")
    if type_.startswith("i"):
        yield from ("-a", "a.wrapping_abs()", "a.saturating_neg()", "a.signum()")
    else:
        yield from ("a.carrying_mul(b, a).1", "a.borrowing_sub(b, a & 1 == 0).0", "a.isqrt()")


def float_operations(type_):
    yield from comparisons_and_casts()
    yield from (float_bits(f"a {operator} b") for operator in "+-*/%")
    unary = ("abs", "sqrt", "floor", "ceil", "trunc", "round", "round_ties_even", "recip")
    yield from (float_bits(f"a.{name}()") for name in unary)
    # Adding zero hides which of two equal zeros was chosen, which Rust leaves open.
    yield from (float_bits(f"a.{name}(b) + 0.0") for name in ("min", "max"))
    yield from map(float_bits, ("a * b + a", "a.rem_euclid(b)"))
    yield from ("(-a).to_bits()", "a.copysign(b).to_bits()", "a.total_cmp(&b) as i8", "a.classify() as u8")
    yield "if a.abs() < 100.0 { unsafe { a.to_int_unchecked::<i8>() } } else { 0 }"
    # Native code fuses halves through a wider float, and so rounds twice.
    if type_ != "f16":
        yield float_bits("a.mul_add(b, a)")


def integer_edges(type_):
    width = width_of(type_)
    half, top = 1 << width // 2, 1 << width - 1
    edges = [0, 1, 2, -1, -2, 7, width - 1, width, half - 1, half, top - 1, top, top + 1]
    # Around the ties of conversions to floats.
    for digits in (11, 24, 53):
        if digits + 2 < width:
            edges += [(top >> 1) + (top >> 1 + digits) + extra for extra in (0, 1)]
    return [edge % (1 << width) for edge in edges]


def float_edges(type_):
    kind = FLOATS[type_]
    limits = np.finfo(kind)
    values = [0.0, 0.5, 1.0, 2.5, 0.1, limits.smallest_subnormal, limits.smallest_normal, limits.max, np.inf]
    values.append(np.nextafter(kind(0.5), kind(0)))
    with np.errstate(over="ignore"):
        powers = [kind(2.0**power) for power in (7, 8, 15, 16, 31, 32, 63, 64, 127, 128)]
    values += [near for power in powers for near in (power, np.nextafter(power, kind(0)))]
    signed = np.array([np.nan, *values, *(-value for value in values)], kind)
    return list(dict.fromkeys(signed.view(f"u{limits.bits // 8}").tolist()))


def input_pairs(type_):
    generator, width = random.Random(type_), width_of(type_)
    if type_ in FLOATS:
        edges = float_edges(type_)
        # The powers of two matter only to casts, which read `a` alone.
        partners = edges[:11] + edges[len(edges) // 2 + 1 :][:3]
    else:
        edges = partners = integer_edges(type_)

    def draw():
        bits = generator.getrandbits(width)
        if type_ in FLOATS:
            # Rust leaves open what `min` and `max` make of a signalling NaN.
            is_nan = np.isnan(np.array(bits, f"u{width // 8}").view(FLOATS[type_]))
            return edges[0] if is_nan else bits
        return bits >> generator.choice([0, 0, generator.randrange(width)])

    return [*itertools.product(edges, partners), *((draw(), draw()) for _ in range(RANDOM_PAIRS))]


def source_of(type_, operations):
    decode = f"{type_}::from_bits(bits as _)" if type_ in FLOATS else f"bits as {type_}"
    results = "".join(f"    out[{i}] = ({operation}) as u128;\n" for i, operation in enumerate(operations))
    return f"""#![feature(f16)]
fn evaluate(pair: [u128; 2], out: &mut [u128; {len(operations)}]) {{
    let [a, b] = pair.map(|bits| {decode});
{results}}}
"""


def native_rows(source, pairs):
    main = f"""fn main() {{
    static PAIRS: &[[u128; 2]] = &{[list(pair) for pair in pairs]};
    for pair in PAIRS {{
        let mut out = [0; _];
        evaluate(*pair, &mut out);
        out.iter().for_each(|value| print!("{{value}} "));
        println!();
    }}
}}"""
    return [[*map(int, line.split())] for line in native_output(source + main).splitlines()]


def device_rows(source, pairs, count, device, options):
    kernel = f"""
#[cuda_device::kernel]
pub fn each_pair(pairs: &[u64], mut out: cuda_device::DisjointSlice<u64>) {{
    let i = cuda_device::thread::index_1d().get();
    if let Some(words) = pairs.get(4 * i..4 * i + 4) {{
        let mut row = [0; {count}];
        evaluate([0, 2].map(|at| words[at] as u128 | (words[at + 1] as u128) << 64), &mut row);
        unsafe {{ out.as_mut_ptr().cast::<[u64; 2 * {count}]>().add(i).write(core::mem::transmute(row)) }};
    }}
}}"""
    kernels = xmir.compile(source + kernel, device=device, **options)
    words = np.frombuffer(b"".join(bits.to_bytes(16, "little") for pair in pairs for bits in pair), np.uint64)
    out = np.zeros(2 * count * len(pairs), np.uint64)
    kernels.each_pair[-(-len(pairs) // 32), 32](words.copy(), out)
    return [[low | high << 64 for low, high in row] for row in out.reshape(len(pairs), count, 2).tolist()]


def assert_agrees(type_, device, **options):
    operations = list((float_operations if type_ in FLOATS else integer_operations)(type_))
    source, pairs = source_of(type_, operations), input_pairs(type_)
    expected = native_rows(source, pairs)
    if device == "check":
        pairs, expected = pairs[::5], expected[::5]
    got = device_rows(source, pairs, len(operations), device, options)
    wrong = {
        operation: f"a = {a:#x}, b = {b:#x}: expected {want:#x}, got {have:#x}"
        for (a, b), wants, haves in zip(pairs, expected, got, strict=True)
        for operation, want, have in zip(operations, wants, haves, strict=True)
        if want != have
    }
    assert not wrong


@pytest.mark.parametrize("type_", [*INTEGERS, *FLOATS])
def test_operations_agree_with_native_rustc(type_, device):
    assert_agrees(type_, device)


@pytest.mark.parametrize("type_", ["i8", "u16", "i128", "u128", "f16", "f64"])
def test_unoptimised_operations_agree_with_native_rustc(type_, native_device):
    assert_agrees(type_, native_device, opt_level=0)


@pytest.mark.gpu
@pytest.mark.parametrize("type_", [*INTEGERS, *FLOATS])
def test_operations_agree_through_libnvvm(type_):
    assert_agrees(type_, "cuda", backend="libnvvm")
