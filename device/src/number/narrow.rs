//! The floats that are narrower than `f32`, and all that they have in common.
//!
//! Each holds its bits. `#[xmir::float]` tells a launcher which format they are in.

#![allow(non_camel_case_types)]

use super::Float;
use super::formats::{Format, Narrow, rounded_to_odd};
use crate::Plain;
use crate::constant::ConstantMemoryValue;
use crate::printf::{GpuPrintfArg, Real};
use core::cmp::Ordering;
use core::fmt;
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};

/// An operator on values and on references, and its assigning form.
macro_rules! operators {
    ($type:ty: $($trait:ident $method:ident, $assigning:ident $assign:ident = $function:expr;)*) => {$(
        impl $trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                $function(self, other)
            }
        }

        operators!(@borrowed $type: $trait $method, $type, &$type);
        operators!(@borrowed $type: $trait $method, &$type, $type);
        operators!(@borrowed $type: $trait $method, &$type, &$type);
        operators!(@assigning $type: $method $assigning $assign, $type);
        operators!(@assigning $type: $method $assigning $assign, &$type);
    )*};
    (@borrowed $type:ty: $trait:ident $method:ident, $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = $type;

            #[inline(always)]
            fn $method(self, other: $right) -> $type {
                self.clone().$method(other.clone())
            }
        }
    };
    (@assigning $type:ty: $method:ident $assigning:ident $assign:ident, $right:ty) => {
        impl $assigning<$right> for $type {
            #[inline(always)]
            fn $assign(&mut self, other: $right) {
                *self = (*self).$method(other);
            }
        }
    };
}
pub(super) use operators;

/// Sums and products are gathered in `f32`: in `bf16`, a sum of ones would stop at 256.
macro_rules! folds {
    ($type:ty: $($trait:ident $method:ident),*) => {$(
        impl $trait for $type {
            #[inline]
            fn $method<I: Iterator<Item = Self>>(items: I) -> Self {
                Self::from_f32(items.map(Self::to_f32).$method())
            }
        }

        impl<'a> $trait<&'a Self> for $type {
            #[inline]
            fn $method<I: Iterator<Item = &'a Self>>(items: I) -> Self {
                items.copied().$method()
            }
        }
    )*};
}

/// Those of `Float`, from the type's own of the same names. Those are `const`, which a trait's cannot be.
macro_rules! forwarded {
    ($($constant:ident)*; $($name:ident($($parameter:tt $(: $type:ty)?),*) -> $result:ty;)*) => {
        $(const $constant: Self = Self::$constant;)*
        $(
            #[inline(always)]
            fn $name($($parameter $(: $type)?),*) -> $result {
                Self::$name($($parameter),*)
            }
        )*
    };
}

