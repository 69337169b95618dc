//! Estimates π from random points in the unit square.
//!
//! A counter-based generator has no state: its numbers are a function of a seed and a counter. So any thread can make
//! any sample, and the result does not depend on the launch's shape or on the device.
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

const MULTIPLIERS: [u64; 2] = [0xD2E7_470E_E14C_6C93, 0xCA5A_8263_9512_1157];
const KEY_STEPS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xBB67_AE85_84CA_A73B];

/// Philox4x64-10, of Salmon and others, "Parallel random numbers: as easy as 1, 2, 3". NumPy's `Philox` is the same.
fn philox(seed: u64, counter: u64) -> [u64; 4] {
    let mut key = [seed, 0];
    let mut words = [counter, 0, 0, 0];
    for _ in 0..10 {
        let (first_low, first_high) = words[0].carrying_mul(MULTIPLIERS[0], 0);
        let (second_low, second_high) = words[2].carrying_mul(MULTIPLIERS[1], 0);
        words = [second_high ^ words[1] ^ key[0], second_low, first_high ^ words[3] ^ key[1], first_low];
        key = [key[0].wrapping_add(KEY_STEPS[0]), key[1].wrapping_add(KEY_STEPS[1])];
    }
    words
}

/// A number from 0 up to 1, from the top 53 bits.
fn uniform(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

/// Any launch. It draws two points for each of `pairs`, and adds those within the unit circle to `hits`.
#[kernel]
pub fn count_hits(seed: u64, pairs: usize, hits: TensorMut<u64, 1>) {
    let mut own = 0;
    for pair in grid::share_of(0..pairs) {
        // NumPy's first counter is 1.
        let [a, b, c, d] = philox(seed, pair as u64 + 1).map(uniform);
        for (x, y) in [(a, b), (c, d)] {
            own += u64::from(x * x + y * y < 1.0);
        }
    }
    let of_block = block::reduce(own, |a, b| a + b);
    if thread::x() == 0 {
        hits.atomic_add([0], of_block);
    }
}
