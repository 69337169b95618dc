//! Kernels for the tests of launching and waiting.
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::{
    ConstantMemory, DisjointSlice, DynamicSharedArray, cluster_launch, constant, cooperative_launch, kernel,
    launch_bounds, launch_contract, thread,
};

#[kernel]
pub fn add(x: &[f32], mut y: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(y) = y.get_mut(index) {
        *y += x[i];
    }
}

#[kernel]
pub fn fail_at(block: u32, lane: u32) {
    assert!(thread::blockIdx_x() != block || thread::threadIdx_y() != lane, "the chosen thread");
    thread::sync_threads();
}

#[kernel]
pub fn expect(value: Option<u32>, polite: bool) {
    value.expect(if polite { "please give a value" } else { "no value" });
}

#[kernel]
pub fn tick(out: &mut u32) {
    static TICKS: AtomicU32 = AtomicU32::new(0);
    *out = TICKS.fetch_add(1, Ordering::Relaxed) + 1;
}

/// Runs until the host opens the gate.
#[kernel]
pub unsafe fn wait_for(gate: *const u32) {
    while unsafe { gate.read_volatile() } == 0 {}
}

#[kernel]
pub unsafe fn poke(address: *mut u32) {
    unsafe { *address = 1 };
}

#[kernel]
pub fn last_shared_word(words: usize, out: &mut u32) {
    let shared: *mut u32 = DynamicSharedArray::<u32>::get();
    unsafe {
        shared.add(words - 1).write_volatile(42);
        *out = shared.add(words - 1).read_volatile();
    }
}

#[kernel]
#[launch_bounds(64)]
pub fn bounded() {}

#[kernel]
#[launch_contract(
    domain = 1,
    coordinates = u32,
    block = (32, 1, 1),
    dynamic_shared_range = (16, 64),
    requires = (x.len() >= rows * columns, rows - 1 < 8),
)]
pub fn contracted(x: &[f32], rows: u64, columns: u64) {
    let _ = (x, rows, columns);
}

#[kernel]
#[cluster_launch(2, 1, 1)]
pub fn clustered(mut ranks: DisjointSlice<u32>) {
    if let Some(rank) = ranks.get_mut(thread::index_1d()) {
        *rank = cuda_device::cluster::block_rank();
    }
}

#[kernel]
#[cooperative_launch]
pub fn cooperative(arrived: &AtomicU32, mut seen: DisjointSlice<u32>) {
    arrived.fetch_add(1, Ordering::Relaxed);
    cuda_device::grid::sync();
    if let Some(seen) = seen.get_mut(thread::index_1d()) {
        *seen = arrived.load(Ordering::Relaxed);
    }
}

#[kernel]
pub fn columns(mut out: DisjointSlice<u32, thread::Runtime2DIndex>) {
    if let Some(index) = thread::index_2d_runtime(&out)
        && let Some(out) = out.get_mut(index)
    {
        *out = thread::index_2d_col() as u32;
    }
}

#[constant]
static SCALES: ConstantMemory<[u32; 2]> = ConstantMemory::UNINIT;

#[kernel]
pub fn scales(out: &mut [u32; 2]) {
    *out = SCALES.get();
}
