//! `f32` and `f64` as `Float`s. Most of their own functions belong to `std`, so these call C's, as `std` does.

use super::Float;
use core::intrinsics;

macro_rules! from_c {
    ($float:ident $suffix:literal: $($name:ident($($other:ident)?) = $c_name:literal)*) => {$(
        #[inline]
        fn $name(self $(, $other: Self)?) -> Self {
            unsafe extern "C" {
                #[link_name = concat!($c_name, $suffix)]
                safe fn $name(value: $float $(, $other: $float)?) -> $float;
            }
            $name(self $(, $other)?)
        }
    )*};
}

macro_rules! inherent {
    ($float:ident: $($name:ident($($other:ident)?) -> $result:ty;)*) => {$(
        #[inline]
        fn $name(self $(, $other: Self)?) -> $result {
            $float::$name(self $(, $other)?)
        }
    )*};
}

macro_rules! wide_float {
    ($float:ident $suffix:literal $fma:ident $powi:ident $round_ties_even:ident) => {
        impl Float for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITY: Self = $float::INFINITY;
            const NEG_INFINITY: Self = $float::NEG_INFINITY;
            const NAN: Self = $float::NAN;
            const MAX: Self = $float::MAX;
            const MIN: Self = $float::MIN;
            const MIN_POSITIVE: Self = $float::MIN_POSITIVE;
            const EPSILON: Self = $float::EPSILON;

            #[inline(always)]
            fn from_f32(value: f32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn to_f32(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                intrinsics::$fma(self, factor, addend)
            }

            #[inline]
            fn powi(self, exponent: i32) -> Self {
                intrinsics::$powi(self, exponent)
            }

            #[inline]
            fn round_ties_even(self) -> Self {
                intrinsics::$round_ties_even(self)
            }

            inherent! { $float:
                is_nan() -> bool; is_finite() -> bool; is_sign_negative() -> bool;
                abs() -> Self; copysign(sign) -> Self; min(other) -> Self; max(other) -> Self;
            }

            from_c! { $float $suffix:
                floor() = "floor" ceil() = "ceil" trunc() = "trunc" round() = "round" sqrt() = "sqrt"
                cbrt() = "cbrt" hypot(other) = "hypot" powf(exponent) = "pow"
                exp() = "exp" exp2() = "exp2" exp_m1() = "expm1"
                ln() = "log" log2() = "log2" log10() = "log10" ln_1p() = "log1p"
                sin() = "sin" cos() = "cos" tan() = "tan" asin() = "asin" acos() = "acos" atan() = "atan"
                atan2(other) = "atan2" sinh() = "sinh" cosh() = "cosh" tanh() = "tanh" erf() = "erf"
            }
        }
    };
}

wide_float!(f32 "f" fmaf32 powif32 round_ties_even_f32);
wide_float!(f64 "" fmaf64 powif64 round_ties_even_f64);
