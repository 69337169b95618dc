//! Copies from global to shared memory that run beside the thread. Both addresses must be aligned to the size.
//!
//! `ca` caches at every level and `cg` only in L2. `zfill` reads `present` bytes and writes zeros for the rest.

use crate::__intrinsics::{cp_async, cp_async_commit, cp_async_wait, cp_async_zfill, mbarrier_arrive};
use crate::barrier::Barrier;

pub use {
    cp_async_mbarrier_arrive as cp_async_mbarrier_arrive_shared,
    cp_async_mbarrier_arrive_noinc as cp_async_mbarrier_arrive_noinc_shared,
};

macro_rules! copies {
    ($($whole:ident $partial:ident $cache:literal $bytes:literal;)*) => {$(functions! {
        unsafe fn $whole(target: *mut u32, source: *const u32) =
            cp_async::<$cache, $bytes>(target.cast(), source.cast());
        unsafe fn $partial(target: *mut u32, source: *const u8, present: u32) =
            cp_async_zfill::<$cache, $bytes>(target.cast(), source, present);
    })*};
}

copies! {
    cp_async_ca_4 cp_async_ca_zfill_4 "ca" 4;
    cp_async_ca_8 cp_async_ca_zfill_8 "ca" 8;
    cp_async_ca_16 cp_async_ca_zfill_16 "ca" 16;
    cp_async_cg_16 cp_async_cg_zfill_16 "cg" 16;
}

functions! {
    /// Closes a group of this thread's copies.
    unsafe fn cp_async_commit_group() = cp_async_commit();
    /// Waits until at most `pending` of this thread's newest groups are unfinished.
    unsafe fn cp_async_wait_group(pending: u32) = with_pending!(pending, cp_async_wait);
    unsafe fn cp_async_wait_all() = {
        cp_async_commit();
        cp_async_wait::<0>()
    };
    /// Holds the barrier's phase open until this thread's copies so far have finished.
    unsafe fn cp_async_mbarrier_arrive(barrier: *mut Barrier) = _ = mbarrier_arrive::<"copies">(barrier.cast(), 0);
    /// Arrives at the barrier once this thread's copies so far have finished.
    unsafe fn cp_async_mbarrier_arrive_noinc(barrier: *mut Barrier) =
        _ = mbarrier_arrive::<"copies.noinc">(barrier.cast(), 0);
}
