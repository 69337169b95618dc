//! A convolution over time from many channels to many, with a bias and a ReLU.
use cuda_device::prelude::*;

#[kernel]
pub fn conv1d_relu(
    input: &[f32],
    weights: &[f32],
    bias: &[f32],
    output: &mut [f32],
    channels: usize,
    length: usize,
    taps: usize,
) {
    let (t, filter) = (grid::x(), grid::y());
    let out_length = length - taps + 1;
    if t >= out_length || filter >= bias.len() {
        return;
    }
    let mut acc = bias[filter];
    for channel in 0..channels {
        let w = &weights[(filter * channels + channel) * taps..][..taps];
        for (k, weight) in w.iter().enumerate() {
            acc += weight * input[channel * length + t + k];
        }
    }
    output[filter * out_length + t] = acc.max(0.0);
}
