#![forbid(unsafe_code)]
use cuda_device::prelude::*;

const TILE: usize = 32;
const ROWS: usize = 8;

/// Of a matrix whose sides are multiples of the tile, by blocks of `TILE` by `ROWS` threads.
#[kernel]
pub fn transpose(input: Tensor<f32, 2>, output: TensorMut<f32, 2>) {
    let turned = shared!(f32; TILE, TILE + 1);
    let (x, y) = (thread::x(), thread::y());
    let (left, top) = (block::x() * TILE, block::y() * TILE);
    for step in 0..TILE / ROWS {
        let row = y + step * ROWS;
        turned.set([row, x], input[[top + row, left + x]]);
    }
    block::sync();
    for step in 0..TILE / ROWS {
        let row = y + step * ROWS;
        output.set([left + row, top + x], turned.get([x, row]));
    }
}
