//! Gives each pixel the darkest value under a shape, which is a list of offsets.
use cuda_device::prelude::*;

struct Image<'a> {
    pixels: &'a [u8],
    width: usize,
    height: usize,
}

impl Image<'_> {
    fn get(&self, x: i32, y: i32) -> Option<u8> {
        if x < 0 || y < 0 || x as usize >= self.width || y as usize >= self.height {
            return None;
        }
        Some(self.pixels[y as usize * self.width + x as usize])
    }
}

#[kernel]
pub fn erode(pixels: &[u8], shape: &[[i32; 2]], out: &mut [u8], width: usize, height: usize) {
    let (x, y) = (grid::x(), grid::y());
    if x >= width || y >= height {
        return;
    }
    let image = Image { pixels, width, height };
    let darkest = shape.iter().filter_map(|&[dx, dy]| image.get(x as i32 + dx, y as i32 + dy)).min();
    out[y * width + x] = darkest.unwrap_or(u8::MAX);
}
