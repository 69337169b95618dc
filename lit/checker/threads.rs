//! Each kernel is sound if `bad` is 0. If it is 1, the marked line has undefined behaviour.
// RUN: mir-run %s --device check --verify-diagnostics --grid 2 --block 64 --shared-bytes 256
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

// launch: two_writers 0 '[0; 128]'
// launch: two_writers 1 '[0; 128]'
#[kernel]
pub unsafe fn two_writers(bad: usize, out: *mut u32) {
    // expected-error @below {{data race on the argument `out` at offset 0: this write is not ordered after another thread's write}}
    unsafe { *out.add(gid() >> bad) = 1 };
}

// launch: writers_of_different_widths 0 '[0; 128]'
// launch: writers_of_different_widths 1 '[0; 128]'
#[kernel]
pub unsafe fn writers_of_different_widths(bad: usize, out: *mut u32) {
    match gid() {
        // expected-note @below {{the other write was here, in block (0, 0, 0), thread (0, 0, 0)}}
        0 => unsafe { *out = 1 },
        // expected-error @below {{data race on the argument `out` at offset 3}}
        1 => unsafe { *out.cast::<u8>().add(4 - bad) = 1 },
        _ => {}
    }
}

// launch: missing_barrier 0 '[0; 128]'
// launch: missing_barrier 1 '[0; 128]'
#[kernel]
pub unsafe fn missing_barrier(bad: usize, out: *mut u32) {
    static mut TILE: SharedArray<u32, 64> = SharedArray::UNINIT;
    // expected-error @below {{data race on the shared static}}
    unsafe { TILE[tid()] = 1 };
    if bad == 0 {
        thread::sync_threads();
    }
    // expected-note @below {{the other read was here, in block (0, 0, 0), thread (0, 0, 0)}}
    unsafe { *out.add(gid()) = TILE[63 - tid()] };
}

// launch: barrier_does_not_order_blocks 0 '[0; 128]'
// launch: barrier_does_not_order_blocks 1 '[0; 128]'
#[kernel]
pub unsafe fn barrier_does_not_order_blocks(bad: usize, out: *mut u32) {
    // expected-error @below {{data race on the argument `out` at offset 256}}
    unsafe { *out.add(gid()) = 1 };
    thread::sync_threads();
    // expected-note @below {{the other read was here, in block (0, 0, 0), thread (0, 0, 0)}}
    let _x = unsafe { *out.add(gid() ^ (32 << bad)) };
}

// launch: shuffle_orders_nothing 0 '[0; 128]'
// launch: shuffle_orders_nothing 1 '[0; 128]'
#[kernel]
pub unsafe fn shuffle_orders_nothing(bad: usize, out: *mut u32) {
    // expected-note @below {{the other write was here, in block (0, 0, 0), thread (30, 0, 0)}}
    unsafe { *out.add(gid()) = 1 };
    if bad == 1 {
        warp::shuffle_xor(0, 1);
    } else {
        warp::sync_mask(u32::MAX);
    }
    // expected-error @below {{data race on the argument `out` at offset 120}}
    let _x = unsafe { *out.add(gid() ^ 1) };
}

// launch: message_with_orderings 0 '[0; 128]'
// launch: message_with_orderings 1 '[0; 128]'
#[kernel]
pub unsafe fn message_with_orderings(bad: usize, out: *mut u32) {
    if gid() == 127 {
        // expected-note @below {{the other write was here, in block (1, 0, 0), thread (63, 0, 0)}}
        unsafe { *out.add(1) = 7 };
        atomic(out).store(1, if bad == 1 { Relaxed } else { Release });
    } else if gid() == 0 {
        while atomic(out).load(Acquire) == 0 {}
        // expected-error @below {{data race on the argument `out` at offset 4}}
        assert!(unsafe { *out.add(1) } == 7);
    }
}

// launch: message_with_fences 0 '[0; 128]'
// launch: message_with_fences 1 '[0; 128]'
#[kernel]
pub unsafe fn message_with_fences(bad: usize, out: *mut u32) {
    if gid() == 127 {
        unsafe { *out.add(1) = 7 };
        threadfence();
        atomic(out).store(1, Relaxed);
    } else if gid() == 0 {
        while atomic(out).load(Relaxed) == 0 {}
        if bad == 1 { threadfence_block() } else { threadfence() }
        // expected-error @below {{data race on the argument `out` at offset 4}}
        assert!(unsafe { *out.add(1) } == 7);
    }
}

