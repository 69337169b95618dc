//! Kernels for the tests of other libraries' arrays.
use cuda_device::barrier::*;
use cuda_device::tma::*;
use cuda_device::{DisjointSlice, SharedArray, debug, kernel, thread};

fn dawdle(cycles: u64) {
    let start = debug::clock64();
    while debug::clock64() - start < cycles {}
}

#[kernel]
pub fn fill(cycles: u64, value: f32, mut y: DisjointSlice<f32>) {
    dawdle(cycles);
    if let Some(y) = y.get_mut(thread::index_1d()) {
        *y = value;
    }
}

#[kernel]
pub fn copy(cycles: u64, x: &[f32], mut y: DisjointSlice<f32>) {
    dawdle(cycles);
    let index = thread::index_1d();
    let i = index.get();
    if let Some(y) = y.get_mut(index) {
        // A plain load could be made before the wait.
        *y = unsafe { (&raw const x[i]).read_volatile() };
    }
}

#[kernel]
pub fn clear_bits(bits: &mut [u16]) {
    bits.fill(0);
}

/// Each block gives the first element behind a map whose box has four.
#[kernel]
pub unsafe fn first(map: *const TmaDescriptor, mut out: DisjointSlice<f32>) {
    static mut TILE: SharedArray<f32, 32, 128> = SharedArray::UNINIT;
    static mut FULL: Barrier = Barrier::UNINIT;
    unsafe {
        mbarrier_init(&raw mut FULL, 1);
        fence_proxy_async_shared_cta();
        let token = mbarrier_arrive_expect_tx(&raw const FULL, 1, 16);
        cp_async_bulk_tensor_1d_g2s((&raw mut TILE).cast(), map, 0, &raw mut FULL);
        mbarrier_wait(&raw const FULL, token);
        *out.get_mut(thread::index_1d()).unwrap() = TILE[0];
    }
}
