//! Layer normalisation, with one block for each row.
use cuda_device::prelude::*;

const THREADS: usize = 256;

fn block_sum(own: f32) -> f32 {
    let partial = shared!(f32; THREADS);
    let t = thread::x();
    partial.set([t], own);
    block::sync();
    let mut stride = THREADS / 2;
    while stride > 0 {
        if t < stride {
            partial.set([t], partial.get([t]) + partial.get([t + stride]));
        }
        block::sync();
        stride /= 2;
    }
    let total = partial.get([0]);
    block::sync();
    total
}

#[kernel]
pub fn layer_norm(x: &[f32], gain: &[f32], bias: &[f32], y: &mut [f32], width: usize) {
    let start = block::x() * width;
    let row = &x[start..start + width];
    let own = || row.iter().skip(thread::x()).step_by(THREADS);
    let mean = block_sum(own().sum()) / width as f32;
    let variance = block_sum(own().map(|v| (v - mean) * (v - mean)).sum()) / width as f32;
    let scale = 1.0 / (variance + 1e-5).sqrt();
    for i in (thread::x()..width).step_by(THREADS) {
        y[start + i] = (row[i] - mean) * scale * gain[i] + bias[i];
    }
}
