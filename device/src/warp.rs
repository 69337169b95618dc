//! What the 32 lanes of a warp do together.
//!
//! A `_sync` function takes the mask of the lanes that call it. The others need the whole warp.

use crate::__intrinsics as intrinsics;
use crate::thread;

pub use crate::warp_collectives::*;

pub(crate) const ALL: u32 = u32::MAX;

special_registers! {
    lane_id = "laneid";
    lanemask_eq = "lanemask.eq";
    lanemask_lt = "lanemask.lt";
    lanemask_le = "lanemask.le";
    lanemask_gt = "lanemask.gt";
    lanemask_ge = "lanemask.ge";
    /// Where the warp runs on its multiprocessor, which may change. `warp_id` is stable.
    warpid = "warpid";
    nwarpid = "nwarpid";
}

/// The warp's number in a one-dimensional block.
#[inline(always)]
pub fn warp_id() -> u32 {
    thread::threadIdx_x() / 32
}

/// How many lanes of this warp exist, in a one-dimensional block.
#[inline(always)]
pub fn live_lanes_1d() -> u32 {
    (thread::blockDim_x() - warp_id() * 32).min(32)
}

/// Waits for the lanes in `mask`, and makes their writes visible.
#[inline(always)]
pub fn sync_mask(mask: u32) {
    intrinsics::sync_warp(mask)
}

/// The lanes that happen to run this call together. It always includes the caller.
#[inline(always)]
pub fn active_mask() -> u32 {
    intrinsics::active_mask()
}

/// A value that can travel between lanes, 32 bits at a time.
pub(crate) trait Lanes: Copy {
    fn shuffled<const MODE: &'static str>(self, mask: u32, lane: u32, bounds: u32) -> Self;
}

macro_rules! lanes {
    ($($value:ty: |$this:ident, $mask:ident, $lane:ident, $bounds:ident| $body:expr;)*) => {$(
        impl Lanes for $value {
            #[inline(always)]
            fn shuffled<const MODE: &'static str>(self, $mask: u32, $lane: u32, $bounds: u32) -> Self {
                let $this = self;
                $body
            }
        }
    )*};
}

lanes! {
    u32: |x, mask, lane, bounds| intrinsics::shuffle::<MODE>(mask, x, lane, bounds);
    i32: |x, mask, lane, bounds| (x as u32).shuffled::<MODE>(mask, lane, bounds) as i32;
    f32: |x, mask, lane, bounds| f32::from_bits(x.to_bits().shuffled::<MODE>(mask, lane, bounds));
    f64: |x, mask, lane, bounds| f64::from_bits(x.to_bits().shuffled::<MODE>(mask, lane, bounds));
    u64: |x, mask, lane, bounds| {
        let low = (x as u32).shuffled::<MODE>(mask, lane, bounds);
        let high = ((x >> 32) as u32).shuffled::<MODE>(mask, lane, bounds);
        (high as u64) << 32 | low as u64
    };
}

macro_rules! shuffles {
    ($($doc:literal $mode:literal $bounds:literal: $($value:ty: $whole:ident $masked:ident),*;)*) => {$($(
        #[doc = $doc]
        #[inline(always)]
        pub fn $masked(mask: u32, value: $value, lane: u32) -> $value {
            value.shuffled::<$mode>(mask, lane, $bounds)
        }

        #[doc = $doc]
        #[inline(always)]
        pub fn $whole(value: $value, lane: u32) -> $value {
            value.shuffled::<$mode>(ALL, lane, $bounds)
        }
    )*)*};
}

shuffles! {
    "The value of lane `lane`." "idx" 31:
        u32: shuffle shuffle_sync, f32: shuffle_f32 shuffle_f32_sync,
        u64: shuffle_u64 shuffle_u64_sync, f64: shuffle_f64 shuffle_f64_sync;
    "The value of the lane whose number is this one's xor `lane`." "bfly" 31:
        u32: shuffle_xor shuffle_xor_sync, f32: shuffle_xor_f32 shuffle_xor_f32_sync,
        u64: shuffle_xor_u64 shuffle_xor_u64_sync, f64: shuffle_xor_f64 shuffle_xor_f64_sync;
    "The value from `lane` lanes higher, or the caller's own past the end." "down" 31:
        u32: shuffle_down shuffle_down_sync, f32: shuffle_down_f32 shuffle_down_f32_sync,
        u64: shuffle_down_u64 shuffle_down_u64_sync, f64: shuffle_down_f64 shuffle_down_f64_sync;
    "The value from `lane` lanes lower, or the caller's own before the start." "up" 0:
        u32: shuffle_up shuffle_up_sync, f32: shuffle_up_f32 shuffle_up_f32_sync,
        u64: shuffle_up_u64 shuffle_up_u64_sync, f64: shuffle_up_f64 shuffle_up_f64_sync;
}

