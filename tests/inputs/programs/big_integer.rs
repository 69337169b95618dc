// Fixed-width big integers with operator traits: schoolbook multiplication and short division.
use core::ops::{AddAssign, Mul};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Big<const N: usize>([u64; N]);

impl<const N: usize> From<u64> for Big<N> {
    fn from(low: u64) -> Self {
        let mut limbs = [0; N];
        limbs[0] = low;
        Big(limbs)
    }
}

impl<const N: usize> AddAssign<&Self> for Big<N> {
    fn add_assign(&mut self, other: &Self) {
        let mut carry = false;
        for (a, &b) in self.0.iter_mut().zip(&other.0) {
            (*a, carry) = a.carrying_add(b, carry);
        }
    }
}

impl<const N: usize> Mul for Big<N> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut product = [0; N];
        for i in 0..N {
            let mut carry = 0;
            for j in 0..N - i {
                (product[i + j], carry) = self.0[i].carrying_mul_add(other.0[j], product[i + j], carry);
            }
        }
        Big(product)
    }
}

impl<const N: usize> Big<N> {
    fn divide(&mut self, by: u64) -> u64 {
        self.0.iter_mut().rev().fold(0, |rest, limb| {
            let wide = (rest as u128) << 64 | *limb as u128;
            *limb = (wide / by as u128) as u64;
            (wide % by as u128) as u64
        })
    }
}

pub fn case(x: u64) -> u64 {
    let mut n = Big::<6>::from(x | 3);
    for round in 0..6 {
        n = n * n;
        n += &Big::from(!round);
    }
    let mut digits = 0;
    while n != Big::from(0) {
        digits = mix(digits, n.divide(10_000_000_000_000_000_000));
    }
    digits
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
