//! Max pooling of square planes, with any window, stride and padding.
use cuda_device::prelude::*;

#[kernel]
pub fn max_pool(
    input: &[f32],
    mut output: DisjointSlice<f32>,
    side: usize,
    window: usize,
    stride: usize,
    padding: usize,
) {
    let Some((out, index)) = output.get_mut_indexed() else { return };
    let i = index.get();
    let out_side = (side + 2 * padding - window) / stride + 1;
    let ox = i % out_side;
    let oy = i / out_side % out_side;
    let plane = i / (out_side * out_side);

    let mut best = f32::NEG_INFINITY;
    for ky in 0..window {
        for kx in 0..window {
            let y = (oy * stride + ky) as isize - padding as isize;
            let x = (ox * stride + kx) as isize - padding as isize;
            if y < 0 || x < 0 || y >= side as isize || x >= side as isize {
                continue;
            }
            best = best.max(input[(plane * side + y as usize) * side + x as usize]);
        }
    }
    *out = best;
}
