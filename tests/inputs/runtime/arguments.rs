//! A kernel for each kind of parameter. Each reports what it was given.
#![allow(dead_code)]
use core::mem::MaybeUninit;
use core::num::NonZeroU32;
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
pub fn add(x: &[f32], mut y: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(y) = y.get_mut(index) {
        *y += x[i];
    }
}

#[kernel]
pub fn dot(a: &[f32], b: &[f32], out: &mut f32) {
    *out = a.iter().zip(b).map(|(a, b)| a * b).sum();
}

#[kernel]
pub fn scalars(a: u8, b: i16, c: f32, _unit: (), d: i128, e: bool, f: char, g: f64, out: &mut [i64; 8]) {
    *out = [a as i64, b as i64, c as i64, d as i64, (d >> 64) as i64, e as i64, f as i64, g as i64];
}

/// rustc puts `big` first.
pub struct Mixed {
    small: u8,
    big: u64,
    pair: (u16, f32),
}

#[repr(C, align(32))]
pub struct Wide([u32; 3]);

#[kernel]
pub fn aggregates(_shift: u8, mixed: Mixed, wide: Wide, by_reference: &Mixed, out: &mut [u64; 6]) {
    let Mixed { small, big, pair } = mixed;
    *out = [small as u64, big, pair.0 as u64, pair.1 as u64, wide.0[2] as u64, by_reference.big];
}

#[kernel]
pub fn structs(items: &[Mixed], out: &mut [u64]) {
    for (item, out) in items.iter().zip(out) {
        *out = item.small as u64 + 10 * item.big + 100 * item.pair.1 as u64;
    }
}

#[repr(C)]
pub struct Limbs {
    low: [u64; 4],
    high: [u64; 2],
}

#[kernel]
pub fn rows(a: &[[u64; 6]], b: &[Limbs], out: &mut [u64; 4]) {
    *out = [a.len() as u64, a[1][2], b.len() as u64, b[1].high[0]];
}

/// Its fields are all `u32`, but rustc moves the one with a niche.
pub struct Shuffled {
    first: u32,
    second: char,
    third: u32,
}

#[kernel]
pub fn shuffled(items: &[Shuffled], out: &mut u32) {
    *out = items[0].first;
}

#[derive(Clone, Copy)]
#[repr(i8)]
pub enum Sign {
    Minus = -1,
    Plus = 1,
}

pub enum Shape {
    Dot,
    Circle(u32),
    Rectangle { width: u32, height: u32 },
}

#[kernel]
pub fn enums(sign: Sign, shape: Shape, count: Option<NonZeroU32>, sure: NonZeroU32, out: &mut [i64; 4]) {
    let area = match shape {
        Shape::Dot => 0,
        Shape::Circle(radius) => 3 * radius * radius,
        Shape::Rectangle { width, height } => width * height,
    };
    *out = [sign as i64, area as i64, count.map_or(-1, |n| n.get() as i64), sure.get() as i64];
}

#[kernel]
pub fn restricted(flags: &[bool], letters: &[char], signs: &[Sign], maybe: &[Option<bool>], out: &mut i64) {
    *out = flags[0] as i64 + letters[0] as i64 + signs[0] as i64 + maybe[0].is_none() as i64;
}

#[kernel]
pub fn text(text: &str, out: &mut [u64; 2]) {
    *out = [text.len() as u64, text.as_bytes()[0] as u64];
}

#[kernel]
pub fn bits(x: &[u16], out: &mut [MaybeUninit<u32>]) {
    for (x, out) in x.iter().zip(out) {
        out.write((*x as u32) << 16);
    }
}

#[kernel]
pub fn addresses(wide: &[Wide], units: &[()], floats: DisjointSlice<f32>, raw: *const u32, out: &mut [usize; 6]) {
    *out = [wide.as_ptr() as usize, wide.len(), units.as_ptr() as usize, units.len(), floats.len(), raw as usize];
}

#[kernel]
pub unsafe fn raw(write: *mut u32, read: *const u32) {
    unsafe {
        *write.add(1) = 7;
        *write = *read + 1;
    }
}

#[kernel]
pub fn count(counter: &AtomicU32, other: &[u32]) {
    counter.fetch_add(other.len() as u32, Ordering::Relaxed);
}

#[kernel]
pub fn count_through_cast(counters: &[u32]) {
    unsafe { AtomicU32::from_ptr(counters.as_ptr().cast_mut()) }.fetch_add(1, Ordering::Relaxed);
}

pub struct Job<'a> {
    input: &'a [u32],
    output: &'a mut [u32],
    offset: Option<&'a u32>,
}

#[kernel]
pub fn nested(job: Job) {
    job.output[0] = job.input[0] + job.offset.copied().unwrap_or(0);
}

#[kernel]
pub fn call(function: fn(u32) -> u32, out: &mut u32) {
    *out = function(1);
}
