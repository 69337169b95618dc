//! One leapfrog step of the wave equation in a plane, with differences of the eighth order.
use cuda_device::prelude::*;

const WEIGHTS: [f32; 5] = [-205.0 / 72.0, 8.0 / 5.0, -1.0 / 5.0, 8.0 / 315.0, -1.0 / 560.0];
const HALO: usize = WEIGHTS.len() - 1;

#[kernel]
pub fn seismic(current: &[f32], speed: &[f32], other: &mut [f32], nx: usize, ny: usize) {
    let (x, y) = (grid::x(), grid::y());
    if !(HALO..nx - HALO).contains(&x) || !(HALO..ny - HALO).contains(&y) {
        return;
    }
    let i = y * nx + x;
    let mut laplacian = 2.0 * WEIGHTS[0] * current[i];
    for (r, weight) in WEIGHTS.iter().enumerate().skip(1) {
        laplacian += weight * (current[i - r] + current[i + r] + current[i - r * nx] + current[i + r * nx]);
    }
    other[i] = 2.0 * current[i] - other[i] + speed[i] * speed[i] * laplacian;
}
