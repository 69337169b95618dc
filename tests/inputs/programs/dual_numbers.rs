// Newton's method with derivatives from nested dual numbers, and every kind of float rounding.
use core::ops::{Add, Mul, Neg};

trait Ring: Copy + Add<Output = Self> + Mul<Output = Self> + Neg<Output = Self> {
    fn lift(value: f64) -> Self;
}

impl Ring for f64 {
    fn lift(value: f64) -> f64 {
        value
    }
}

#[derive(Clone, Copy)]
struct Dual<T>(T, T);

impl<T: Ring> Ring for Dual<T> {
    fn lift(value: f64) -> Self {
        Dual(T::lift(value), T::lift(0.0))
    }
}

impl<T: Ring> Add for Dual<T> {
    type Output = Self;
    fn add(self, o: Self) -> Self {
        Dual(self.0 + o.0, self.1 + o.1)
    }
}

impl<T: Ring> Mul for Dual<T> {
    type Output = Self;
    fn mul(self, o: Self) -> Self {
        Dual(self.0 * o.0, self.0 * o.1 + self.1 * o.0)
    }
}

impl<T: Ring> Neg for Dual<T> {
    type Output = Self;
    fn neg(self) -> Self {
        Dual(-self.0, -self.1)
    }
}

fn curve<T: Ring>(t: T) -> T {
    [0.25, 0.1, 3.0, 1.0].into_iter().map(T::lift).reduce(|sum, k| sum * t + -k).unwrap()
}

pub fn case(x: u64) -> u64 {
    let mut t = mix(1, x) as i16 as f64 / 1000.0;
    for _ in 0..4 {
        let Dual(Dual(_, slope), Dual(_, bend)) = curve(Dual(Dual(t, 1.0), Dual(1.0, 0.0)));
        t -= (slope / bend).clamp(-3.5, 3.5);
    }
    let roundings: [fn(f64) -> f64; 8] =
        [f64::floor, f64::ceil, f64::round, f64::round_ties_even, f64::trunc, f64::fract, f64::signum, f64::next_up];
    let h = mix(t.rem_euclid(0.3).to_bits(), 2.5f32.copysign(t as f32).midpoint(t as f32).to_bits() as u64);
    roundings.iter().fold(h, |h, round| mix(mix(h, round(t).to_bits()), round((t * 2.0).trunc() / 2.0).to_bits()))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
