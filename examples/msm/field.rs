//! The base field of BLS12-381, and its quadratic extension.
use core::ops::{Add, Mul, Sub};

const LIMBS: usize = 6;
type Limbs = [u64; LIMBS];

const MODULUS: Limbs = [
    0xb9fe_ffff_ffff_aaab,
    0x1eab_fffe_b153_ffff,
    0x6730_d2a0_f6b0_f624,
    0x6477_4b84_f385_12bf,
    0x4b1b_a7b6_434b_acd7,
    0x1a01_11ea_397f_e69a,
];

/// -1 / MODULUS modulo 2^64, by Newton's iteration.
const MINUS_INVERSE: u64 = {
    let mut inverse = 1u64;
    let mut round = 0;
    while round < 6 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(MODULUS[0].wrapping_mul(inverse)));
        round += 1;
    }
    inverse.wrapping_neg()
};

pub trait Field: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    const ZERO: Self;
    const NONZERO: Self;

    /// Multiplies by b / 4, where the curve over this field is y^2 = x^3 + b.
    fn twist(self) -> Self;
}

/// An element in Montgomery form, least significant limb first.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Fp(Limbs);

fn add_limbs(mut a: Limbs, b: &Limbs) -> Limbs {
    let mut carry = false;
    for i in 0..LIMBS {
        (a[i], carry) = a[i].carrying_add(b[i], carry);
    }
    a
}

fn subtract_limbs(mut a: Limbs, b: &Limbs) -> (Limbs, bool) {
    let mut borrow = false;
    for i in 0..LIMBS {
        (a[i], borrow) = a[i].borrowing_sub(b[i], borrow);
    }
    (a, borrow)
}

/// For a value below twice the modulus.
fn reduce(limbs: Limbs) -> Fp {
    let (smaller, borrow) = subtract_limbs(limbs, &MODULUS);
    Fp(if borrow { limbs } else { smaller })
}

impl Add for Fp {
    type Output = Fp;

    fn add(self, other: Fp) -> Fp {
        reduce(add_limbs(self.0, &other.0))
    }
}

impl Sub for Fp {
    type Output = Fp;

    fn sub(self, other: Fp) -> Fp {
        let (difference, borrow) = subtract_limbs(self.0, &other.0);
        Fp(if borrow { add_limbs(difference, &MODULUS) } else { difference })
    }
}

impl Mul for Fp {
    type Output = Fp;

    /// Montgomery's product. The modulus leaves three bits spare, so the sum needs no seventh limb.
    #[inline(never)]
    fn mul(self, other: Fp) -> Fp {
        let mut sum = [0; LIMBS];
        for factor in other.0 {
            let mut product_carry = 0;
            for i in 0..LIMBS {
                (sum[i], product_carry) = self.0[i].carrying_mul_add(factor, sum[i], product_carry);
            }
            let multiple = sum[0].wrapping_mul(MINUS_INVERSE);
            let (_, mut carry) = MODULUS[0].carrying_mul(multiple, sum[0]);
            for i in 1..LIMBS {
                (sum[i - 1], carry) = MODULUS[i].carrying_mul_add(multiple, sum[i], carry);
            }
            sum[LIMBS - 1] = product_carry + carry;
        }
        reduce(sum)
    }
}

impl Field for Fp {
    const ZERO: Fp = Fp([0; LIMBS]);
    const NONZERO: Fp = Fp([1, 0, 0, 0, 0, 0]);

    fn twist(self) -> Fp {
        self
    }
}

/// `real + imaginary * u`, where u^2 = -1.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Fp2 {
    real: Fp,
    imaginary: Fp,
}

impl Add for Fp2 {
    type Output = Fp2;

    fn add(self, other: Fp2) -> Fp2 {
        Fp2 { real: self.real + other.real, imaginary: self.imaginary + other.imaginary }
    }
}

impl Sub for Fp2 {
    type Output = Fp2;

    fn sub(self, other: Fp2) -> Fp2 {
        Fp2 { real: self.real - other.real, imaginary: self.imaginary - other.imaginary }
    }
}

impl Mul for Fp2 {
    type Output = Fp2;

    #[inline(never)]
    fn mul(self, other: Fp2) -> Fp2 {
        let (reals, imaginaries) = (self.real * other.real, self.imaginary * other.imaginary);
        let both = (self.real + self.imaginary) * (other.real + other.imaginary);
        Fp2 { real: reals - imaginaries, imaginary: both - reals - imaginaries }
    }
}

impl Field for Fp2 {
    const ZERO: Fp2 = Fp2 { real: Fp::ZERO, imaginary: Fp::ZERO };
    const NONZERO: Fp2 = Fp2 { real: Fp::NONZERO, imaginary: Fp::ZERO };

    /// Multiplies by 1 + u.
    fn twist(self) -> Fp2 {
        Fp2 { real: self.real - self.imaginary, imaginary: self.real + self.imaginary }
    }
}