// launch: release_sequence 0 '[0; 128]'
// launch: release_sequence 1 '[0; 128]'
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
        // expected-error @below {{data race on the argument `out` at offset 4}}
        assert!(unsafe { *out.add(1) } == 7);
    }
}

// launch: lock 0 '[0; 128]'
// launch: lock 1 '[0; 128]'
#[kernel]
pub unsafe fn lock(bad: usize, out: *mut u32) {
    if tid() < 4 {
        while atomic(out).compare_exchange(0, 1, if bad == 1 { Relaxed } else { Acquire }, Relaxed).is_err() {}
        // expected-error @below {{data race on the argument `out` at offset 4}}
        unsafe { *out.add(1) += 1 };
        atomic(out).store(0, Release);
    }
}

// launch: scope_too_narrow 0 '[0; 128]'
// launch: scope_too_narrow 1 '[0; 128]'
#[kernel]
pub unsafe fn scope_too_narrow(bad: usize, out: *mut u32) {
    let counter = unsafe { BlockAtomicU32::from_ptr(out.add(gid() / 64 * (1 - bad))) };
    // expected-error @below {{another thread's atomic write, and the scope of one leaves out the other's thread}}
    counter.fetch_add(1, Relaxed);
}

// launch: atomic_beside_a_plain_read 0 '[0; 128]'
// launch: atomic_beside_a_plain_read 1 '[0; 128]'
#[kernel]
pub unsafe fn atomic_beside_a_plain_read(bad: usize, out: *mut u32) {
    // expected-error @below {{this atomic write is not ordered after another thread's read}}
    atomic(out).fetch_add(1, Relaxed);
    // expected-note @below {{the other read was here, in block (0, 0, 0), thread (0, 0, 0)}}
    let _x = unsafe { *out.add(1 - bad) };
}

// launch: atomics_of_two_sizes 0 '[0; 128]'
// launch: atomics_of_two_sizes 1 '[0; 128]'
#[kernel]
pub unsafe fn atomics_of_two_sizes(bad: usize, out: *mut u32) {
    if gid() == 0 {
        // expected-note @below {{the other atomic write was here, in block (0, 0, 0), thread (0, 0, 0)}}
        unsafe { DeviceAtomicU64::from_ptr(out.cast()) }.fetch_add(1, Relaxed);
    } else {
        // expected-error @below {{another thread's atomic write, which has a different size}}
        atomic(unsafe { out.add(2 - bad) }).fetch_add(1, Relaxed);
    }
}

// launch: threads_meet_in_a_mutable_parameter 0 '[0; 128]'
// launch: threads_meet_in_a_mutable_parameter 1 '[0; 128]'
#[kernel]
pub unsafe fn threads_meet_in_a_mutable_parameter(bad: usize, out: &mut [u32]) {
    // expected-error @below {{data race on the argument `out` at offset 4}}
    out[gid()] = 1;
    if bad == 0 {
        thread::sync_threads();
    }
    let _x = out[gid() ^ 1]; // expected-note {{the other read was here, in block (0, 0, 0), thread (0, 0, 0)}}
}

// launch: atomics_meet_a_read_in_a_mutable_parameter 0 '[0; 128]'
// launch: atomics_meet_a_read_in_a_mutable_parameter 1 '[0; 128]'
#[kernel]
pub unsafe fn atomics_meet_a_read_in_a_mutable_parameter(bad: usize, out: &mut [u32]) {
    let total = gid() / 64;
    // expected-error @below {{this atomic write is not ordered after another thread's read}}
    atomic(&raw mut out[total]).fetch_add(1, Relaxed);
    thread::sync_threads();
    let _x = out[total ^ bad]; // expected-note {{the other read was here, in block (0, 0, 0), thread (63, 0, 0)}}
}

// launch: atomic_after_a_barrier_that_others_read_past 0 '[0; 128]'
// launch: atomic_after_a_barrier_that_others_read_past 1 '[0; 128]'
#[kernel]
pub unsafe fn atomic_after_a_barrier_that_others_read_past(bad: usize, out: *mut u32) {
    let total = unsafe { out.add(gid() / 64) };
    atomic(total).fetch_add(1, Relaxed);
    thread::sync_threads();
    let _x = unsafe { *total }; // expected-note {{the other read was here, in block (0, 0, 0), thread (63, 0, 0)}}
    if tid() == 32 && bad == 1 {
        // expected-error @below {{this atomic write is not ordered after another thread's read}}
        atomic(total).fetch_add(1, Relaxed);
    }
}

