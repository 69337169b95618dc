//! The product of two dense matrices, only where a sparse one has an entry, and scaled by that entry.
use cuda_device::prelude::*;

#[repr(C)]
pub struct Entry {
    row: u32,
    col: u32,
    value: f32,
}

fn row_of(matrix: &[f32], row: usize, width: usize) -> &[f32] {
    &matrix[row * width..(row + 1) * width]
}

#[kernel]
pub fn sddmm(entries: &[Entry], left: &[f32], right: &[f32], out: &mut [f32], rank: usize) {
    let i = grid::x();
    let Some(entry) = entries.get(i) else { return };
    let a = row_of(left, entry.row as usize, rank);
    let b = row_of(right, entry.col as usize, rank);
    out[i] = entry.value * a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
}
