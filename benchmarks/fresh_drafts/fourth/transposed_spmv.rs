//! The transpose of a sparse matrix in CSR form times a vector: each row adds its share to the result.
use cuda_device::atomic::{AtomicOrdering::Relaxed, DeviceAtomicF32};
use cuda_device::prelude::*;

#[kernel]
pub fn transposed_spmv(starts: &[u32], columns: &[u32], values: &[f32], x: &[f32], y: &[DeviceAtomicF32]) {
    for row in (grid::x()..x.len()).step_by(grid::size()) {
        let (start, end) = (starts[row] as usize, starts[row + 1] as usize);
        for (&column, value) in columns[start..end].iter().zip(&values[start..end]) {
            y[column as usize].fetch_add(value * x[row], Relaxed);
        }
    }
}
