//! Stereo matching: the shift at which a patch of the right image is most like the left's.
use cuda_device::prelude::*;

const HALF: usize = 2;

struct Image<'a> {
    pixels: &'a [u8],
    width: usize,
}

impl Image<'_> {
    fn at(&self, x: usize, y: usize) -> i32 {
        self.pixels[y * self.width + x] as i32
    }
}

#[kernel]
pub fn disparity(left: &[u8], right: &[u8], out: &mut [u8], width: usize, height: usize, shifts: usize) {
    let (x, y) = (grid::x(), grid::y());
    if x < HALF + shifts || y < HALF || x + HALF >= width || y + HALF >= height {
        return;
    }
    let left = Image { pixels: left, width };
    let right = Image { pixels: right, width };
    let mut best_shift = 0;
    let mut best_cost = i32::MAX;
    for shift in 0..shifts {
        let mut cost = 0;
        for j in 0..2 * HALF + 1 {
            for i in 0..2 * HALF + 1 {
                let (px, py) = (x + i - HALF, y + j - HALF);
                cost += (left.at(px, py) - right.at(px - shift, py)).abs();
            }
        }
        if cost < best_cost {
            best_cost = cost;
            best_shift = shift;
        }
    }
    out[y * width + x] = best_shift as u8;
}
