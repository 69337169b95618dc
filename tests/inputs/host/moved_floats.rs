//! Floats that are only moved, by every kind of call. Each keeps its bits, even those of a signalling NaN.
#![feature(f16)]
use core::hint::black_box;
use cuda_device::kernel;

trait Source<T> {
    fn four(&self) -> (T, T, T, T);
}

impl<T: Copy> Source<T> for [T; 4] {
    #[inline(never)]
    fn four(&self) -> (T, T, T, T) {
        (self[0], self[1], self[2], self[3])
    }
}

#[inline(never)]
fn three<T>(a: T, b: T, c: T) -> Option<(T, (T, T))> {
    black_box(true).then_some((a, (b, c)))
}

/// More arguments than there are registers for.
#[inline(never)]
#[allow(clippy::too_many_arguments)]
extern "C" fn last<T>(_: T, _: T, _: T, _: T, _: T, _: T, _: T, _: T, ninth: T) -> T {
    ninth
}

fn by_every_call<T: Copy>(values: &mut [T; 4]) {
    let (a, b, c, d) = values.four();
    let (a, b, c, d) = black_box(&[d, c, b, a] as &dyn Source<T>).four();
    let pointer: fn(T, T, T) -> Option<(T, (T, T))> = black_box(three);
    let (b, (c, d)) = pointer(b, c, d).unwrap();
    *values = [d, c, b, last(b, b, b, b, c, c, c, c, a)];
}

#[kernel]
pub fn moves(halves: &mut [u16; 4], singles: &mut [u32; 4], doubles: &mut [u64; 4]) {
    let mut floats = (halves.map(f16::from_bits), singles.map(f32::from_bits), doubles.map(f64::from_bits));
    by_every_call(&mut floats.0);
    by_every_call(&mut floats.1);
    by_every_call(&mut floats.2);
    (*halves, *singles, *doubles) =
        (floats.0.map(f16::to_bits), floats.1.map(f32::to_bits), floats.2.map(f64::to_bits));
}

#[inline(never)]
fn signalling() -> (f16, f32, f64, f32) {
    let single = f32::from_bits(0x7f80_0001);
    (f16::from_bits(0x7c01), single, f64::from_bits(0x7ff0_0000_0000_0001), -single)
}

#[kernel]
pub fn constants(out: &mut [u64; 4]) {
    let (a, b, c, d) = black_box(signalling as fn() -> (f16, f32, f64, f32))();
    *out = [a.to_bits().into(), b.to_bits().into(), c.to_bits(), d.to_bits().into()];
}

#[derive(Clone, Copy)]
struct Vector(f32, f32, f32, f32);

#[inline(never)]
fn scale(v: Vector, by: f32) -> Vector {
    Vector(v.0 * by, v.1 * by, v.2 * by, v.3 * by)
}

/// So many results are live at once that they fill the upper vector registers.
#[kernel]
pub fn many_live(x: f32, out: &mut f32) {
    let v = Vector(x, 2.0, 3.0, 4.0);
    let (a, b, c, d, e) = (scale(v, 1.0), scale(v, 2.0), scale(v, 3.0), scale(v, 4.0), scale(v, 5.0));
    *out = a.0 + a.1 + a.2 + a.3 + b.0 + b.1 + b.2 + b.3 + c.0 + c.1 + c.2 + c.3
        + d.0 + d.1 + d.2 + d.3 + e.0 + e.1 + e.2 + e.3;
}
