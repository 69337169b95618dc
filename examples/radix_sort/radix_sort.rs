//! One pass of a radix sort: it orders unsigned keys by one byte, the digit, and keeps equal digits in their order.
//!
//! Each block has a stretch of the keys, and one thread for each value of the digit.
#![forbid(unsafe_code)]
use core::ops::Range;
use cuda_device::prelude::*;

const BITS: usize = 8;
const DIGITS: usize = 1 << BITS;
const WARPS: usize = DIGITS / 32;

fn digit_of(key: impl Into<u64>, byte: usize) -> usize {
    (key.into() >> (byte * BITS)) as usize % DIGITS
}

fn own_stretch(length: usize) -> Range<usize> {
    let each = length.div_ceil(block::count());
    (block::x() * each).min(length)..((block::x() + 1) * each).min(length)
}

/// Sets `counts[block, digit]` to the number of that block's keys that have that digit.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn count<K: Plain + Into<u64>>(keys: Tensor<K, 1>, byte: usize, counts: TensorMut<u32, 2>) {
    let of_block = shared!(u32; DIGITS);
    of_block.set([thread::x()], 0);
    block::sync();
    for i in block::share_of(own_stretch(keys.len())) {
        of_block.atomic_add([digit_of(keys[[i]], byte)], 1);
    }
    block::sync();
    counts.set([block::x(), thread::x()], of_block.get([thread::x()]));
}

/// The lanes of this warp that have the same digit as this one, as bits.
fn lanes_with(digit: Option<usize>) -> u32 {
    let mut lanes = warp::ballot(digit.is_some());
    for bit in 0..BITS {
        let is_set = digit.unwrap_or(0) >> bit & 1 == 1;
        let set_in = warp::ballot(is_set);
        lanes &= if is_set { set_in } else { !set_in };
    }
    lanes
}

/// Moves each key past all lower digits, and past its own digit in earlier blocks, rounds, warps and lanes.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn scatter<K: Plain + Into<u64>>(
    keys: Tensor<K, 1>,
    byte: usize,
    counts: Tensor<u32, 2>,
    sorted: TensorMut<K, 1>,
) {
    let (sizes, starts) = (shared!(u32; WARPS, DIGITS), shared!(u32; WARPS, DIGITS));
    let own_digit = thread::x();
    let of_blocks = counts.column(own_digit);
    let in_earlier_blocks: u32 = of_blocks.narrow(0, ..block::x()).iter().sum();
    let mut next = block::exclusive_scan(of_blocks.iter().sum(), 0, |a, b| a + b) + in_earlier_blocks;

    let keys = keys.slice([own_stretch(keys.len())]);
    for round in 0..keys.len().div_ceil(DIGITS) {
        for warp in 0..WARPS {
            sizes.set([warp, own_digit], 0);
        }
        block::sync();

        let key = keys.get([round * DIGITS + thread::x()]);
        let digit = key.map(|key| digit_of(key, byte));
        let equals = lanes_with(digit);
        let in_earlier_lanes = (equals & ((1 << warp::lane()) - 1)).count_ones();
        if let (Some(digit), 0) = (digit, in_earlier_lanes) {
            sizes.set([warp::rank(), digit], equals.count_ones());
        }
        block::sync();

        for warp in 0..WARPS {
            starts.set([warp, own_digit], next);
            next += sizes.get([warp, own_digit]);
        }
        block::sync();

        if let (Some(key), Some(digit)) = (key, digit) {
            sorted.set([(starts.get([warp::rank(), digit]) + in_earlier_lanes) as usize], key);
        }
    }
}
