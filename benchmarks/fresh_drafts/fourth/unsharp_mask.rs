//! Sharpens an image by pushing it away from its blur, which is made in two passes over a shared tile.
use cuda_device::prelude::*;

const TILE: usize = 16;
const RADIUS: usize = 3;
const PADDED: usize = TILE + 2 * RADIUS;

#[kernel]
pub fn unsharp_mask(
    image: &[f32],
    weights: &[f32],
    out: &mut [f32],
    width: usize,
    height: usize,
    amount: f32,
) {
    let tile = shared!(f32; PADDED, PADDED);
    let across = shared!(f32; PADDED, TILE);
    let (tx, ty) = (thread::x(), thread::y());
    let left = (block::x() * TILE) as isize - RADIUS as isize;
    let top = (block::y() * TILE) as isize - RADIUS as isize;

    for i in (ty * TILE + tx..PADDED * PADDED).step_by(TILE * TILE) {
        let (row, col) = (i / PADDED, i % PADDED);
        let x = (left + col as isize).clamp(0, width as isize - 1) as usize;
        let y = (top + row as isize).clamp(0, height as isize - 1) as usize;
        tile.set([row, col], image[y * width + x]);
    }
    block::sync();

    for row in (ty..PADDED).step_by(TILE) {
        let mut sum = 0.0;
        for k in 0..=2 * RADIUS {
            sum += weights[k] * tile.get([row, tx + k]);
        }
        across.set([row, tx], sum);
    }
    block::sync();

    let (x, y) = (grid::x(), grid::y());
    if x < width && y < height {
        let blurred: f32 = (0..=2 * RADIUS).map(|k| weights[k] * across.get([ty + k, tx])).sum();
        let centre = tile.get([ty + RADIUS, tx + RADIUS]);
        out[y * width + x] = centre + amount * (centre - blurred);
    }
}
