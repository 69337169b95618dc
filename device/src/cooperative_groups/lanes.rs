//! Groups within one warp.

use super::ThreadGroup;
use crate::warp::{self, ALL, Lanes, lane_id};

macro_rules! shuffles {
    ($($mode:literal: $word:ident $float:ident;)*) => {$(
        #[inline(always)]
        fn $word(&self, value: u32, lane: u32) -> u32 {
            self.shuffle::<$mode>(value, lane)
        }

        #[inline(always)]
        fn $float(&self, value: f32, lane: u32) -> f32 {
            f32::from_bits(self.shuffle::<$mode>(value.to_bits(), lane))
        }
    )*};
}

macro_rules! masked {
    ($($method:ident($value:ty) -> $result:ty = $function:ident;)*) => {$(
        #[inline(always)]
        fn $method(&self, value: $value) -> $result {
            warp::$function(self.raw_mask(), value)
        }
    )*};
}

/// Votes, shuffles and matches among a group's lanes. A shuffle from outside the group gives the caller's own value.
pub trait WarpCollective: ThreadGroup {
    /// The group's lanes.
    fn raw_mask(&self) -> u32;

    #[doc(hidden)]
    fn shuffle<const MODE: &'static str>(&self, value: u32, lane: u32) -> u32;

    shuffles! {
        "idx": shfl shfl_f32;
        "bfly": shfl_xor shfl_xor_f32;
        "down": shfl_down shfl_down_f32;
        "up": shfl_up shfl_up_f32;
    }

    masked! {
        ballot(bool) -> u32 = ballot_sync;
        all(bool) -> bool = all_sync;
        any(bool) -> bool = any_sync;
        match_any(u32) -> u32 = match_any_sync;
        match_any_i64(u64) -> u32 = match_any_i64_sync;
        match_all(u32) -> u32 = match_all_sync;
        match_all_i64(u64) -> u32 = match_all_i64_sync;
    }
}

/// The four modes differ in their first letters, which a constant can match.
const fn initial(mode: &str) -> u8 {
    mode.as_bytes()[0]
}

/// `N` neighbouring lanes.
#[derive(Clone, Copy, Debug)]
#[xmir::device_only]
pub struct WarpTile<const N: u32>(pub(super) ());

impl<const N: u32> WarpTile<N> {
    #[inline(always)]
    fn first_lane(&self) -> u32 {
        if N == 32 { 0 } else { lane_id() / N * N }
    }
}

impl<const N: u32> ThreadGroup for WarpTile<N> {
    #[inline(always)]
    fn size(&self) -> u32 {
        N
    }

    #[inline(always)]
    fn thread_rank(&self) -> u32 {
        lane_id() % N
    }

    #[inline(always)]
    fn sync(&self) {
        warp::sync_mask(self.raw_mask())
    }
}

impl<const N: u32> WarpCollective for WarpTile<N> {
    #[inline(always)]
    fn raw_mask(&self) -> u32 {
        ALL >> (32 - N) << self.first_lane()
    }

    /// Bit `i` is for rank `i`.
    #[inline(always)]
    fn ballot(&self, predicate: bool) -> u32 {
        (warp::ballot_sync(self.raw_mask(), predicate) & self.raw_mask()) >> self.first_lane()
    }

    #[inline(always)]
    fn shuffle<const MODE: &'static str>(&self, value: u32, lane: u32) -> u32 {
        // The hardware keeps a shuffle inside its segment, except that a butterfly may reach earlier ones.
        let lane = if const { initial(MODE) == b'b' } && lane % 32 >= N { 0 } else { lane };
        value.shuffled::<MODE>(
            self.raw_mask(),
            lane,
            const { (32 - N) << 8 | if initial(MODE) == b'u' { 0 } else { 31 } },
        )
    }
}

/// The lanes that were running together when it was made. Its relative shuffles count lanes, not ranks.
#[derive(Clone, Copy, Debug)]
#[xmir::device_only]
pub struct CoalescedThreads(u32);

functions! {
    fn coalesced_threads() -> CoalescedThreads = CoalescedThreads(warp::active_mask());
}

impl CoalescedThreads {
    functions! {
        fn raw_mask(&self) -> u32 = self.0;
    }

    /// 32 if there is no such rank.
    #[inline]
    fn lane_of(&self, rank: u32) -> u32 {
        let (mut later, mut skipped) = (self.0, 0);
        while skipped < rank && later != 0 {
            later &= later - 1;
            skipped += 1;
        }
        later.trailing_zeros()
    }
}

impl ThreadGroup for CoalescedThreads {
    #[inline(always)]
    fn size(&self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    fn thread_rank(&self) -> u32 {
        (self.0 & warp::lanemask_lt()).count_ones()
    }

    #[inline(always)]
    fn sync(&self) {
        warp::sync_mask(self.0)
    }
}

impl WarpCollective for CoalescedThreads {
    #[inline(always)]
    fn raw_mask(&self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn shuffle<const MODE: &'static str>(&self, value: u32, lane: u32) -> u32 {
        let source = match const { initial(MODE) } {
            b'i' => self.lane_of(lane),
            b'b' => lane_id() ^ (lane % 32),
            b'd' => lane_id() + lane % 32,
            _ => lane_id().wrapping_sub(lane % 32),
        };
        let is_member = source < 32 && self.0 >> source & 1 != 0;
        warp::shuffle_sync(self.0, value, if is_member { source } else { lane_id() })
    }
}
