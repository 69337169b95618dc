//! What rustc knows about a kernel's references reaches LLVM, and nothing more does.
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::{DisjointSlice, kernel, thread};

/// Nothing writes `x` or `factor` during the launch, so both are read through the read-only cache.
#[kernel]
pub fn scale(x: &[f32], factor: &f32, mut out: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        *out = x[i] * factor;
    }
}

/// Other threads change `total`, so it is not `noalias`. Volatile reads of `step` are never merged.
#[kernel]
pub fn count(step: &u32, total: &AtomicU32) {
    let twice = unsafe { core::ptr::read_volatile(step) + core::ptr::read_volatile(step) };
    total.fetch_add(twice, Ordering::Relaxed);
}
