//! The steps by which a warp combines its lanes' values, for the collectives of `warp` and `block`.
//!
//! Each step joins two neighbouring stretches of lanes, the earlier one on the left. `live` lanes take part, and they lie
//! within the first `span`. Only `span` decides a branch around a shuffle, so it must be the same throughout the warp.

#![deny(clippy::all)]

use crate::__intrinsics::shuffle_plain;
use crate::Plain;
use crate::thread::{block_size, rank_in_block};
use crate::warp::ALL;

pub(crate) const LANES: u32 = 32;

/// Unlike `%laneid`, this tells the optimiser how the lane follows from the thread's index.
#[inline(always)]
pub(crate) fn lane() -> u32 {
    rank_in_block() % LANES
}

/// How many lanes this warp has. It is a constant once the block's size is a known multiple of 32.
#[inline(always)]
pub(crate) fn live() -> u32 {
    let size = block_size();
    let in_last = size % LANES;
    if in_last != 0 && rank_in_block() >= size - in_last { in_last } else { LANES }
}

/// Lane 0 gets the combination of all the live lanes.
#[inline(always)]
pub(crate) fn reduce<T: Plain>(
    mut value: T,
    lane: u32,
    live: u32,
    span: u32,
    combine: &impl Fn(T, T) -> T,
) -> T {
    let mut distance = 1;
    while distance < span {
        // The last operand keeps a lane from reading one that does not exist.
        let other = shuffle_plain::<T, "bfly">(ALL, value, distance, live - 1);
        if lane | distance < live {
            // Both partners combine, so that for a commutative operator this choice is optimised away.
            let (left, right) = if lane & distance == 0 { (value, other) } else { (other, value) };
            value = combine(left, right);
        }
        distance *= 2;
    }
    value
}

/// Each live lane gets the combination of the lanes up to and including itself.
#[inline(always)]
pub(crate) fn scan<T: Plain>(
    mut value: T,
    lane: u32,
    live: u32,
    span: u32,
    combine: &impl Fn(T, T) -> T,
) -> T {
    let mut distance = 1;
    while distance < span {
        let earlier = shuffle_plain::<T, "up">(ALL, value, distance, 0);
        if distance <= lane && lane < live {
            value = combine(earlier, value);
        }
        distance *= 2;
    }
    value
}

/// From an inclusive scan of the warp, the exclusive one that begins with `first`.
#[inline(always)]
pub(crate) fn shift_in<T: Plain>(first: T, scanned: T, lane: u32, combine: &impl Fn(T, T) -> T) -> T {
    let before = shuffle_plain::<T, "up">(ALL, scanned, 1, 0);
    if lane == 0 { first } else { combine(first, before) }
}
