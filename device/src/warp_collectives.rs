//! The part of `warp` that takes any `Plain` value and any shape of block.
//!
//! All the warp's lanes must make the same call of a collective. If they do not, they may deadlock or get unspecified values.

#![deny(clippy::all)]

use crate::__intrinsics::{expect_uniform, shuffle_plain, sync_warp};
use crate::lanes::{self, LANES};
use crate::thread::{block_size, rank_in_block};
use crate::warp::ALL;
use crate::{Plain, Share};
use core::ops::Range;

functions! {
    /// This thread's number in its warp.
    fn lane() -> usize = lanes::lane() as usize;
    /// The warp's number in its block.
    fn rank() -> usize = (rank_in_block() / LANES) as usize;
    /// The number of warps in a block.
    fn count() -> usize = block_size().div_ceil(LANES) as usize;
    /// The number of lanes in this warp: 32, but for the last one of a block that is not whole warps.
    fn size() -> usize = expect_uniform::<_, "warp">(lanes::live()) as usize;
    /// Waits for every lane of the warp, and makes their writes visible.
    fn sync() = sync_warp(ALL);
    /// This lane's part of `range`. Each index goes to one lane of the warp, always the same for the same range.
    fn share_of(range: Range<usize>) -> Share = Share::new(range, lane(), size());
}

/// Gives every lane the combination of all their values. `combine` must be associative, and need not be commutative.
#[inline(always)]
pub fn reduce<T: Plain>(value: T, combine: impl Fn(T, T) -> T) -> T {
    let in_first = lanes::reduce(value, lanes::lane(), lanes::live(), LANES, &combine);
    shuffle_plain::<T, "idx">(ALL, in_first, 0, 31)
}

/// Gives each lane the combination of the values up to and including its own. `combine` is as for `reduce`.
#[inline(always)]
pub fn inclusive_scan<T: Plain>(value: T, combine: impl Fn(T, T) -> T) -> T {
    lanes::scan(value, lanes::lane(), LANES, LANES, &combine)
}

/// Gives each lane the combination of `first` and the values before its own. `combine` is as for `reduce`.
#[inline(always)]
pub fn exclusive_scan<T: Plain>(value: T, first: T, combine: impl Fn(T, T) -> T) -> T {
    let lane = lanes::lane();
    lanes::shift_in(first, lanes::scan(value, lane, LANES, LANES, &combine), lane, &combine)
}

/// The value of the lane `source`, which each lane may choose for itself. It panics if there is none.
#[inline(always)]
#[track_caller]
pub fn broadcast<T: Plain>(value: T, source: usize) -> T {
    assert!(source < size(), "expected a lane of the warp");
    shuffle_plain::<T, "idx">(ALL, value, source as u32, 31)
}

/// The value from `distance` lanes lower, or the caller's own if there is no such lane.
#[inline(always)]
pub fn from_below<T: Plain>(value: T, distance: usize) -> T {
    shuffle_plain::<T, "up">(ALL, value, within_warp(distance), 0)
}

/// The value from `distance` lanes higher, or the caller's own if there is no such lane.
#[inline(always)]
pub fn from_above<T: Plain>(value: T, distance: usize) -> T {
    shuffle_plain::<T, "down">(ALL, value, within_warp(distance), lanes::live() - 1)
}

/// The value of the lane whose number is this one's xor `bits`, or the caller's own if there is no such lane.
#[inline(always)]
pub fn from_xor<T: Plain>(value: T, bits: usize) -> T {
    shuffle_plain::<T, "bfly">(ALL, value, within_warp(bits), lanes::live() - 1)
}

/// A shuffle would look at only the low five bits.
#[inline(always)]
fn within_warp(operand: usize) -> u32 {
    if operand < LANES as usize { operand as u32 } else { 0 }
}
