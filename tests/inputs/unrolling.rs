// Each `cfg` is one way to ask for too much. `refused` marks the loop that the error names.
use cuda_device::{device, kernel};

fn mix(x: u64, j: u64) -> u64 {
    x.rotate_left(5).wrapping_mul(j | 1) ^ (x >> 9)
}

#[device]
#[inline(always)]
fn rounds<const N: u64>(mut x: u64) -> u64 {
    #[unroll]
    for j in 0..N { // refused: generic, through_call
        x = mix(x, j);
    }
    x
}

#[kernel]
pub fn k(n: u64, table: &[u64; 100_000], out: &mut u64) {
    let mut x = *out;
    if cfg!(generic) {
        x = rounds::<4097>(x);
    }
    if cfg!(through_call) {
        #[unroll]
        for j in 0..100 {
            x = rounds::<100>(x ^ j);
        }
    }
    if cfg!(array) {
        #[unroll]
        for &j in table { // refused: array
            x = mix(x, j);
        }
    }
    if cfg!(stepped) {
        #[unroll]
        for j in (0..=3_000_000).rev().step_by(3) { // refused: stepped
            x = mix(x, j);
        }
    }
    if cfg!(reversed) {
        #[unroll]
        for j in (0..1_000_000u32).rev() { // refused: reversed
            x = mix(x, j as _);
        }
    }
    if cfg!(offset) {
        let mut j = n;
        #[unroll]
        while j != n + 1_000_000 { // refused: offset
            x = mix(x, j);
            j += 1;
        }
    }
    if cfg!(triangle) {
        #[unroll]
        for i in 0..1000 {
            #[unroll]
            for j in 0..i { // refused: triangle
                x = mix(x, j);
            }
        }
    }
    if cfg!(doubling) {
        let mut limit = 1;
        #[unroll]
        while limit < 1 << 40 {
            #[unroll]
            for j in 0..limit { // refused: doubling
                x = mix(x, j);
            }
            limit *= 2;
        }
    }
    if cfg!(factors) {
        #[unroll(1024)]
        for i in 0..n {
            #[unroll(1024)]
            for j in 0..n { // refused: factors
                x = mix(x, i ^ j);
            }
        }
    }
    if cfg!(at_the_limit) {
        #[unroll]
        for j in 0..64 {
            x = rounds::<64>(x ^ j);
        }
        #[unroll(1024)]
        for i in 0..4 {
            #[unroll(1024)]
            for j in 0..4 {
                x = mix(x, i ^ j);
            }
        }
        // Only its bounds check has a constant limit.
        #[unroll]
        for j in 0..n as usize {
            x = mix(x, table[j]);
        }
        // No hint, so no copies.
        for j in 0..1_000_000 {
            x = rounds::<8>(x ^ j);
        }
    }
    *out = x;
}
