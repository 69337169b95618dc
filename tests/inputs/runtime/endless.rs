//! Kernels that run for long, or for ever.
use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::{ConstantMemory, constant, kernel};

/// It is given an array only so that others must wait for it.
#[kernel]
pub fn spin(began: &[AtomicU32]) {
    loop {
        began[0].store(1, Ordering::Relaxed);
    }
}

#[kernel]
pub fn count(steps: u64, out: &mut u32) {
    for step in 0..steps {
        black_box(step);
    }
    *out += 1;
}

#[kernel]
pub fn fill(bytes: &mut [u8]) {
    loop {
        bytes.fill(black_box(1));
        black_box(&mut *bytes);
    }
}

/// LLVM makes a `memset` of this loop.
#[kernel]
pub fn clear(words: &mut [u32]) {
    loop {
        for word in words.iter_mut() {
            *word = 0;
        }
        black_box(&mut *words);
    }
}

#[kernel]
pub fn shift(bytes: &mut [u8], from: usize, to: usize, length: usize, times: u64) {
    for _ in 0..times {
        bytes.copy_within(from..from + length, to);
        black_box(&mut *bytes);
    }
}

#[constant]
static SETTING: ConstantMemory<u32> = ConstantMemory::UNINIT;

#[kernel]
pub fn setting(out: &mut u32) {
    *out = SETTING.get();
}
