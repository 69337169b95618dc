//! Square matrices whose side is a multiple of the tile. Each of 256 threads keeps 8 x 8 sums in registers.
use cuda_device::vector::F32x4;
use cuda_device::{DisjointSlice, SharedArray, kernel, launch_bounds, thread};

const TILE: usize = 128;
const DEPTH: usize = 8;

#[kernel]
#[launch_bounds(256, 2)]
pub fn matmul_f32(a: &[F32x4], b: &[F32x4], mut c: DisjointSlice<F32x4>, side: u32) {
    static mut A: SharedArray<F32x4, { DEPTH * TILE / 4 }> = SharedArray::UNINIT;
    static mut B: SharedArray<F32x4, { DEPTH * TILE / 4 }> = SharedArray::UNINIT;

    let (tid, stride) = (thread::threadIdx_x() as usize, side as usize / 4);
    let (top, left) = (thread::blockIdx_y() as usize * TILE, thread::blockIdx_x() as usize * TILE / 4);
    let (x, y) = (tid % 16, tid / 16);
    let mut sums = [[0.0; 8]; 8];
    for step in 0..side as usize / DEPTH {
        let from_a = a[(top + tid / 2) * stride + step * 2 + tid % 2];
        let from_b = b[(step * DEPTH + tid / 32) * stride + left + tid % 32];
        thread::sync_threads();
        for k in 0..4 {
            unsafe { A[(tid % 2 * 4 + k) * 32 + tid / 8].0[tid / 2 % 4] = from_a.0[k] };
        }
        unsafe { B[tid] = from_b };
        thread::sync_threads();
        #[unroll]
        for k in 0..DEPTH {
            let column = unsafe { [A[k * 32 + y].0, A[k * 32 + 16 + y].0] };
            let row = unsafe { [B[k * 32 + x].0, B[k * 32 + 16 + x].0] };
            for i in 0..8 {
                for j in 0..8 {
                    sums[i][j] += column[i / 4][i % 4] * row[j / 4][j % 4];
                }
            }
        }
    }
    for i in 0..8 {
        for half in 0..2 {
            let at = (top + i / 4 * 64 + y * 4 + i % 4) * stride + left + half * 16 + x;
            unsafe { *c.get_unchecked_mut(at) = F32x4(core::array::from_fn(|j| sums[i][half * 4 + j])) };
        }
    }
}
