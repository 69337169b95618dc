//! The trait of all floats.

use crate::Plain;
use crate::tensor::Atomic;
use core::fmt::{Debug, Display};
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};

/// Declares functions that a float narrower than `f32` computes in `f32`.
macro_rules! through_f32 {
    ($($(#[$doc:meta])* $name:ident($($other:ident)?))*) => {$(
        $(#[$doc])*
        #[inline]
        fn $name(self $(, $other: Self)?) -> Self {
            Self::from_f32(<f32 as Float>::$name(self.to_f32() $(, $other.to_f32())?))
        }
    )*};
}

/// `f64`, `f32`, `f16`, `bf16`, `f8e4m3` or `f8e5m2`. A method means what `f32`'s of that name does.
///
/// Conversions, operators, `sqrt` and `mul_add` round once, to nearest, and a tie goes to even.
pub trait Float:
    Plain
    + Atomic
    + Default
    + Debug
    + Display
    + PartialOrd
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
    + Sum
    + Product
    + for<'a> Sum<&'a Self>
    + for<'a> Product<&'a Self>
{
    const ZERO: Self;
    const ONE: Self;
    /// `f8e4m3` has no infinity, and gives its `MAX`.
    const INFINITY: Self;
    const NEG_INFINITY: Self;
    const NAN: Self;
    /// The greatest finite number.
    const MAX: Self;
    /// The least finite number, which is `-MAX`.
    const MIN: Self;
    /// The least positive number that is not subnormal.
    const MIN_POSITIVE: Self;
    /// The distance from 1 to the next number above it.
    const EPSILON: Self;

    fn from_f32(value: f32) -> Self;
    fn from_f64(value: f64) -> Self;
    fn to_f32(self) -> f32;
    fn to_f64(self) -> f64;

    /// Converts two at a time, where the GPU can.
    #[inline]
    fn from_f32s<const N: usize>(values: [f32; N]) -> [Self; N] {
        values.map(Self::from_f32)
    }

    /// To another float, rounding once.
    #[inline]
    fn cast<T: Float>(self) -> T {
        if size_of::<Self>() > size_of::<f32>() {
            T::from_f64(self.to_f64())
        } else {
            T::from_f32(self.to_f32())
        }
    }

    fn is_nan(self) -> bool;
    fn is_finite(self) -> bool;
    fn is_sign_negative(self) -> bool;

    #[inline]
    fn is_infinite(self) -> bool {
        !self.is_finite() && !self.is_nan()
    }

    #[inline]
    fn is_sign_positive(self) -> bool {
        !self.is_sign_negative()
    }

    fn abs(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    /// If one is a NaN, the other.
    fn min(self, other: Self) -> Self;
    /// If one is a NaN, the other.
    fn max(self, other: Self) -> Self;
    /// `self * factor + addend`, rounded once.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    #[inline]
    #[track_caller]
    fn clamp(self, min: Self, max: Self) -> Self {
        assert!(min <= max, "min > max, or either was NaN");
        let raised = if self < min { min } else { self };
        if raised > max { max } else { raised }
    }

    #[inline]
    fn signum(self) -> Self {
        if self.is_nan() { Self::NAN } else { Self::ONE.copysign(self) }
    }

    #[inline]
    fn recip(self) -> Self {
        Self::ONE / self
    }

    #[inline]
    fn powi(self, exponent: i32) -> Self {
        Self::from_f32(Float::powi(self.to_f32(), exponent))
    }

    through_f32! {
        floor() ceil() trunc() round() round_ties_even() sqrt() cbrt() hypot(other) powf(exponent)
        exp() exp2() exp_m1() ln() log2() log10() ln_1p()
        sin() cos() tan() asin() acos() atan() atan2(other) sinh() cosh() tanh()
        /// The error function.
        erf()
    }
}
