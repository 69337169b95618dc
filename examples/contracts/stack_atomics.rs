//! Atomics work wherever their target lives, though PTX has none for the stack.
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::{DisjointSlice, kernel, thread};

/// Known to be on the stack: plain loads and stores.
#[kernel]
pub fn on_the_stack(x: &[u32], mut out: DisjointSlice<u32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        let slots = [0, 1, 2, 3].map(AtomicU32::new);
        let slot = &slots[i % 4];
        let _ = slot.compare_exchange(x[i], 100, Ordering::AcqRel, Ordering::Acquire);
        *out = slot.load(Ordering::SeqCst);
    }
}

/// Could be anywhere: tested at run time.
#[inline(never)]
fn add_to(counter: &AtomicU32, amount: u32) {
    counter.fetch_add(amount, Ordering::AcqRel);
}

#[kernel]
pub fn through_a_helper(total: &AtomicU32, mut out: DisjointSlice<u32>) {
    let index = thread::index_1d();
    let i = index.get() as u32;
    if let Some(out) = out.get_mut(index) {
        let mine = AtomicU32::new(1000);
        add_to(&mine, i);
        add_to(total, i);
        *out = mine.into_inner();
    }
}

/// Known to be in global memory: left alone.
#[kernel]
pub fn on_an_argument(total: &AtomicU32) {
    total.fetch_add(1, Ordering::Relaxed);
}
