//! Averages each RGB pixel with those to its left and right.
use cuda_device::prelude::*;

#[kernel]
pub fn motion_blur(image: &[u8], out: &mut [u8], width: usize, height: usize, reach: usize) {
    let x = grid::x();
    let y = grid::y();
    if y >= height || x >= width {
        return;
    }
    let first = x.saturating_sub(reach);
    let end = (x + reach + 1).min(width);
    let row = &image[y * width * 3..][..width * 3];
    let mut totals = [0u32; 3];
    for pixel in row[first * 3..end * 3].chunks_exact(3) {
        for (total, &value) in totals.iter_mut().zip(pixel) {
            *total += u32::from(value);
        }
    }
    for (channel, total) in totals.iter().enumerate() {
        out[(y * width + x) * 3 + channel] = (total / (end - first) as u32) as u8;
    }
}
