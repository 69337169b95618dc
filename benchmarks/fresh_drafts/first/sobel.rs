//! The strength of the edge at each pixel. The image is black beyond its border.
use cuda_device::prelude::*;

const ACROSS: [[f32; 3]; 3] = [[-1.0, 0.0, 1.0], [-2.0, 0.0, 2.0], [-1.0, 0.0, 1.0]];
const DOWN: [[f32; 3]; 3] = [[-1.0, -2.0, -1.0], [0.0, 0.0, 0.0], [1.0, 2.0, 1.0]];

#[kernel]
pub fn sobel(image: &[f32], edges: &mut [f32], width: i32, height: i32) {
    let x = grid::x() as i32;
    let y = grid::y() as i32;
    if x >= width || y >= height {
        return;
    }
    let pixel = |x: i32, y: i32| {
        if (0..width).contains(&x) && (0..height).contains(&y) {
            image[(y * width + x) as usize]
        } else {
            0.0
        }
    };
    let (mut gx, mut gy) = (0.0, 0.0);
    for j in 0..3 {
        for i in 0..3 {
            let value = pixel(x + i as i32 - 1, y + j as i32 - 1);
            gx += ACROSS[j][i] * value;
            gy += DOWN[j][i] * value;
        }
    }
    edges[(y * width + x) as usize] = f32::sqrt(gx * gx + gy * gy);
}
