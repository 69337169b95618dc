//! Kernels to tune, and to make operators of.
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

/// Adds `step` to each element. The other arguments change only how long that takes, or whether it works.
#[kernel]
pub fn bump<const LIMIT: usize>(values: TensorMut<u32, 1>, detours: u32, n: usize, step: u32) {
    const { assert!(LIMIT > 0) };
    for i in grid::share_of(0..n) {
        let mut noise = i as u32 | 1;
        for _ in 0..detours {
            noise = noise.wrapping_mul(noise ^ 2) | 1;
        }
        values.update([i], |value| value + step);
        core::hint::black_box(noise);
    }
    assert!(block::size() <= LIMIT, "the block is too large");
}

#[kernel]
pub fn count_threads(counts: TensorMut<u32, 1>, scale: u32) {
    counts.atomic_add([0], scale);
}

#[kernel]
pub fn race(cell: TensorMut<u32, 1>) {
    cell.set([0], thread::x() as u32);
}

#[kernel]
pub fn rms_norm<T: Float>(
    x: Tensor<T, 2>,
    weight: Tensor<T, 1>,
    y: TensorMut<T, 2>,
    rstd: TensorMut<f32, 1>,
    epsilon: f32,
) {
    let row = block::x();
    let [_, width] = x.shape();
    let squares: f32 = block::share_of(0..width).map(|i| x[[row, i]].to_f32().powi(2)).sum();
    let scale = (block::reduce(squares, |a, b| a + b) / width as f32 + epsilon).sqrt().recip();
    if thread::x() == 0 {
        rstd.set([row], scale);
    }
    for i in block::share_of(0..width) {
        y.set([row, i], T::from_f32(x[[row, i]].to_f32() * scale * weight[[i]].to_f32()));
    }
}

/// `d_weight` has any number of rows of partial sums, which start at zero.
#[kernel]
pub fn rms_norm_backward<T: Float>(
    x: Tensor<T, 2>,
    weight: Tensor<T, 1>,
    rstd: &[f32],
    d_y: Tensor<T, 2>,
    d_x: TensorMut<T, 2>,
    d_weight: TensorMut<f32, 2>,
) {
    let row = block::x();
    let [parts, width] = d_weight.shape();
    let normal = |i| x[[row, i]].to_f32() * rstd[row];
    let d_normal = |i| d_y[[row, i]].to_f32() * weight[[i]].to_f32();
    let own: f32 = block::share_of(0..width).map(|i| normal(i) * d_normal(i)).sum();
    let mean = block::reduce(own, |a, b| a + b) / width as f32;
    for i in block::share_of(0..width) {
        d_x.set([row, i], T::from_f32((d_normal(i) - normal(i) * mean) * rstd[row]));
        d_weight.atomic_add([row % parts, i], d_y[[row, i]].to_f32() * normal(i));
    }
}

#[kernel]
pub fn accumulate(x: &[f32], total: TensorMut<f32, 1>) {
    for i in grid::share_of(0..x.len()) {
        total.atomic_add([0], x[i]);
    }
}
