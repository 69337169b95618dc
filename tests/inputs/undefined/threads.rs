//! Each kernel is sound if `bad` is 0. If it is 1, the marked line has undefined behaviour.
//! They run as 2 blocks of 64 threads, with `out` 128 zeros and 256 bytes of dynamic shared memory.
#![allow(static_mut_refs)]
use cuda_device::atomic::AtomicOrdering::{Acquire, Relaxed, Release};
use cuda_device::atomic::{BlockAtomicU32, DeviceAtomicU32, DeviceAtomicU64};
use cuda_device::{DynamicSharedArray, SharedArray, cluster, cluster_launch, cooperative_launch, grid, kernel};
use cuda_device::{thread, threadfence, threadfence_block, warp};

fn tid() -> usize {
    thread::threadIdx_x() as usize
}

fn gid() -> usize {
    thread::index_1d().get()
}

fn atomic<'a>(p: *mut u32) -> &'a DeviceAtomicU32 {
    unsafe { DeviceAtomicU32::from_ptr(p) }
}

#[kernel]
pub unsafe fn two_writers(bad: usize, out: *mut u32) {
    unsafe { *out.add(gid() >> bad) = 1 }; // UB: data race on the argument `out` .* write .* write
}

#[kernel]
pub unsafe fn writers_of_different_widths(bad: usize, out: *mut u32) {
    match gid() {
        0 => unsafe { *out = 1 }, // EITHER
        1 => unsafe { *out.cast::<u8>().add(4 - bad) = 1 }, // UB: data race .* offset 3
        _ => {}
    }
}

#[kernel]
pub unsafe fn missing_barrier(bad: usize, out: *mut u32) {
    static mut TILE: SharedArray<u32, 64> = SharedArray::UNINIT;
    unsafe { TILE[tid()] = 1 }; // EITHER
    if bad == 0 {
        thread::sync_threads();
    }
    unsafe { *out.add(gid()) = TILE[63 - tid()] }; // UB: data race on the shared static
}

#[kernel]
pub unsafe fn barrier_does_not_order_blocks(bad: usize, out: *mut u32) {
    unsafe { *out.add(gid()) = 1 }; // EITHER
    thread::sync_threads();
    let _x = unsafe { *out.add(gid() ^ (32 << bad)) }; // UB: data race
}

#[kernel]
pub unsafe fn shuffle_orders_nothing(bad: usize, out: *mut u32) {
    unsafe { *out.add(gid()) = 1 }; // EITHER
    if bad == 1 {
        warp::shuffle_xor(0, 1);
    } else {
        warp::sync_mask(u32::MAX);
    }
    let _x = unsafe { *out.add(gid() ^ 1) }; // UB: data race
}

#[kernel]
pub unsafe fn message_with_orderings(bad: usize, out: *mut u32) {
    if gid() == 127 {
        unsafe { *out.add(1) = 7 }; // NOTE: the other write was here, in block \(1, 0, 0\), thread \(63, 0, 0\)
        atomic(out).store(1, if bad == 1 { Relaxed } else { Release });
    } else if gid() == 0 {
        while atomic(out).load(Acquire) == 0 {}
        assert!(unsafe { *out.add(1) } == 7); // UB: data race
    }
}

#[kernel]
pub unsafe fn message_with_fences(bad: usize, out: *mut u32) {
    if gid() == 127 {
        unsafe { *out.add(1) = 7 };
        threadfence();
        atomic(out).store(1, Relaxed);
    } else if gid() == 0 {
        while atomic(out).load(Relaxed) == 0 {}
        if bad == 1 { threadfence_block() } else { threadfence() }
        assert!(unsafe { *out.add(1) } == 7); // UB: data race
    }
}

#[kernel]
pub unsafe fn release_sequence(bad: usize, out: *mut u32) {
    let flag = atomic(out);
    if gid() == 2 {
        unsafe { *out.add(1) = 7 };
        flag.store(1, Release);
    } else if gid() == 1 {
        while flag.load(Relaxed) != 1 {}
        if bad == 1 { flag.store(2, Relaxed) } else { _ = flag.fetch_add(1, Relaxed) }
    } else if gid() == 0 {
        while flag.load(Relaxed) != 2 {}
        flag.load(Acquire);
        assert!(unsafe { *out.add(1) } == 7); // UB: data race
    }
}

