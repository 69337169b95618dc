//! The product of an m by k and a k by n matrix, with one thread for each result.
use cuda_device::prelude::*;

#[kernel]
pub fn matmul(a: &[f32], b: &[f32], c: &mut [f32], m: usize, n: usize, k: usize) {
    let row = grid::y();
    let col = grid::x();
    if row < m && col < n {
        let mut sum = 0.0;
        for i in 0..k {
            sum += a[row * k + i] * b[i * n + col];
        }
        c[row * n + col] = sum;
    }
}
