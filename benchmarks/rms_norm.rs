//! What `rms_norm_speed.py` times beside the kernels of `examples/rms_norm`.
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

/// RMSNorm as one first writes it. One block, of any size, for each row.
#[kernel]
pub fn plain<T: Float>(x: Tensor<T, 2>, weight: Tensor<T, 1>, y: TensorMut<T, 2>, epsilon: f32) {
    let row = block::x();
    let [_, width] = x.shape();
    let squares: f32 = block::share_of(0..width).map(|i| x[[row, i]].to_f32().powi(2)).sum();
    let mean = block::reduce(squares, |a, b| a + b) / width as f32;
    let scale = (mean + epsilon).sqrt().recip();
    for i in block::share_of(0..width) {
        y.set([row, i], T::from_f32(x[[row, i]].to_f32() * scale * weight[[i]].to_f32()));
    }
}

/// One block for every 8 columns.
#[kernel]
pub fn column_sums<T: Float>(parts: Tensor<f32, 2>, sums: TensorMut<T, 1>) {
    let add = |a: [f32; 8], b: [f32; 8]| core::array::from_fn(|i| a[i] + b[i]);
    let [rows, _] = parts.shape();
    let left = block::x() * 8;
    let own = block::share_of(0..rows).map(|row| parts.load_or([row, left], 0.0)).fold([0.0; 8], add);
    let total = block::reduce(own, add);
    if thread::x() == 0 {
        sums.store_clipped([left], T::from_f32s(total));
    }
}