// launch: references_from_a_raw_parameter_do_not_meet 0 '[0; 128]'
// launch: references_from_a_raw_parameter_do_not_meet 1 '[0; 128]'
#[kernel]
pub unsafe fn references_from_a_raw_parameter_do_not_meet(bad: usize, out: *mut u32) {
    fn add(all: &mut [u32], bad: usize) {
        all[gid()] = 1;
        thread::sync_threads();
        // expected-error @below {{this read meets another thread's write through a reference that is still protected}}
        all[gid() ^ bad] += 1;
        thread::sync_threads();
    }
    add(unsafe { core::slice::from_raw_parts_mut(out, 128) }, bad);
}

// launch: reference_held_while_another_thread_writes 0 '[0; 128]'
// launch: reference_held_while_another_thread_writes 1 '[0; 128]'
#[kernel]
pub unsafe fn reference_held_while_another_thread_writes(bad: usize, out: *mut u32) {
    let mine = unsafe { &*out.add(gid()) };
    thread::sync_threads();
    // expected-note @below {{it became Disabled by this write in block (0, 0, 0), thread (63, 0, 0)}}
    unsafe { *out.add(gid() ^ 1) = 1 };
    thread::sync_threads();
    // expected-error @below {{aliasing violation: read through a tag that is Disabled}}
    let _x = if bad == 1 { *mine } else { unsafe { *out.add(gid()) } };
}

// launch: uninitialised_shared_memory 0 '[0; 128]'
// launch: uninitialised_shared_memory 1 '[0; 128]'
#[kernel]
pub unsafe fn uninitialised_shared_memory(bad: usize, out: *mut u32) {
    static mut TILE: SharedArray<u32, 65> = SharedArray::UNINIT;
    let tile = unsafe { &mut TILE };
    tile[tid()] = 1;
    thread::sync_threads();
    // expected-error @below {{read of uninitialised memory at offset 256 of the shared static}}
    unsafe { *out.add(gid()) = tile[63 - tid() + bad] };
}

// launch: past_dynamic_shared_memory 0 '[0; 128]'
// launch: past_dynamic_shared_memory 1 '[0; 128]'
#[kernel]
pub unsafe fn past_dynamic_shared_memory(bad: usize, _out: *mut u32) {
    // expected-error @below {{out-of-bounds write: 4 bytes from offset 256 of dynamic shared memory, which has 256}}
    unsafe { *DynamicSharedArray::<u32>::get().add(tid() + bad) = 1 };
}

// launch: past_an_argument 0 '[0; 128]'
// launch: past_an_argument 1 '[0; 128]'
#[kernel]
pub unsafe fn past_an_argument(bad: usize, out: *mut u32) {
    // expected-error @below {{out-of-bounds write: 4 bytes from offset 512 of the argument `out`, which has 512}}
    unsafe { *out.add(gid() + bad) = 1 };
}

// launch: stack_of_another_thread 0 '[0; 128]'
// launch: stack_of_another_thread 1 '[0; 128]'
#[kernel]
pub unsafe fn stack_of_another_thread(bad: usize, _out: *mut u32) {
    static mut SLOTS: SharedArray<*const u32, 64> = SharedArray::UNINIT;
    let mine = 1;
    unsafe { SLOTS[tid()] = &raw const mine };
    thread::sync_threads();
    // expected-error @below {{access to the stack of block (0, 0, 0), thread (62, 0, 0), which is private: the stack slot `mine`}}
    let _x = unsafe { *SLOTS[tid() ^ bad] };
    thread::sync_threads();
}

// launch: barrier_that_some_skip 0 '[0; 128]'
// launch: barrier_that_some_skip 1 '[0; 128]'
#[kernel]
pub unsafe fn barrier_that_some_skip(bad: usize, _out: *mut u32) {
    if tid() < 64 - bad {
        // expected-error @below {{divergent barrier: block (0, 0, 0), thread (63, 0, 0) has finished without reaching it}}
        thread::sync_threads();
    }
}