#[kernel]
pub unsafe fn lock(bad: usize, out: *mut u32) {
    if tid() < 4 {
        while atomic(out).compare_exchange(0, 1, if bad == 1 { Relaxed } else { Acquire }, Relaxed).is_err() {}
        unsafe { *out.add(1) += 1 }; // UB: data race
        atomic(out).store(0, Release);
    }
}

#[kernel]
pub unsafe fn scope_too_narrow(bad: usize, out: *mut u32) {
    let counter = unsafe { BlockAtomicU32::from_ptr(out.add(gid() / 64 * (1 - bad))) };
    counter.fetch_add(1, Relaxed); // UB: the scope of one leaves out
}

#[kernel]
pub unsafe fn atomic_beside_a_plain_read(bad: usize, out: *mut u32) {
    atomic(out).fetch_add(1, Relaxed); // EITHER
    let _x = unsafe { *out.add(1 - bad) }; // UB: data race
}

#[kernel]
pub unsafe fn atomics_of_two_sizes(bad: usize, out: *mut u32) {
    if gid() == 0 {
        unsafe { DeviceAtomicU64::from_ptr(out.cast()) }.fetch_add(1, Relaxed); // EITHER
    } else {
        atomic(unsafe { out.add(2 - bad) }).fetch_add(1, Relaxed); // UB: a different size
    }
}

#[kernel]
pub unsafe fn threads_meet_in_a_mutable_parameter(bad: usize, out: &mut [u32]) {
    out[gid()] = 1; // EITHER
    if bad == 0 {
        thread::sync_threads();
    }
    let _x = out[gid() ^ 1]; // UB: data race on the argument `out`
}

#[kernel]
pub unsafe fn atomics_meet_a_read_in_a_mutable_parameter(bad: usize, out: &mut [u32]) {
    let total = gid() / 64;
    atomic(&raw mut out[total]).fetch_add(1, Relaxed); // EITHER
    thread::sync_threads();
    let _x = out[total ^ bad]; // UB: data race
}

#[kernel]
pub unsafe fn atomic_after_a_barrier_that_others_read_past(bad: usize, out: *mut u32) {
    let total = unsafe { out.add(gid() / 64) };
    atomic(total).fetch_add(1, Relaxed);
    thread::sync_threads();
    let _x = unsafe { *total }; // EITHER
    if tid() == 32 && bad == 1 {
        atomic(total).fetch_add(1, Relaxed); // UB: data race
    }
}

#[kernel]
pub unsafe fn references_from_a_raw_parameter_do_not_meet(bad: usize, out: *mut u32) {
    fn add(all: &mut [u32], bad: usize) {
        all[gid()] = 1;
        thread::sync_threads();
        all[gid() ^ bad] += 1; // UB: meets another thread's
        thread::sync_threads();
    }
    add(unsafe { core::slice::from_raw_parts_mut(out, 128) }, bad);
}

#[kernel]
pub unsafe fn reference_held_while_another_thread_writes(bad: usize, out: *mut u32) {
    let mine = unsafe { &*out.add(gid()) };
    thread::sync_threads();
    unsafe { *out.add(gid() ^ 1) = 1 }; // NOTE: it became Disabled by this write in block
    thread::sync_threads();
    let _x = if bad == 1 { *mine } else { unsafe { *out.add(gid()) } }; // UB: Disabled
}

#[kernel]
pub unsafe fn uninitialised_shared_memory(bad: usize, out: *mut u32) {
    static mut TILE: SharedArray<u32, 65> = SharedArray::UNINIT;
    let tile = unsafe { &mut TILE };
    tile[tid()] = 1;
    thread::sync_threads();
    unsafe { *out.add(gid()) = tile[63 - tid() + bad] }; // UB: uninitialised memory at offset 256
}

