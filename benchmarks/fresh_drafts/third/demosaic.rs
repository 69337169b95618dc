//! Makes colour pixels from a camera's RGGB mosaic, by averaging neighbours. The border is left alone.
use cuda_device::prelude::*;

#[kernel]
pub fn demosaic(raw: &[u8], out: &mut [[u8; 3]], width: usize, height: usize) {
    let (x, y) = (grid::x(), grid::y());
    if x == 0 || y == 0 || x >= width - 1 || y >= height - 1 {
        return;
    }
    let at = |x: usize, y: usize| raw[y * width + x] as u32;
    let centre = at(x, y);
    let across = at(x - 1, y) + at(x + 1, y);
    let upright = at(x, y - 1) + at(x, y + 1);
    let corners = at(x - 1, y - 1) + at(x + 1, y - 1) + at(x - 1, y + 1) + at(x + 1, y + 1);
    let (red, green, blue) = match (y % 2, x % 2) {
        (0, 0) => (centre, (across + upright) / 4, corners / 4),
        (0, 1) => (across / 2, centre, upright / 2),
        (1, 0) => (upright / 2, centre, across / 2),
        _ => (corners / 4, (across + upright) / 4, centre),
    };
    out[y * width + x] = [red as u8, green as u8, blue as u8];
}
