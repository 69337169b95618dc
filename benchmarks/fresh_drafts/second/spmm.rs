//! A sparse matrix in CSR form times a dense one, with one thread for each result.
use cuda_device::prelude::*;

#[kernel]
pub fn spmm(starts: &[u32], columns: &[u32], values: &[f32], dense: &[f32], out: &mut [f32], width: usize) {
    let (feature, row) = (grid::x() % width, grid::x() / width);
    if row >= starts.len() - 1 {
        return;
    }
    let begin = starts[row] as usize;
    let end = starts[row + 1] as usize;
    let mut total = 0.0;
    for k in begin..end {
        total += values[k] * dense[columns[k] as usize * width + feature];
    }
    out[row * width + feature] = total;
}
