#![forbid(unsafe_code)]
use cuda_device::prelude::*;

/// One partial sum for each block.
#[kernel]
pub fn reduction(x: Tensor<f32, 1>, sums: TensorMut<f32, 1>) {
    let mut sum = 0.0;
    for i in grid::share_of(0..x.len() / 4) {
        let [a, b, c, d] = x.load([i * 4]);
        sum += (a + b) + (c + d);
    }
    let total = block::reduce(sum, |a, b| a + b);
    if thread::x() == 0 {
        sums.set([block::x()], total);
    }
}
