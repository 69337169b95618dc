//! Matrices whose sides are multiples of the tile. Each of 256 threads keeps 8 x 8 sums in registers.
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

const TILE: usize = 128;
const DEPTH: usize = 8;

#[kernel]
#[launch_bounds(256, 2)]
pub fn matmul_f32(a: Tensor<f32, 2>, b: Tensor<f32, 2>, c: TensorMut<f32, 2>) {
    let (tile_a, tile_b) = (shared!(f32; DEPTH, TILE), shared!(f32; DEPTH, TILE));
    let tid = thread::x();
    let (top, left) = (block::y() * TILE, block::x() * TILE);
    let (x, y) = (tid % 16 * 4, tid / 16 * 4);
    let mut sums = [[0.0; 8]; 8];
    for step in 0..a.shape()[1] / DEPTH {
        let from_a = a.load::<4>([top + tid / 2, step * DEPTH + tid % 2 * 4]);
        let from_b = b.load::<4>([step * DEPTH + tid / 32, left + tid % 32 * 4]);
        block::sync();
        for k in 0..4 {
            tile_a.set([tid % 2 * 4 + k, tid / 2], from_a[k]);
        }
        tile_b.store([tid / 32, tid % 32 * 4], from_b);
        block::sync();
        #[unroll]
        for k in 0..DEPTH {
            let column = [tile_a.load::<4>([k, y]), tile_a.load([k, 64 + y])];
            let row = [tile_b.load::<4>([k, x]), tile_b.load([k, 64 + x])];
            for i in 0..8 {
                for j in 0..8 {
                    sums[i][j] += column[i / 4][i % 4] * row[j / 4][j % 4];
                }
            }
        }
    }
    for i in 0..8 {
        for half in 0..2 {
            let four: [f32; 4] = core::array::from_fn(|j| sums[i][half * 4 + j]);
            c.store([top + i / 4 * 64 + y + i % 4, left + half * 64 + x], four);
        }
    }
}