functions! {
    /// The lanes whose predicate holds.
    fn ballot_sync(mask: u32, predicate: bool) -> u32 = intrinsics::ballot(mask, predicate);
    fn all_sync(mask: u32, predicate: bool) -> bool = intrinsics::vote::<"all">(mask, predicate);
    fn any_sync(mask: u32, predicate: bool) -> bool = intrinsics::vote::<"any">(mask, predicate);
    fn ballot(predicate: bool) -> u32 = ballot_sync(ALL, predicate);
    fn all(predicate: bool) -> bool = all_sync(ALL, predicate);
    fn any(predicate: bool) -> bool = any_sync(ALL, predicate);
    /// How many lanes' predicates hold.
    fn popc(predicate: bool) -> u32 = ballot(predicate).count_ones();

    /// The lanes that hold the same value as this one.
    fn match_any_sync(mask: u32, value: u32) -> u32 = intrinsics::match_any(mask, value);
    fn match_any_i64_sync(mask: u32, value: u64) -> u32 = intrinsics::match_any(mask, value);
    /// `mask` if all its lanes hold one value, and otherwise 0.
    fn match_all_sync(mask: u32, value: u32) -> u32 = intrinsics::match_all(mask, value);
    fn match_all_i64_sync(mask: u32, value: u64) -> u32 = intrinsics::match_all(mask, value);

    /// One lane of `mask`, and whether it is this one.
    fn elect_sync(mask: u32) -> (u32, bool) = intrinsics::elect(mask);
    fn is_elected_sync(mask: u32) -> bool = elect_sync(mask).1;

    fn redux_sync_add(mask: u32, value: u32) -> u32 = intrinsics::warp_reduce::<"add">(mask, value);
    fn redux_sync_and(mask: u32, value: u32) -> u32 = intrinsics::warp_reduce::<"and">(mask, value);
    fn redux_sync_or(mask: u32, value: u32) -> u32 = intrinsics::warp_reduce::<"or">(mask, value);
    fn redux_sync_xor(mask: u32, value: u32) -> u32 = intrinsics::warp_reduce::<"xor">(mask, value);
    fn redux_sync_min_u32(mask: u32, value: u32) -> u32 = intrinsics::warp_reduce::<"umin">(mask, value);
    fn redux_sync_max_u32(mask: u32, value: u32) -> u32 = intrinsics::warp_reduce::<"umax">(mask, value);
    fn redux_sync_min_i32(mask: u32, value: i32) -> i32 = intrinsics::warp_reduce::<"min">(mask, value as u32) as i32;
    fn redux_sync_max_i32(mask: u32, value: i32) -> i32 = intrinsics::warp_reduce::<"max">(mask, value as u32) as i32;
}

/// Combines the values of the first `live` lanes, and gives each of them the result.
#[inline(always)]
fn reduce_first<T: Lanes>(mut value: T, live: u32, combine: impl Fn(T, T) -> T) -> T {
    let live = if live == 0 { 1 } else { live.min(32) };
    let (mask, lane) = (ALL >> (32 - live), lane_id());
    let mut distance = 16;
    while distance > 0 {
        // The clamp keeps a lane from reading one that does not exist.
        let other = value.shuffled::<"down">(mask, distance, live - 1);
        if lane + distance < live {
            value = combine(value, other);
        }
        distance /= 2;
    }
    value.shuffled::<"idx">(mask, 0, 31)
}

macro_rules! reductions {
    ($($value:ty: $whole:ident $partial:ident = $combine:expr;)*) => {$(
        /// Combines the whole warp's values, and gives every lane the result.
        #[inline(always)]
        pub fn $whole(value: $value) -> $value {
            let step = |value: $value, distance| $combine(value, value.shuffled::<"bfly">(ALL, distance, 31));
            intrinsics::expect_uniform::<_, "warp">(step(step(step(step(step(value, 16), 8), 4), 2), 1))
        }

        /// Combines the values of the first `live_lanes` lanes, and gives each of them the result.
        #[inline(always)]
        pub fn $partial(value: $value, live_lanes: u32) -> $value {
            reduce_first(value, live_lanes, $combine)
        }
    )*};
}

reductions! {
    f32: reduce_sum_f32 reduce_sum_f32_partial = core::ops::Add::add;
    f32: reduce_min_f32 reduce_min_f32_partial = f32::min;
    f32: reduce_max_f32 reduce_max_f32_partial = f32::max;
    f64: reduce_sum_f64 reduce_sum_f64_partial = core::ops::Add::add;
    f64: reduce_min_f64 reduce_min_f64_partial = f64::min;
    f64: reduce_max_f64 reduce_max_f64_partial = f64::max;
}
