//! Formatting integers, and parsing those that may not be zero.

use crate::formatting::{Formatter, pad_integral};
use core::fmt::Result;
use core::num::{IntErrorKind, NonZero};

fn write_digits(
    f: &mut Formatter,
    is_nonnegative: bool,
    mut value: u128,
    prefix: &str,
    alphabet: &[u8],
) -> Result {
    let radix = alphabet.len() as u64;
    let mut digits = [0; 128];
    let mut start = digits.len();
    while value != 0 || start == digits.len() {
        // Dividing 128 bits is slow on a GPU.
        let rest =
            u64::try_from(value).map_or_else(|_| value / u128::from(radix), |small| (small / radix).into());
        start -= 1;
        digits[start] = alphabet[(value - rest * u128::from(radix)) as usize];
        value = rest;
    }
    pad_integral(f, is_nonnegative, prefix, unsafe { core::str::from_utf8_unchecked(&digits[start..]) })
}

macro_rules! radices {
    ($int:ident, $($name:ident: $format:ident, $prefix:literal, $alphabet:literal;)*) => {$(
        #[xmir::replaces(core::fmt::num::<impl core::fmt::$format for $int>::fmt)]
        pub fn $name(value: &$int, f: &mut Formatter) -> Result {
            write_digits(f, true, *value as u128 & u128::MAX >> (128 - $int::BITS), $prefix, $alphabet)
        }
    )*};
}

macro_rules! integers {
    ($($module:ident: $int:ident),*) => {$(
        pub mod $module {
            use super::*;

            #[xmir::replaces(core::fmt::num::<impl core::fmt::Display for $int>::fmt)]
            #[xmir::replaces(core::fmt::num::imp::<impl core::fmt::Display for $int>::fmt)]
            pub fn decimal(value: &$int, f: &mut Formatter) -> Result {
                write_digits(f, *value >= 0, value.abs_diff(0) as u128, "", b"0123456789")
            }

            radices! {
                $int,
                binary: Binary, "0b", b"01";
                octal: Octal, "0o", b"01234567";
                lower_hex: LowerHex, "0x", b"0123456789abcdef";
                upper_hex: UpperHex, "0x", b"0123456789ABCDEF";
            }

            #[xmir::replaces(<core::num::nonzero::NonZero<$int> as core::str::traits::FromStr>::from_str)]
            pub fn parse_nonzero(text: &str) -> core::result::Result<NonZero<$int>, IntErrorKind> {
                NonZero::new(text.parse::<$int>().map_err(|error| *error.kind())?).ok_or(IntErrorKind::Zero)
            }
        }
    )*};
}

integers!(of_u8: u8, of_u16: u16, of_u32: u32, of_u64: u64, of_u128: u128, of_usize: usize);
integers!(of_i8: i8, of_i16: i16, of_i32: i32, of_i64: i64, of_i128: i128, of_isize: isize);
