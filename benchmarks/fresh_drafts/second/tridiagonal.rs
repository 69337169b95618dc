//! The Thomas algorithm on many interleaved systems, one in each thread.
use cuda_device::prelude::*;

#[kernel]
pub fn tridiagonal(
    below: &[f32],
    diagonal: &[f32],
    above: &mut [f32],
    x: &mut [f32],
    size: usize,
    systems: usize,
) {
    let s = grid::x();
    if s >= systems {
        return;
    }
    let at = |row: usize| row * systems + s;
    above[s] /= diagonal[s];
    x[s] /= diagonal[s];
    for row in 1..size {
        let (here, before) = (at(row), at(row - 1));
        let pivot = diagonal[here] - below[here] * above[before];
        above[here] /= pivot;
        x[here] = (x[here] - below[here] * x[before]) / pivot;
    }
    for row in (0..size - 1).rev() {
        x[at(row)] -= above[at(row)] * x[at(row + 1)];
    }
}
