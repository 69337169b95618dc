//! Parses hard decimal strings for small `x`, and random ones for the rest.

const HARD: [&str; 30] = [
    "", "+", ".", "-.e1", "1e", "1e+", "1 ", "1..2", "-0", "5.", "+.5E-1", "iNf", "-Infinity", "-nan", "infinit",
    "0e999999999999999999999", "1e-999999999999999999999", "1e999999999999999999999",
    "1.7976931348623158e308", "1.797693134862315808e308", "4.9e-324", "2.4703282292062327e-324",
    "2.4703282292062328e-324", "2.2250738585072011e-308", "9007199254740993", "9007199254740995",
    "9007199254740993.00000000000000000000000000000001", "16777217", "3.4028235677973366e38", "7.0064923216240854e-46",
];

fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    *state >> 33
}

fn both(text: &str) -> u64 {
    let empty = "".parse::<f32>().unwrap_err();
    let single = text.parse::<f32>().map_or_else(|error| 1 + (error == empty) as u32, f32::to_bits);
    text.parse::<f64>().map_or(3, f64::to_bits) ^ (single as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub fn case(mut x: u64) -> u64 {
    if let Some(text) = HARD.get(x as usize) {
        return both(text);
    }
    let mut text = [b'0'; 1005];
    let length = 2 + next(&mut x) as usize % [4, 20, 40, 998][next(&mut x) as usize % 4];
    if next(&mut x) % 8 == 0 && length > 20 {
        // A tie that only the last digit breaks.
        text[..17].copy_from_slice(b"9007199254740993.");
        text[length - 1] += next(&mut x) as u8 % 2;
        return both(core::str::from_utf8(&text[..length]).unwrap());
    }
    text[..length].fill_with(|| b'0' + (next(&mut x) % 10) as u8);
    text[next(&mut x) as usize % length.min(30)] = b'.';
    let exponent = next(&mut x) % [50, 360][next(&mut x) as usize % 2];
    let sign = b"+-"[next(&mut x) as usize % 2];
    let digit = |power: u64| b'0' + (exponent / power % 10) as u8;
    text[length..length + 5].copy_from_slice(&[b'e', sign, digit(100), digit(10), digit(1)]);
    both(core::str::from_utf8(&text[..length + 5]).unwrap())
}
