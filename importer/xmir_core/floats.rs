//! Parses decimal floats, correctly rounded, by exact arithmetic on one big integer.

/// No halfway point between two `f64`s has more significant digits.
const MAX_DIGITS: usize = 768;

pub enum ParseFloatError {
    Empty,
    Invalid,
}

/// Little-endian. 64 bits over the largest divisor, 10^(768 + 330), fit.
struct Big {
    limbs: [u32; 120],
    length: usize,
}

impl Big {
    fn multiply_add(&mut self, factor: u32, addend: u32) {
        let mut carry = u64::from(addend);
        for limb in &mut self.limbs[..self.length] {
            carry += u64::from(*limb) * u64::from(factor);
            (*limb, carry) = (carry as u32, carry >> 32);
        }
        if carry != 0 {
            self.limbs[self.length] = carry as u32;
            self.length += 1;
        }
    }

    /// Returns whether there was a remainder.
    fn divide(&mut self, divisor: u32) -> bool {
        let mut remainder = 0;
        for limb in self.limbs[..self.length].iter_mut().rev() {
            let dividend = remainder << 32 | u64::from(*limb);
            (*limb, remainder) = ((dividend / u64::from(divisor)) as u32, dividend % u64::from(divisor));
        }
        self.length -= usize::from(self.limbs[self.length - 1] == 0);
        remainder != 0
    }

    fn bits(&self) -> i64 {
        32 * self.length as i64 - i64::from(self.limbs[self.length - 1].leading_zeros())
    }

    /// Multiplies by `base^exponent`, rounding down. Returns whether that lost anything.
    fn scale(&mut self, base: u32, mut exponent: i64) -> bool {
        let mut inexact = false;
        while exponent != 0 {
            let step = exponent.clamp(-9, 9);
            let factor = base.pow(step.unsigned_abs() as u32);
            if step > 0 {
                self.multiply_add(factor, 0);
            } else {
                inexact |= self.divide(factor);
            }
            exponent -= step;
        }
        inexact
    }
}

/// `significand * 10^exponent`, and a little more if `truncated`.
struct Decimal {
    significand: Big,
    digits: usize,
    exponent: i64,
    truncated: bool,
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

fn read_exponent(text: &[u8]) -> Option<i64> {
    let [b'e' | b'E', rest @ ..] = text else { return text.is_empty().then_some(0) };
    let (negative, digits) = split_sign(rest);
    let mut magnitude = 0;
    for digit in digits {
        magnitude = (10 * magnitude + i64::from(char::from(*digit).to_digit(10)?)).min(1 << 50);
    }
    (!digits.is_empty()).then_some(if negative { -magnitude } else { magnitude })
}

fn read_decimal(mut text: &[u8]) -> Option<Decimal> {
    let significand = Big { limbs: [0; _], length: 0 };
    let mut number = Decimal { significand, digits: 0, exponent: 0, truncated: false };
    let (mut after_point, mut has_digit) = (false, false);
    while let [byte, rest @ ..] = text {
        match byte {
            b'.' if !after_point => after_point = true,
            b'0'..=b'9' if number.digits < MAX_DIGITS => {
                number.significand.multiply_add(10, u32::from(byte - b'0'));
                number.digits += usize::from(number.significand.length > 0);
                number.exponent -= i64::from(after_point);
                has_digit = true;
            }
            b'0'..=b'9' => {
                number.truncated |= *byte != b'0';
                number.exponent += i64::from(!after_point);
            }
            _ => break,
        }
        text = rest;
    }
    number.exponent += read_exponent(text)?;
    has_digit.then_some(number)
}

/// The bits of the nearest float with `precision` significant bits, or more if it overflows.
fn round(number: &mut Decimal, precision: i64, exponent_bits: u32) -> u64 {
    match number.digits as i64 + number.exponent {
        _ if number.digits == 0 => return 0,
        ..-330 => return 0,
        311.. => return u64::MAX,
        _ => {}
    }
    // Keep 64 bits through the division. 10 is less than 2^(10/3).
    let big = &mut number.significand;
    let headroom = (66 - big.bits() + (-number.exponent).max(0) * 10 / 3).max(0);
    big.scale(2, headroom);
    let mut inexact = number.truncated | big.scale(10, number.exponent);

    let lowest_unit = 3 - (1 << (exponent_bits - 1)) - precision;
    let unit = (big.bits() - headroom - precision).max(lowest_unit);
    if big.bits() - headroom < unit {
        return 0;
    }
    inexact |= big.scale(2, 1 - unit - headroom);
    let halves = u64::from(big.limbs[1]) << 32 | u64::from(big.limbs[0]);
    let rounds_up = halves & 1 == 1 && (inexact || halves & 2 != 0);
    // The leading bit of the significand adds one to the exponent's field, as does a carry out of it.
    (((unit - lowest_unit) as u64) << (precision - 1)) + (halves >> 1) + u64::from(rounds_up)
}

fn parse(text: &str, precision: u32, exponent_bits: u32) -> Result<u64, ParseFloatError> {
    let infinity = ((1 << exponent_bits) - 1) << (precision - 1);
    let (negative, rest) = split_sign(text.as_bytes());
    let spells = |word: &[u8]| rest.len() == word.len() && rest.iter().zip(word).all(|(a, b)| a | 0x20 == *b);
    let magnitude = match &mut read_decimal(rest) {
        Some(number) => round(number, precision.into(), exponent_bits).min(infinity),
        None if spells(b"inf") || spells(b"infinity") => infinity,
        None if spells(b"nan") => infinity | 1 << (precision - 2),
        None if text.is_empty() => return Err(ParseFloatError::Empty),
        None => return Err(ParseFloatError::Invalid),
    };
    Ok(u64::from(negative) << (exponent_bits + precision - 1) | magnitude)
}

macro_rules! parsers {
    ($($name:ident: $float:ident, $exponent_bits:literal;)*) => {$(
        #[xmir::replaces(core::num::dec2flt::<impl core::str::traits::FromStr for $float>::from_str)]
        #[xmir::replaces(core::num::float_parse::<impl core::str::traits::FromStr for $float>::from_str)]
        pub fn $name(text: &str) -> Result<$float, ParseFloatError> {
            parse(text, $float::MANTISSA_DIGITS, $exponent_bits).map(|bits| $float::from_bits(bits as _))
        }
    )*};
}

parsers! {
    parse_f16: f16, 5;
    parse_f32: f32, 8;
    parse_f64: f64, 11;
}
