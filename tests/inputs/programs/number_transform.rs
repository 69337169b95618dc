// A number-theoretic transform over a prime field whose modulus is a type parameter.
use core::marker::PhantomData;
use core::ops::{Add, Mul, Sub};

trait Prime: Copy {
    const P: u64;
    const GENERATOR: u64;
}

#[derive(Clone, Copy)]
struct Goldilocks;

impl Prime for Goldilocks {
    const P: u64 = 0xffff_ffff_0000_0001;
    const GENERATOR: u64 = 7;
}

#[derive(Clone, Copy)]
struct Element<F>(u64, PhantomData<F>);

macro_rules! operator {
    ($name:ident $method:ident |$a:ident, $b:ident| $wide:expr) => {
        impl<F: Prime> $name for Element<F> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0 as i128, other.0 as i128);
                Element(($wide) as u64, PhantomData)
            }
        }
    };
}

operator!(Add add |a, b| (a + b) % F::P as i128);
operator!(Sub sub |a, b| (a - b).rem_euclid(F::P as i128));
operator!(Mul mul |a, b| a as u128 * b as u128 % F::P as u128);

fn power<F: Prime>(base: Element<F>, exponent: u64) -> Element<F> {
    (0..=exponent.ilog2()).rev().fold(Element(1, PhantomData), |r, bit| {
        if exponent >> bit & 1 == 1 { r * r * base } else { r * r }
    })
}

fn transform<F: Prime>(values: &mut [Element<F>], root: Element<F>) {
    if values.len() > 1 {
        let (low, high) = values.split_at_mut(values.len() / 2);
        let mut twiddle = Element(1, PhantomData);
        for (a, b) in core::iter::zip(&mut *low, &mut *high) {
            (*a, *b, twiddle) = (*a + *b, (*a - *b) * twiddle, twiddle * root);
        }
        [low, high].into_iter().for_each(|half| transform(half, root * root));
    }
}

pub fn case(x: u64) -> u64 {
    let mut values: [Element<Goldilocks>; 8] = core::array::from_fn(|i| Element(mix(x, i as u64) >> 1, PhantomData));
    transform(&mut values, power(Element(Goldilocks::GENERATOR, PhantomData), (Goldilocks::P - 1) / 8));
    values.iter().fold(0, |h, value| mix(h, value.0))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
