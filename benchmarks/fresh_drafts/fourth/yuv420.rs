//! Converts RGB to planar YUV. Each thread has a square of four pixels, which share their chroma.
use cuda_device::prelude::*;

#[kernel]
pub fn yuv420(rgb: &[u8], luma: &mut [u8], u: &mut [u8], v: &mut [u8], width: usize, height: usize) {
    let (x, y) = (grid::x(), grid::y());
    if x >= width / 2 || y >= height / 2 {
        return;
    }
    let (mut red, mut green, mut blue) = (0, 0, 0);
    for row in [2 * y, 2 * y + 1] {
        let first = row * width + 2 * x;
        for (i, pixel) in rgb[3 * first..3 * (first + 2)].chunks_exact(3).enumerate() {
            let (r, g, b) = (i32::from(pixel[0]), i32::from(pixel[1]), i32::from(pixel[2]));
            luma[first + i] = (((66 * r + 129 * g + 25 * b + 128) >> 8) + 16) as u8;
            red += r;
            green += g;
            blue += b;
        }
    }
    let at = y * (width / 2) + x;
    u[at] = (((-38 * red - 74 * green + 112 * blue + 512) >> 10) + 128) as u8;
    v[at] = (((112 * red - 94 * green - 18 * blue + 512) >> 10) + 128) as u8;
}
