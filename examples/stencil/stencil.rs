//! A step of the heat equation in three dimensions, by the stencil of seven points.
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

/// One thread for each point inside. `old` has a further layer of points all around, which is the boundary.
#[kernel]
pub fn diffuse<T: Float>(old: Tensor<T, 3>, inside: TensorMut<T, 3>, rate: T) {
    // Threads that are neighbours along x take neighbours in memory, which lie along the last axis.
    let point = [grid::z(), grid::y(), grid::x()];
    if !inside.contains(point) {
        return;
    }
    let [i, j, k] = point.map(|index| index + 1);
    let around = (old[[i - 1, j, k]] + old[[i + 1, j, k]])
        + (old[[i, j - 1, k]] + old[[i, j + 1, k]])
        + (old[[i, j, k - 1]] + old[[i, j, k + 1]]);
    let centre = old[[i, j, k]];
    inside.set(point, centre + rate * (around - T::from_f32(6.0) * centre));
}