macro_rules! narrow_float {
    (
        $(#[$attribute:meta])*
        $name:ident($bits:ty): exponent $exponent:literal, fraction $fraction:literal,
        largest $largest:literal, overflow $overflow:literal
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub struct $name($bits);

        /// Each means what [`Float`]'s of that name does.
        impl $name {
            pub const ZERO: Self = Self(0);
            pub const ONE: Self = Self::from_f32(1.0);
            pub const INFINITY: Self = Self($overflow);
            pub const NEG_INFINITY: Self = Self(Self::SIGN | $overflow);
            pub const NAN: Self = Self(!Self::SIGN);
            pub const MAX: Self = Self($largest);
            pub const MIN: Self = Self(Self::SIGN | $largest);
            pub const MIN_POSITIVE: Self = Self(1 << $fraction);
            pub const EPSILON: Self = Self::from_f32(1.0 / (1 << $fraction) as f32);
            const SIGN: $bits = 1 << ($exponent + $fraction);

            #[inline(always)]
            pub const fn from_bits(bits: $bits) -> Self {
                Self(bits)
            }

            #[inline(always)]
            pub const fn to_bits(self) -> $bits {
                self.0
            }

            #[inline(always)]
            pub const fn from_f32(value: f32) -> Self {
                core::intrinsics::const_eval_select((value,), Self::rounded, Self::narrowed)
            }

            #[inline]
            pub const fn from_f64(value: f64) -> Self {
                Self::from_f32(rounded_to_odd(value))
            }

            #[inline(always)]
            pub const fn to_f64(self) -> f64 {
                self.to_f32() as f64
            }

            #[inline(always)]
            pub const fn is_nan(self) -> bool {
                self.abs().0 > $overflow
            }

            #[inline(always)]
            pub const fn is_finite(self) -> bool {
                self.abs().0 <= $largest
            }

            #[inline(always)]
            pub const fn is_sign_negative(self) -> bool {
                self.0 & Self::SIGN != 0
            }

            #[inline(always)]
            pub const fn abs(self) -> Self {
                Self(self.0 & !Self::SIGN)
            }

            #[inline(always)]
            pub const fn copysign(self, sign: Self) -> Self {
                Self(self.abs().0 | (sign.0 & Self::SIGN))
            }

            /// `from_f32` with no help from the hardware.
            pub(super) const fn rounded(value: f32) -> Self {
                let format = Format { exponent_bits: $exponent, fraction_bits: $fraction, overflow: $overflow };
                Self(format.round(value) as $bits)
            }
        }

        impl Float for $name {
            forwarded! {
                ZERO ONE INFINITY NEG_INFINITY NAN MAX MIN MIN_POSITIVE EPSILON;
                from_f32(value: f32) -> Self; from_f64(value: f64) -> Self; to_f32(self) -> f32; to_f64(self) -> f64;
                is_nan(self) -> bool; is_finite(self) -> bool; is_sign_negative(self) -> bool;
                abs(self) -> Self; copysign(self, sign: Self) -> Self;
            }

            #[inline]
            fn from_f32s<const N: usize>(values: [f32; N]) -> [Self; N] {
                let mut results = [Self::ZERO; N];
                for pair in 0..N / 2 {
                    let (low, high) = (2 * pair, 2 * pair + 1);
                    [results[low], results[high]] = Self::narrowed_pair([values[low], values[high]]);
                }
                if N % 2 == 1 {
                    results[N - 1] = Self::narrowed(values[N - 1]);
                }
                results
            }

            #[inline(always)]
            fn min(self, other: Self) -> Self {
                self.lesser(other)
            }

            #[inline(always)]
            fn max(self, other: Self) -> Self {
                self.greater(other)
            }

            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                self.fused(factor, addend)
            }
        }

        operators! { $name:
            Add add, AddAssign add_assign = Self::plus;
            Sub sub, SubAssign sub_assign = Self::minus;
            Mul mul, MulAssign mul_assign = Self::times;
            Div div, DivAssign div_assign = |a: Self, b: Self| Self::narrowed(a.to_f32() / b.to_f32());
            Rem rem, RemAssign rem_assign = |a: Self, b: Self| Self::narrowed(a.to_f32() % b.to_f32());
        }
        folds!($name: Sum sum, Product product);

        impl Neg for $name {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(self.0 ^ Self::SIGN)
            }
        }

        impl PartialEq for $name {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                self.to_f32() == other.to_f32()
            }
        }

        impl PartialOrd for $name {
            comparisons!(partial_cmp -> Option<Ordering>, lt -> bool, le -> bool, gt -> bool, ge -> bool);
        }

        impl From<$name> for f32 {
            #[inline(always)]
            fn from(value: $name) -> Self {
                value.to_f32()
            }
        }

        impl From<$name> for f64 {
            #[inline(always)]
            fn from(value: $name) -> Self {
                value.to_f64()
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                fmt::Debug::fmt(&self.to_f32(), formatter)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(&self.to_f32(), formatter)
            }
        }

        impl Real for $name {}

        impl GpuPrintfArg for $name {
            const CONVERSION: &'static str = f64::CONVERSION;

            #[inline(always)]
            fn widened(self) -> u64 {
                self.to_f64().to_bits()
            }
        }

        // SAFETY: any bits are a number.
        unsafe impl Plain for $name {}
        // SAFETY: zero bits are the number 0.
        unsafe impl ConstantMemoryValue for $name {}
    };
}

macro_rules! comparisons {
    ($($name:ident -> $result:ty),*) => {$(
        #[inline(always)]
        fn $name(&self, other: &Self) -> $result {
            self.to_f32().$name(&other.to_f32())
        }
    )*};
}

narrow_float! {
    /// IEEE 754's half precision, and Python's `float16`: 11 significant bits, up to 65504.
    #[xmir::float(f16)]
    f16(u16): exponent 5, fraction 10, largest 0x7BFF, overflow 0x7C00
}

narrow_float! {
    /// The upper half of an `f32`, and Python's `bfloat16`: 8 significant bits, and the range of `f32`.
    #[xmir::float(bf16)]
    bf16(u16): exponent 8, fraction 7, largest 0x7F7F, overflow 0x7F80
}

narrow_float! {
    /// Python's `float8_e4m3fn`: 4 significant bits, up to 448. It has no infinity, and what overflows stops at 448.
    #[xmir::float(f8e4m3)]
    f8e4m3(u8): exponent 4, fraction 3, largest 0x7E, overflow 0x7E
}

narrow_float! {
    /// The upper half of an `f16`, and Python's `float8_e5m2`: 3 significant bits, up to 57344.
    #[xmir::float(f8e5m2)]
    f8e5m2(u8): exponent 5, fraction 2, largest 0x7B, overflow 0x7C
}
