#![forbid(unsafe_code)]
use cuda_device::thread::Runtime2DIndex;
use cuda_device::vector::F32x4;
use cuda_device::{DisjointSlice, kernel, thread};

/// Five points, with the edges repeated. Each thread has four neighbours in a row.
#[kernel]
pub fn stencil(input: &[F32x4], mut output: DisjointSlice<F32x4, Runtime2DIndex>, height: u32) {
    let Some(index) = thread::index_2d_runtime(&output) else { return };
    let (row, column) = (index.row(), index.col());
    let (width, height) = (output.row_width() as usize, height as usize);
    if let Some(output) = output.get_mut(index) {
        let at = row * width + column;
        let [a, b, c, d] = input[at].0;
        let above = input[if row > 0 { at - width } else { at }].0;
        let below = input[if row + 1 < height { at + width } else { at }].0;
        let left = if column > 0 { input[at - 1].0[3] } else { a };
        let right = if column + 1 < width { input[at + 1].0[0] } else { d };
        let line = [left, a, b, c, d, right];
        *output = F32x4(core::array::from_fn(|i| {
            0.5 * line[i + 1] + 0.125 * (above[i] + below[i] + line[i] + line[i + 2])
        }));
    }
}
