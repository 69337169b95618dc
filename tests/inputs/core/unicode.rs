//! The properties, case mappings and escapes of 256 characters from `x` on.

fn mix(hash: u64, c: char) -> u64 {
    (hash ^ c as u64).wrapping_mul(0x100_0000_01b3)
}

pub fn case(x: u64) -> u64 {
    (x as u32..x as u32 + 256).filter_map(char::from_u32).fold(0, |hash, c| {
        let properties = [c.is_alphabetic(), c.is_numeric(), c.is_lowercase(), c.is_uppercase(), c.is_whitespace()];
        let mut hash = properties.into_iter().fold(hash, |hash, has| mix(hash, char::from(has as u8)));
        for mapped in c.to_lowercase() {
            hash = mix(hash, mapped);
        }
        let hash = c.to_uppercase().rev().fold(hash + c.to_uppercase().count() as u64, mix);
        c.escape_debug().fold(hash, mix)
    })
}
