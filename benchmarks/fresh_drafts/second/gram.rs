//! The dot product of every two rows of a matrix, by tiles in shared memory.
use cuda_device::prelude::*;

const TILE: usize = 16;

#[kernel]
pub fn gram(a: &[f32], out: &mut [f32], rows: usize, cols: usize) {
    let left = shared!(f32; TILE, TILE + 1);
    let right = shared!(f32; TILE, TILE + 1);
    let (tx, ty) = (thread::x(), thread::y());
    let (top, side) = (block::y() * TILE, block::x() * TILE);
    let element = |row: usize, col: usize| if row < rows && col < cols { a[row * cols + col] } else { 0.0 };

    let mut sum = 0.0;
    for tile in 0..cols.div_ceil(TILE) {
        left.set([ty, tx], element(top + ty, tile * TILE + tx));
        right.set([ty, tx], element(side + ty, tile * TILE + tx));
        block::sync();
        for k in 0..TILE {
            sum += left.get([ty, k]) * right.get([tx, k]);
        }
        block::sync();
    }
    if top + ty < rows && side + tx < rows {
        out[(top + ty) * rows + side + tx] = sum;
    }
}
