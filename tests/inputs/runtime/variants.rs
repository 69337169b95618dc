//! Kernels for the tests of variants.
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::{ConstantMemory, DisjointSlice, Tensor, constant, kernel, thread};

#[kernel]
pub fn quads(x: &[[u32; 4]], mut y: DisjointSlice<[u32; 4]>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(y) = y.get_mut(index) {
        *y = x[i].map(|word| word + 1);
    }
}

/// A false fact about a size would change each of these.
#[kernel]
pub fn sizes(n: usize, signed: i32, nothing: &[()], out: &mut [u64; 6]) {
    out[0] = (n / 3) as u64;
    out[1] = (n % 16) as u64;
    out[2] = (n < 1 << 31) as u64;
    out[3] = (signed < 0) as u64;
    out[4] = (nothing.len() / 3) as u64;
    out[5] = (nothing.as_ptr().cast::<u8>().wrapping_add(n).addr() - nothing.as_ptr().addr()) as u64 % 4;
}

/// The launch's last thread stores where it is.
#[kernel]
pub fn last_place(out: &mut [u32; 6]) {
    let block = [thread::blockIdx_x(), thread::blockIdx_y(), thread::blockIdx_z()];
    let grid = [thread::gridDim_x(), thread::gridDim_y(), thread::gridDim_z()];
    let lane = [thread::threadIdx_x(), thread::threadIdx_y(), thread::threadIdx_z()];
    let shape = [thread::blockDim_x(), thread::blockDim_y(), thread::blockDim_z()];
    if (0..3).all(|axis| block[axis] + 1 == grid[axis] && lane[axis] + 1 == shape[axis]) {
        *out = [block[0], block[1], block[2], lane[0], lane[1], lane[2]];
    }
}

#[kernel]
pub fn mark(mut bytes: DisjointSlice<u8>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(byte) = bytes.get_mut(index) {
        *byte = (i % 251) as u8 + 1;
    }
}

#[kernel]
pub fn pick(bytes: &[u8], at: usize, out: &mut u8) {
    *out = bytes[at];
}

#[kernel]
pub fn corner(x: Tensor<u32, 2>, out: &mut u32) {
    let [rows, columns] = x.shape();
    *out = x[[rows - 1, columns - 1]];
}

struct Random(u64);

impl Random {
    #[inline(never)]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        self.0 >> 33
    }
}

#[kernel]
pub fn sample(seed: u64, step: usize, _unused: usize, table: &[u32], out: &mut [u32; 2]) {
    out[0] = table[Random(seed).next() as usize % table.len()];
    out[1] = step as u32;
}

#[constant]
static SCALE: ConstantMemory<u32> = ConstantMemory::UNINIT;
static PRIMES: [u32; 4] = [2, 3, 5, 7];

#[kernel]
pub fn scaled(mut out: DisjointSlice<u32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        *out = SCALE.get() * PRIMES[i % 4];
    }
}

#[kernel]
pub fn tick(out: &mut u32) {
    static TICKS: AtomicU32 = AtomicU32::new(0);
    *out = TICKS.fetch_add(1, Ordering::Relaxed) + 1;
}

static NAMED: u32 = 7;

#[kernel]
pub unsafe fn give_address(out: *mut *const u32) {
    unsafe { *out = &NAMED };
}

#[kernel]
pub fn is_address(given: *const u32, out: &mut u32) {
    *out = core::ptr::eq(given, &NAMED) as u32;
}

fn double(x: u32) -> u32 {
    2 * x
}

#[kernel]
pub unsafe fn give_function(out: *mut fn(u32) -> u32) {
    unsafe { *out = double };
}

#[kernel]
pub unsafe fn call_function(given: *const fn(u32) -> u32, out: &mut u32) {
    *out = unsafe { (*given)(21) };
}

pub struct Window {
    first: u32,
    scale: f32,
    shape: [usize; 2],
    shift: (i32, u8),
}

/// A false fact about a field would change each of these.
#[kernel]
pub fn fields(window: Window, x: &[u32], out: &mut [u64; 4]) {
    out[0] = (window.shape[0] / 3) as u64;
    out[1] = (window.shape[0] * window.shape[1] < 1 << 31) as u64;
    out[2] = (window.shift.0 < 0) as u64;
    out[3] = x[window.first as usize + window.shape[1]] as u64 * window.scale as u64;
}

/// `core` calls its partition through a pointer.
#[kernel]
pub fn middle(x: &[u32], out: &mut u32) {
    let mut three = [x[0], x[1], x[2]];
    three.sort_unstable();
    *out = three[1];
}
