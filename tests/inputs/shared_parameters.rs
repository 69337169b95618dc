//! Threads that exchange data through a `&mut` parameter, each kernel ordering them in another way.
use core::sync::atomic::{AtomicU32, Ordering, fence};
use cuda_device::{kernel, thread, warp};

unsafe extern "C" {
    #[link_name = "xmir.sync_threads"]
    safe fn linked_barrier();
}

fn scan(values: &mut [u32], wait: impl Fn()) {
    let me = thread::threadIdx_x() as usize;
    let mut distance = 1;
    while distance < 32 {
        let earlier = if me >= distance { values[me - distance] } else { 0 };
        wait();
        values[me] += earlier;
        wait();
        distance *= 2;
    }
}

#[kernel]
pub fn block_barrier(values: &mut [u32]) {
    scan(values, || thread::sync_threads());
}

#[kernel]
pub fn warp_barrier(values: &mut [u32; 32]) {
    scan(values, || warp::sync_mask(u32::MAX));
}

#[kernel]
pub fn by_link_name(values: &mut [u32]) {
    scan(values, || linked_barrier());
}

#[kernel]
pub fn through_a_pointer(values: &mut [u32]) {
    let wait: fn() = || thread::sync_threads();
    scan(values, core::hint::black_box(wait));
}

pub struct Wrapped<'a> {
    values: &'a mut [u32],
}

#[kernel]
pub fn inside_a_struct(wrapped: Wrapped) {
    scan(wrapped.values, || thread::sync_threads());
}

/// Thread 0 writes twice, and thread 1 reads between the two. A compiler that owned `value` would drop the first.
fn take_turns(value: &mut [u32; 2], wait_for: impl Fn(u32), pass_to: impl Fn(u32)) {
    if thread::threadIdx_x() == 0 {
        value[0] = 7;
        pass_to(1);
        wait_for(2);
        value[0] = 9;
    } else {
        wait_for(1);
        value[1] = value[0];
        pass_to(2);
    }
}

#[kernel]
pub fn release_and_acquire(value: &mut [u32; 2], turn: &AtomicU32) {
    let wait_for = |mine| while turn.load(Ordering::Acquire) != mine {};
    take_turns(value, wait_for, |next| turn.store(next, Ordering::Release));
}

#[kernel]
pub fn fences(value: &mut [u32; 2], turn: &AtomicU32) {
    let wait_for = |mine| {
        while turn.load(Ordering::Relaxed) != mine {}
        fence(Ordering::Acquire);
    };
    let pass_to = |next| {
        fence(Ordering::Release);
        turn.store(next, Ordering::Relaxed);
    };
    take_turns(value, wait_for, pass_to);
}
