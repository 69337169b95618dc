//! The Kronecker product of two matrices, with one thread for each result.
use cuda_device::prelude::*;

#[kernel]
pub fn kronecker(
    a: &[f32],
    b: &[f32],
    out: &mut [f32],
    a_rows: usize,
    a_cols: usize,
    b_rows: usize,
    b_cols: usize,
) {
    let (col, row) = (grid::x(), grid::y());
    let (rows, cols) = (a_rows * b_rows, a_cols * b_cols);
    if row < rows && col < cols {
        let from_a = a[(row / b_rows) * a_cols + col / b_cols];
        let from_b = b[(row % b_rows) * b_cols + col % b_cols];
        out[row * cols + col] = from_a * from_b;
    }
}
