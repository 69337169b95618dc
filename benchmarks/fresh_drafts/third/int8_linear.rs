//! A fully connected layer on 8-bit integers, which sums in 32 bits and scales each result back to 8.
use cuda_device::prelude::*;

#[kernel]
pub fn int8_linear(
    x: &[i8],
    weights: &[i8],
    bias: &[i32],
    scales: &[f32],
    out: &mut [i8],
    batch: usize,
    inputs: usize,
    outputs: usize,
    zero_point: i32,
) {
    let (unit, sample) = (grid::x(), grid::y());
    if unit >= outputs || sample >= batch {
        return;
    }
    let mut sum = bias[unit];
    for k in 0..inputs {
        sum += (x[sample * inputs + k] as i32 - zero_point) * weights[k * outputs + unit] as i32;
    }
    let scaled = (sum as f32 * scales[unit]).round() as i32;
    out[sample * outputs + unit] = scaled.clamp(-128, 127) as i8;
}
