//! `a` times the transpose of `b`, on tensor cores. Each of 8 warps has 64 x 32 sums, and copies run a step ahead.
use cuda_device::async_copy::{cp_async_cg_16, cp_async_commit_group, cp_async_wait_group};
use cuda_device::vector::{F32x2, U16x8};
use cuda_device::wmma::{ldmatrix_x4, mma_m16n8k16_f32_bf16};
use cuda_device::{DisjointSlice, SharedArray, kernel, launch_bounds, thread};

const TILE: usize = 128;
/// A row of a tile is four vectors, and one more keeps the rows in different banks.
const PITCH: usize = 5;

#[kernel]
#[launch_bounds(256, 2)]
pub fn matmul_bf16(a: &[U16x8], b: &[U16x8], mut c: DisjointSlice<F32x2>, side: u32) {
    static mut TILES: SharedArray<U16x8, { 2 * 2 * TILE * PITCH }> = SharedArray::UNINIT;

    let (tid, stride) = (thread::threadIdx_x() as usize, side as usize / 8);
    let (top, left) = (thread::blockIdx_y() as usize * TILE, thread::blockIdx_x() as usize * TILE);
    let (lane, down, across) = (tid % 32, tid / 128 * 64, tid / 32 % 4 * 32);
    let tiles = unsafe { SharedArray::as_raw_mut_ptr(&raw mut TILES) };
    let shared = |step: usize, which: usize, row: usize, vector: usize| unsafe {
        tiles.add(((step % 2 * 2 + which) * TILE + row) * PITCH + vector).cast::<u32>()
    };
    let fetch = |step: usize| unsafe {
        for half in 0..2 {
            let (row, vector) = (half * 64 + tid / 4, tid % 4);
            let from_a = &a[(top + row) * stride + step * 4 + vector];
            let from_b = &b[(left + row) * stride + step * 4 + vector];
            cp_async_cg_16(shared(step, 0, row, vector), from_a.0.as_ptr().cast());
            cp_async_cg_16(shared(step, 1, row, vector), from_b.0.as_ptr().cast());
        }
        cp_async_commit_group();
    };

    let mut sums = [[[0.0; 4]; 4]; 4];
    fetch(0);
    for step in 0..stride / 4 {
        unsafe { cp_async_wait_group(0) };
        thread::sync_threads();
        if step + 1 < stride / 4 {
            fetch(step + 1);
        }
        for k in 0..2 {
            let from_b: [_; 2] = core::array::from_fn(|j| unsafe {
                ldmatrix_x4(shared(step, 1, across + j * 16 + lane / 16 * 8 + lane % 8, k * 2 + lane / 8 % 2))
            });
            for i in 0..4 {
                let from_a = unsafe { ldmatrix_x4(shared(step, 0, down + i * 16 + lane % 16, k * 2 + lane / 16)) };
                for j in 0..4 {
                    let pair = [from_b[j / 2][j % 2 * 2], from_b[j / 2][j % 2 * 2 + 1]];
                    sums[i][j] = unsafe { mma_m16n8k16_f32_bf16(sums[i][j], from_a, pair) };
                }
            }
        }
    }
    for i in 0..4 {
        for j in 0..4 {
            for half in 0..2 {
                let row = top + down + i * 16 + half * 8 + lane / 4;
                let at = row * (side as usize / 2) + (left + across) / 2 + j * 4 + lane % 4;
                unsafe { *c.get_unchecked_mut(at) = F32x2([sums[i][j][half * 2], sums[i][j][half * 2 + 1]]) };
            }
        }
    }
}