// launch: barrier_in_each_branch 0 '[0; 128]'
// launch: barrier_in_each_branch 1 '[0; 128]'
#[kernel]
pub unsafe fn barrier_in_each_branch(bad: usize, _out: *mut u32) {
    if gid() < 64 - 32 * bad {
        thread::sync_threads(); // expected-note {{block (0, 0, 0), thread (0, 0, 0) waits here}}
    } else {
        // expected-error @below {{divergent barrier: threads that must reach one call reach different ones}}
        thread::sync_threads();
    }
}

// launch: mask_without_the_caller 0 '[0; 128]'
// launch: mask_without_the_caller 1 '[0; 128]'
#[kernel]
pub unsafe fn mask_without_the_caller(bad: usize, _out: *mut u32) {
    if warp::lane_id() < 16 + bad as u32 {
        // expected-error @below {{bad warp mask: 0x0000ffff leaves out the calling lane, 16}}
        warp::ballot_sync(0xFFFF, true);
    }
}

// launch: mask_with_an_absent_lane 0 '[0; 128]'
// launch: mask_with_an_absent_lane 1 '[0; 128]'
#[kernel]
pub unsafe fn mask_with_an_absent_lane(bad: usize, _out: *mut u32) {
    if warp::lane_id() < 16 {
        // expected-error @below {{deadlock, from a bad warp mask: 0x0001ffff names lane 16, which waits elsewhere or with another mask}}
        warp::sync_mask(0xFFFF | (bad as u32) << 16);
    }
    thread::sync_threads(); // expected-note {{block (0, 0, 0), thread (16, 0, 0) waits here, at a barrier}}
}

// launch: shuffle_from_outside_the_mask 0 '[0; 128]'
// launch: shuffle_from_outside_the_mask 1 '[0; 128]'
#[kernel]
pub unsafe fn shuffle_from_outside_the_mask(bad: usize, out: *mut u32) {
    if warp::lane_id() < 16 {
        let mut sum = 1.0f32;
        for distance in [8, 4, 2, 1] {
            // expected-note @below {{it was read here}}
            sum += warp::shuffle_down_f32_sync(0xFFFF, sum, distance).max(0.0);
        }
        if warp::lane_id() <= bad as u32 {
            // expected-error @below {{bad warp mask: use of a value that `shuffle` read from a lane that took no part}}
            unsafe { *out.add(gid()) = sum as u32 };
            assert!(sum == 16.0);
        }
    }
}

// launch: waiting_for_each_other 0 '[0; 128]'
// launch: waiting_for_each_other 1 '[0; 128]'
#[kernel]
pub unsafe fn waiting_for_each_other(bad: usize, out: *mut u32) {
    if tid() == 0 {
        let (mine, theirs) = unsafe { (atomic(out.add(gid())), atomic(out.add(64 - gid()))) };
        mine.store(1 - bad as u32, Relaxed);
        // expected-error @below {{deadlock: every thread that can run spins, and none writes}}
        while theirs.load(Relaxed) == 0 {}
        mine.store(1, Relaxed);
    }
}

// launch: grid_barrier 0 '[0; 128]'
// launch: grid_barrier 1 '[0; 128]'
#[kernel]
#[cooperative_launch]
pub unsafe fn grid_barrier(bad: usize, out: *mut u32) {
    // expected-error @below {{data race on the argument `out` at offset 256}}
    unsafe { *out.add(gid()) = 1 };
    if bad == 0 {
        grid::sync();
    }
    // expected-note @below {{the other read was here, in block (0, 0, 0), thread (63, 0, 0)}}
    let _x = unsafe { *out.add(127 - gid()) };
}

// launch: shared_memory_of_a_finished_block 0 '[0; 128]'
// launch: shared_memory_of_a_finished_block 1 '[0; 128]'
#[kernel]
#[cluster_launch(2, 1, 1)]
pub unsafe fn shared_memory_of_a_finished_block(bad: usize, _out: *mut u32) {
    static mut TILE: SharedArray<u32, 64> = SharedArray::UNINIT;
    unsafe { TILE[tid()] = 1 };
    cluster::cluster_sync();
    if gid() >= 64 {
        warp::sync_mask(u32::MAX);
        thread::sync_threads();
        // expected-error @below {{pointer offset through a dangling pointer: the shared static}}
        assert!(unsafe { *cluster::map_shared_rank(TILE.as_ptr(), 0).add(tid()) } == 1);
    }
    if bad == 0 {
        cluster::cluster_sync();
    }
}
