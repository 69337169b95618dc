//! Two 16-bit floats in one register. Each result is what the two would give one at a time.

#![allow(non_camel_case_types)]

use super::Float;
use super::formats::{Narrow, instruction_or};
use super::narrow::{bf16, f16, operators};
use crate::Plain;
use crate::constant::ConstantMemoryValue;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

const SIGNS: u32 = 0x8000_8000;

macro_rules! packed {
    ($pair:ident: $opcode:literal, $a:expr, $b:expr, $fallback:expr) => {
        instruction_or!(
            concat!($opcode, stringify!($pair)),
            ($a.to_bits(), $b.to_bits()),
            $pair::from_bits,
            $fallback
        )
    };
}

macro_rules! pair {
    ($pair:ident($float:ident)) => {
        #[doc = concat!("Two `", stringify!($float), "`s, which one instruction loads, stores or computes with.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C, align(4))]
        pub struct $pair(pub [$float; 2]);

        impl $pair {
            pub const ZERO: Self = Self::splat($float::ZERO);
            pub const ONE: Self = Self::splat($float::ONE);

            #[inline(always)]
            pub const fn new(first: $float, second: $float) -> Self {
                Self([first, second])
            }

            #[inline(always)]
            pub const fn splat(both: $float) -> Self {
                Self([both, both])
            }

            /// The first is in the low half.
            #[inline(always)]
            pub const fn from_bits(bits: u32) -> Self {
                // SAFETY: any bits are two numbers.
                unsafe { core::mem::transmute(bits) }
            }

            #[inline(always)]
            pub const fn to_bits(self) -> u32 {
                // SAFETY: a pair has no padding.
                unsafe { core::mem::transmute(self) }
            }

            #[inline(always)]
            pub fn from_f32s(values: [f32; 2]) -> Self {
                Self($float::narrowed_pair(values))
            }

            #[inline(always)]
            pub const fn to_f32s(self) -> [f32; 2] {
                [self.0[0].to_f32(), self.0[1].to_f32()]
            }

            #[inline(always)]
            pub const fn abs(self) -> Self {
                Self::from_bits(self.to_bits() & !SIGNS)
            }

            #[inline]
            pub fn min(self, other: Self) -> Self {
                packed!($pair: "min.", self, other, self.each(other, Float::min))
            }

            #[inline]
            pub fn max(self, other: Self) -> Self {
                packed!($pair: "max.", self, other, self.each(other, Float::max))
            }

            /// `self * factor + addend`, rounded once.
            #[inline]
            pub fn mul_add(self, factor: Self, addend: Self) -> Self {
                let operands = (self.to_bits(), factor.to_bits(), addend.to_bits());
                let one = |i: usize| self.0[i].mul_add(factor.0[i], addend.0[i]);
                instruction_or!(concat!("fma.rn.", stringify!($pair)), operands, Self::from_bits, {
                    Self([one(0), one(1)])
                })
            }

            #[inline]
            fn each(self, other: Self, function: impl Fn($float, $float) -> $float) -> Self {
                Self([function(self.0[0], other.0[0]), function(self.0[1], other.0[1])])
            }
        }

        // Before sm_90, the only arithmetic on `bf16` is `fma`.
        operators! { $pair:
            Add add, AddAssign add_assign =
                |a: Self, b: Self| packed!($pair: "add.rn.", a, b, a.mul_add(Self::ONE, b));
            Sub sub, SubAssign sub_assign =
                |a: Self, b: Self| packed!($pair: "sub.rn.", a, b, b.mul_add(-Self::ONE, a));
            Mul mul, MulAssign mul_assign =
                |a: Self, b: Self| packed!($pair: "mul.rn.", a, b, a.mul_add(b, -Self::ZERO));
            Div div, DivAssign div_assign = |a: Self, b: Self| a.each(b, Div::div);
        }

        impl Neg for $pair {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self::from_bits(self.to_bits() ^ SIGNS)
            }
        }

        impl From<[$float; 2]> for $pair {
            #[inline(always)]
            fn from(both: [$float; 2]) -> Self {
                Self(both)
            }
        }

        impl From<$pair> for [$float; 2] {
            #[inline(always)]
            fn from(pair: $pair) -> Self {
                pair.0
            }
        }

        // SAFETY: any bits are two numbers.
        unsafe impl Plain for $pair {}
        // SAFETY: zero bits are two zeros.
        unsafe impl ConstantMemoryValue for $pair {}
    };
}

pair!(f16x2(f16));
pair!(bf16x2(bf16));
