//! Kernels that take strided views.
use cuda_device::prelude::*;

#[kernel]
pub fn add_one(x: Tensor<f32, 2>, y: TensorMut<f32, 2>) {
    let [rows, columns] = x.shape();
    for row in 0..rows {
        for column in 0..columns {
            y.set([row, column], x[[row, column]] + 1.0);
        }
    }
}

#[kernel]
pub fn double(x: Tensor<f32, 0>, y: TensorMut<f32, 0>) {
    y.set([], 2.0 * x[[]]);
}

#[kernel]
pub fn sum_pairs(pairs: Tensor<[f32; 2], 1>, sums: &mut [f32]) {
    for (i, sum) in sums.iter_mut().enumerate() {
        *sum = pairs[[i]][0] + pairs[[i]][1];
    }
}

pub struct Outputs {
    ones: TensorMut<f32, 1>,
    twos: TensorMut<f32, 1>,
}

#[kernel]
pub fn fill_both(outputs: Outputs) {
    for i in 0..outputs.ones.shape()[0] {
        outputs.ones.set([i], 1.0);
        outputs.twos.set([i], 2.0);
    }
}
