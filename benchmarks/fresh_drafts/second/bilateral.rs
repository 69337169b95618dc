//! Smooths an image and keeps its edges: a neighbour counts less the farther and the more different it is.
use cuda_device::prelude::*;

#[kernel]
pub fn bilateral(
    image: &[f32],
    out: &mut [f32],
    width: usize,
    height: usize,
    radius: i32,
    space_falloff: f32,
    value_falloff: f32,
) {
    let (x, y) = (grid::x(), grid::y());
    if x >= width || y >= height {
        return;
    }
    let centre = image[y * width + x];
    let mut sum = 0.0;
    let mut weights = 0.0;
    for dy in -radius..=radius {
        for dx in -radius..=radius {
            let (nx, ny) = (x as i32 + dx, y as i32 + dy);
            if nx >= 0 && ny >= 0 && (nx as usize) < width && (ny as usize) < height {
                let value = image[ny as usize * width + nx as usize];
                let apart = (dx * dx + dy * dy) as f32;
                let weight = (-apart * space_falloff - (value - centre).powi(2) * value_falloff).exp();
                sum += weight * value;
                weights += weight;
            }
        }
    }
    out[y * width + x] = sum / weights;
}
