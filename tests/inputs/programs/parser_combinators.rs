// Closures that capture closures, call each other once or many times, and know their callers' lines.
use core::convert::Infallible;
use core::panic::Location;

type Parsed<'a, T> = Result<(T, &'a [u8]), u32>;

#[track_caller]
fn byte<'a>(accept: fn(&u8) -> bool) -> impl Fn(&'a [u8]) -> Parsed<'a, u8> + Copy {
    let here = Location::caller();
    move |input| match input.split_first() {
        Some((first, rest)) if accept(first) => Ok((*first, rest)),
        _ => Err(here.line() * 100 + here.column()),
    }
}

fn both<'a, A, B>(
    first: impl Fn(&'a [u8]) -> Parsed<'a, A>,
    second: impl Fn(&'a [u8]) -> Parsed<'a, B>,
) -> impl Fn(&'a [u8]) -> Parsed<'a, (A, B)> {
    move |input| first(input).and_then(|(a, rest)| second(rest).map(|(b, rest)| ((a, b), rest)))
}

fn many<'a, T, S: Default>(
    item: impl Fn(&'a [u8]) -> Parsed<'a, T>,
    add: impl Fn(&mut S, T),
) -> impl Fn(&'a [u8]) -> Parsed<'a, S> {
    move |mut input| {
        let mut total = S::default();
        while let Ok((value, rest)) = item(input) {
            add(&mut total, value);
            input = rest;
        }
        Ok((total, input))
    }
}

fn finish<T, R>(value: T, with: impl FnOnce(T, (), u8) -> Result<R, Infallible>) -> R {
    let Ok(result) = with(value, (), 3);
    result
}

pub fn case(x: u64) -> u64 {
    let input: &[u8] = [&b"k=12,m=7;"[..], b"k=,z=900", b"9=1", b"q=4,r=5,s=66", b"k:1"][x as usize % 5];
    let number = || many(byte(u8::is_ascii_digit), |n: &mut u64, digit| *n = *n * 10 + (digit - b'0') as u64);
    let letter = byte(u8::is_ascii_lowercase);
    let pair = || both(both(letter, byte(|&b| b == b'=')), number());
    let others = many(both(byte(|&b| b == b','), pair()), |h: &mut u64, (_, ((key, _), n))| *h = mix(*h + key as u64, n));
    match both(pair(), others)(input) {
        Ok((((_, first), h), rest)) => finish(h, |h, (), k| Ok(mix(h + first, rest.len() as u64 * k as u64))),
        Err(place) => place as u64,
    }
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
