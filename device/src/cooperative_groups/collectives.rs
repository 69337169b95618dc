//! Reductions and inclusive scans over a tile or a block.

use super::ops::ReduceOp;
use super::{ThreadBlock, ThreadGroup, WarpCollective, WarpTile};
use crate::__intrinsics::{expect_uniform, shared_scratch};
use crate::SharedArray;

/// A value that a group can shuffle.
pub trait WarpShuffle: Copy {
    fn shfl_xor_via<G: WarpCollective>(group: &G, value: Self, lane_mask: u32) -> Self;
    fn shfl_up_via<G: WarpCollective>(group: &G, value: Self, delta: u32) -> Self;
}

macro_rules! words {
    ($($value:ty: $to_bits:expr, $from_bits:expr;)*) => {$(
        impl WarpShuffle for $value {
            #[inline(always)]
            fn shfl_xor_via<G: WarpCollective>(group: &G, value: Self, lane_mask: u32) -> Self {
                $from_bits(group.shfl_xor($to_bits(value), lane_mask))
            }

            #[inline(always)]
            fn shfl_up_via<G: WarpCollective>(group: &G, value: Self, delta: u32) -> Self {
                $from_bits(group.shfl_up($to_bits(value), delta))
            }
        }
    )*};
}

words! {
    u32: u32::from, u32::from;
    i32: i32::cast_unsigned, u32::cast_signed;
    f32: f32::to_bits, f32::from_bits;
}

/// Gives every lane of the tile the combination of all their values.
#[inline(always)]
pub fn warp_reduce<T: WarpShuffle, Op: ReduceOp<T>, const N: u32>(tile: &WarpTile<N>, mut value: T) -> T {
    let mut distance = N / 2;
    while distance > 0 {
        value = Op::combine(value, T::shfl_xor_via(tile, value, distance));
        distance /= 2;
    }
    if N == 32 { expect_uniform::<_, "warp">(value) } else { value }
}

/// Gives each lane the combination of the values up to and including its own.
#[inline(always)]
pub fn warp_scan<T: WarpShuffle, Op: ReduceOp<T>, const N: u32>(tile: &WarpTile<N>, mut value: T) -> T {
    let mut distance = 1;
    while distance < N {
        let earlier = T::shfl_up_via(tile, value, distance);
        if tile.thread_rank() >= distance {
            value = Op::combine(earlier, value);
        }
        distance *= 2;
    }
    value
}

/// Combines the totals of the first `warps` warps, each taken from its last lane.
#[inline(always)]
#[track_caller]
fn across_warps<T: WarpShuffle, Op: ReduceOp<T>, const NUM_WARPS: usize>(
    block: &ThreadBlock,
    total: T,
    warps: u32,
) -> T {
    let fits = block.size() % 32 == 0 && block.size() as usize / 32 <= NUM_WARPS;
    assert!(fits, "the block must be whole warps, with a slot of scratch for each");
    let (slots, lane) = (unsafe { shared_scratch::<[T; NUM_WARPS]>() }.cast::<T>(), block.thread_rank() % 32);
    if lane == 31 {
        unsafe { *slots.add(block.thread_rank() as usize / 32) = total };
    }
    block.sync();
    let part = if lane < warps { unsafe { *slots.add(lane as usize) } } else { Op::identity() };
    block.sync();
    warp_reduce::<T, Op, 32>(&block.tiled_partition(), part)
}

/// Gives every thread of the block the combination of all their values.
///
/// `_scratch` only states `NUM_WARPS`. Safe code can make any pointer, so this uses shared memory of its own.
#[inline(always)]
#[track_caller]
pub fn block_reduce<T: WarpShuffle, Op: ReduceOp<T>, const NUM_WARPS: usize>(
    block: &ThreadBlock,
    value: T,
    _scratch: *mut SharedArray<T, NUM_WARPS>,
) -> T {
    let total = warp_reduce::<T, Op, 32>(&block.tiled_partition(), value);
    expect_uniform::<_, "block">(across_warps::<T, Op, NUM_WARPS>(block, total, block.size() / 32))
}

/// Gives each thread the combination of the values up to and including its own. `_scratch` is as for `block_reduce`.
#[inline(always)]
#[track_caller]
pub fn block_scan<T: WarpShuffle, Op: ReduceOp<T>, const NUM_WARPS: usize>(
    block: &ThreadBlock,
    value: T,
    _scratch: *mut SharedArray<T, NUM_WARPS>,
) -> T {
    let within_warp = warp_scan::<T, Op, 32>(&block.tiled_partition(), value);
    Op::combine(across_warps::<T, Op, NUM_WARPS>(block, within_warp, block.thread_rank() / 32), within_warp)
}
