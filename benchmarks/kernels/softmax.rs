#![forbid(unsafe_code)]
use cuda_device::prelude::*;

/// One block for each row.
#[kernel]
pub fn softmax(input: Tensor<f32, 2>, output: TensorMut<f32, 2>) {
    let (row, result) = (input.row(block::x()), output.row(block::x()));
    let own = block::share_of(0..row.len());

    let peak = block::reduce(own.clone().map(|i| row[[i]]).fold(f32::NEG_INFINITY, f32::max), f32::max);
    let sum: f32 = own.clone().map(|i| (row[[i]] - peak).exp()).sum();
    let scale = 1.0 / block::reduce(sum, |a, b| a + b);
    for i in own {
        result.set([i], (row[[i]] - peak).exp() * scale);
    }
}
