//! Code that libNVVM alone would reject or silently weaken.
use core::sync::atomic::{AtomicU8, AtomicU32, Ordering};
use cuda_device::{DisjointSlice, SharedArray, kernel, thread};

#[inline(never)]
fn slot(index: usize) -> *mut u32 {
    static mut TILE: SharedArray<u32, 64> = SharedArray::UNINIT;
    unsafe { SharedArray::as_raw_mut_ptr(&raw mut TILE).add(index) }
}

/// Reverses a block of 64 values through shared memory, and doubles them without wrapping.
#[kernel]
pub fn reverse(x: &[u32], mut out: DisjointSlice<u32>, done: &AtomicU32, parity: &AtomicU8) {
    let tid = thread::threadIdx_x() as usize;
    unsafe { *slot(tid) = x[tid].saturating_add(x[tid]) };
    thread::sync_threads();
    if let Some(out) = out.get_mut(thread::index_1d()) {
        *out = unsafe { *slot(63 - tid) };
    }
    parity.fetch_xor(tid as u8 + 1, Ordering::Release);
    done.fetch_add(1, Ordering::SeqCst);
}
