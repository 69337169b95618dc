// Kernels whose parameters, shared memory, barriers and atomics other GPU compilers have got wrong.
use core::sync::atomic::{AtomicU32, Ordering, fence};
use cuda_device::{DisjointSlice, SharedArray, kernel, thread};

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Aligned {
    low: u32,
    high: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Wide {
    small: i64,
    large: i128,
}

#[kernel]
pub fn aggregates(first: u8, aligned: Aligned, second: u8, wide: Wide, four: [u128; 4], out: &mut [u64; 5]) {
    let large = wide.large + wide.small as i128;
    *out = [
        (first + second) as u64,
        (aligned.high - aligned.low) as u64,
        large as u64,
        (large >> 64) as u64,
        (four[3] >> 64) as u64 + four[0] as u64,
    ];
}

#[kernel]
pub fn shared_in_a_branch(x: &[u32], mut out: DisjointSlice<u32>) {
    static mut EVEN: SharedArray<u32, 32> = SharedArray::UNINIT;
    static mut ODD: SharedArray<u32, 32> = SharedArray::UNINIT;
    let (index, lane) = (thread::index_1d(), thread::threadIdx_x() as usize);
    let cell = |lane: usize| unsafe { if x[lane] % 2 == 0 { &raw mut EVEN[lane] } else { &raw mut ODD[lane] } };
    unsafe { *cell(lane) = x[lane] * 3 };
    thread::sync_threads();
    *out.get_mut(index).unwrap() = unsafe { *cell(31 - lane) };
}

#[kernel]
pub fn same_test_around_a_barrier(mut out: DisjointSlice<u32>) {
    static mut FLAG: SharedArray<u32, 1> = SharedArray::UNINIT;
    let leads = thread::threadIdx_x() == 0;
    let mut seen = 1;
    if leads {
        unsafe { FLAG[0] = 7 };
    }
    thread::sync_threads();
    if !leads {
        seen = unsafe { FLAG[0] };
    }
    *out.get_mut(thread::index_1d()).unwrap() = seen;
}

#[kernel]
pub fn panic_before_a_barrier(limit: u32, mut out: DisjointSlice<u32>) {
    assert!(thread::threadIdx_x() < limit, "too many threads");
    thread::sync_threads();
    *out.get_mut(thread::index_1d()).unwrap() = 1;
}

#[kernel]
pub fn relaxed(count: &AtomicU32) {
    count.fetch_add(1, Ordering::Relaxed);
}

#[kernel]
pub fn sequential(count: &AtomicU32) {
    count.fetch_add(1, Ordering::SeqCst);
}

#[kernel]
pub fn fenced() {
    fence(Ordering::Acquire);
}

static LARGE: [u32; 20_000] = {
    let mut table = [1; 20_000];
    table[19_999] = 5;
    table
};

#[kernel]
pub fn large_table(at: usize, out: &mut u32) {
    *out = LARGE[at];
}

#[kernel]
pub fn mark_each(mut bytes: DisjointSlice<u8>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(byte) = bytes.get_mut(index) {
        *byte = (i % 251) as u8;
    }
}

#[kernel]
pub fn gather(bytes: &[u8], at: &[usize; 4], out: &mut [u8; 4]) {
    *out = at.map(|i| bytes[i]);
}
