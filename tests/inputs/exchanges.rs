//! Threads exchange data through `&mut` kernel parameters. Each `scan_*` runs as one block of 8 threads,
//! and leaves the running sums of its array in it.
use core::marker::PhantomPinned;
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::thread::{self, sync_threads};
use cuda_device::{kernel, warp};

fn tid() -> usize {
    thread::threadIdx_x() as usize
}

fn scan(values: &mut [u32], wait: impl Fn()) {
    for distance in [1, 2, 4] {
        let before = if tid() >= distance { values[tid() - distance] } else { 0 };
        wait();
        values[tid()] += before;
        wait();
    }
}

#[kernel]
pub fn scan_in_the_kernel(values: &mut [u32]) {
    let mut distance = 1;
    while distance < 8 {
        let before = if tid() >= distance { values[tid() - distance] } else { 0 };
        sync_threads();
        values[tid()] += before;
        sync_threads();
        distance *= 2;
    }
}

#[kernel]
pub fn scan_in_a_helper(values: &mut [u32]) {
    scan(values, sync_threads);
}

#[kernel]
pub fn scan_in_a_warp(values: &mut [u32; 8]) {
    scan(values, || warp::sync_mask(0xFF));
}

#[kernel]
pub fn scan_holding_reborrows(values: &mut [u32]) {
    let (earlier, rest) = values.split_at_mut(tid());
    let mine = &mut rest[0];
    for distance in [1, 2, 4] {
        let before = earlier.iter().nth_back(distance - 1).copied().unwrap_or(0);
        sync_threads();
        *mine += before;
        sync_threads();
    }
}

#[kernel]
pub fn scan_reading_in_a_helper(values: &mut [u32]) {
    fn fetch(values: &[u32], distance: usize) -> u32 {
        sync_threads();
        let before = if tid() >= distance { values[tid() - distance] } else { 0 };
        sync_threads();
        before
    }
    for distance in [1, 2, 4] {
        values[tid()] += fetch(values, distance);
    }
}

/// Nothing may take the reads through `before` for one, though it is a shared reference.
#[kernel]
pub fn scan_rereading_a_shared_reference(values: &mut [u32]) {
    let (earlier, rest) = values.split_at_mut(tid());
    let before: &u32 = earlier.last().unwrap_or(&0);
    let first_seen = *before;
    for turn in 0..8 {
        sync_threads();
        if turn == tid() {
            assert!(*before >= first_seen);
            rest[0] += *before;
        }
    }
}

#[kernel]
pub fn scan_in_turns(values: &mut [u32]) {
    static TURN: AtomicU32 = AtomicU32::new(0);
    while TURN.load(Ordering::Acquire) as usize % 8 != tid() {}
    if tid() > 0 {
        values[tid()] += values[tid() - 1];
    }
    TURN.fetch_add(1, Ordering::Release);
}

#[repr(transparent)]
pub struct Pinned([u32; 8], PhantomPinned);

#[kernel]
pub fn scan_pinned(values: &mut Pinned) {
    scan(&mut values.0, sync_threads);
}

pub struct Job<'a> {
    pub bias: u32,
    pub values: &'a mut [u32],
}

#[kernel]
pub fn in_a_struct(job: Job) {
    scan(job.values, sync_threads);
    job.values[tid()] += job.bias;
}

#[kernel]
pub fn histogram(keys: &[u32], bins: &mut [u32]) {
    bins[keys[tid()] as usize] += 1;
}

#[kernel]
pub fn one_barrier_too_few(values: &mut [u32]) {
    let before = values[tid() ^ 1];
    values[tid()] += before;
    sync_threads();
}

#[kernel]
pub unsafe fn two_references_in_one_thread(values: &mut [u32]) {
    let all = values.as_mut_ptr();
    let (first, second) = unsafe { (&mut *all.add(tid()), &mut *all.add(tid())) };
    sync_threads();
    *first = 1;
    *second = 2;
}
