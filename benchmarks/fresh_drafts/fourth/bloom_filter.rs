//! Tests 64-bit keys against a Bloom filter, with double hashing.
use cuda_device::prelude::*;

fn scramble(x: u64) -> u64 {
    let x = (x ^ (x >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x ^ (x >> 29)
}

#[kernel]
pub fn bloom_filter(keys: &[u64], words: &[u64], present: &mut [u8], probes: u32) {
    let bits = words.len() as u64 * 64;
    let mut i = grid::x();
    while i < keys.len() {
        let first = scramble(keys[i]);
        let step = scramble(first) | 1;
        let missing = (0..probes).any(|probe| {
            let bit = first.wrapping_add(step.wrapping_mul(probe as u64)) % bits;
            words[(bit / 64) as usize] & (1 << (bit % 64)) == 0
        });
        present[i] = u8::from(!missing);
        i += grid::size();
    }
}