#[kernel]
pub unsafe fn past_dynamic_shared_memory(bad: usize, _out: *mut u32) {
    unsafe { *DynamicSharedArray::<u32>::get().add(tid() + bad) = 1 }; // UB: out-of-bounds write
}

#[kernel]
pub unsafe fn past_an_argument(bad: usize, out: *mut u32) {
    unsafe { *out.add(gid() + bad) = 1 }; // UB: offset 512 of the argument `out`
}

#[kernel]
pub unsafe fn stack_of_another_thread(bad: usize, _out: *mut u32) {
    static mut SLOTS: SharedArray<*const u32, 64> = SharedArray::UNINIT;
    let mine = 1;
    unsafe { SLOTS[tid()] = &raw const mine };
    thread::sync_threads();
    let _x = unsafe { *SLOTS[tid() ^ bad] }; // UB: access to the stack of block
    thread::sync_threads();
}

#[kernel]
pub unsafe fn barrier_that_some_skip(bad: usize, _out: *mut u32) {
    if tid() < 64 - bad {
        thread::sync_threads(); // UB: divergent barrier: .* thread \(63, 0, 0\) has finished
    }
}

#[kernel]
pub unsafe fn barrier_in_each_branch(bad: usize, _out: *mut u32) {
    if gid() < 64 - 32 * bad {
        thread::sync_threads(); // EITHER
    } else {
        thread::sync_threads(); // UB: divergent barrier
    }
}

#[kernel]
pub unsafe fn mask_without_the_caller(bad: usize, _out: *mut u32) {
    if warp::lane_id() < 16 + bad as u32 {
        warp::ballot_sync(0xFFFF, true); // UB: bad warp mask: 0x0000ffff leaves out the calling lane, 16
    }
}

#[kernel]
pub unsafe fn mask_with_an_absent_lane(bad: usize, _out: *mut u32) {
    if warp::lane_id() < 16 {
        warp::sync_mask(0xFFFF | (bad as u32) << 16); // UB: bad warp mask: 0x0001ffff names lane 16
    }
    thread::sync_threads(); // NOTE: waits here, at a barrier
}

#[kernel]
pub unsafe fn shuffle_from_outside_the_mask(bad: usize, out: *mut u32) {
    if warp::lane_id() < 16 {
        let mut sum = 1.0f32;
        for distance in [8, 4, 2, 1] {
            sum += warp::shuffle_down_f32_sync(0xFFFF, sum, distance).max(0.0); // NOTE: it was read here
        }
        if warp::lane_id() <= bad as u32 {
            unsafe { *out.add(gid()) = sum as u32 }; // UB: bad warp mask: .* a lane that took no part
            assert!(sum == 16.0);
        }
    }
}

#[kernel]
pub unsafe fn waiting_for_each_other(bad: usize, out: *mut u32) {
    if tid() == 0 {
        let (mine, theirs) = unsafe { (atomic(out.add(gid())), atomic(out.add(64 - gid()))) };
        mine.store(1 - bad as u32, Relaxed);
        while theirs.load(Relaxed) == 0 {} // UB: deadlock
        mine.store(1, Relaxed);
    }
}

#[kernel]
#[cooperative_launch]
pub unsafe fn grid_barrier(bad: usize, out: *mut u32) {
    unsafe { *out.add(gid()) = 1 }; // EITHER
    if bad == 0 {
        grid::sync();
    }
    let _x = unsafe { *out.add(127 - gid()) }; // UB: data race
}

#[kernel]
#[cluster_launch(2, 1, 1)]
pub unsafe fn shared_memory_of_a_finished_block(bad: usize, _out: *mut u32) {
    static mut TILE: SharedArray<u32, 64> = SharedArray::UNINIT;
    unsafe { TILE[tid()] = 1 };
    cluster::cluster_sync();
    if gid() >= 64 {
        warp::sync_mask(u32::MAX);
        thread::sync_threads();
        assert!(unsafe { *cluster::map_shared_rank(TILE.as_ptr(), 0).add(tid()) } == 1); // UB: is dead
    }
    if bad == 0 {
        cluster::cluster_sync();
    }
}
