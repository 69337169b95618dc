//! Scales an RGB image by bilinear interpolation.
use cuda_device::prelude::*;

type Rgb = [f32; 3];

fn mix(a: Rgb, b: Rgb, t: f32) -> Rgb {
    core::array::from_fn(|channel| a[channel] + t * (b[channel] - a[channel]))
}

/// The source pixels on either side of a target pixel, and the weight of the second.
fn between(target: usize, scale: f32, size: usize) -> (usize, usize, f32) {
    let position = target as f32 * scale;
    let low = position as usize;
    (low, (low + 1).min(size - 1), position - low as f32)
}

#[kernel]
pub fn resize(
    source: &[Rgb],
    target: &mut [Rgb],
    source_width: usize,
    source_height: usize,
    width: usize,
    height: usize,
) {
    let (x, y) = (grid::x(), grid::y());
    if x >= width || y >= height {
        return;
    }
    let (left, right, tx) = between(x, source_width as f32 / width as f32, source_width);
    let (top, bottom, ty) = between(y, source_height as f32 / height as f32, source_height);
    let upper = mix(source[top * source_width + left], source[top * source_width + right], tx);
    let lower = mix(source[bottom * source_width + left], source[bottom * source_width + right], tx);
    target[y * width + x] = mix(upper, lower, ty);
}
