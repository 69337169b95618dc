//! The median of each 3 by 3 window, with the edges repeated.
use cuda_device::prelude::*;

#[kernel]
pub fn median(image: &[u8], out: &mut [u8], width: usize, height: usize) {
    let (x, y) = (grid::x(), grid::y());
    if x >= width || y >= height {
        return;
    }
    let mut window = [0u8; 9];
    let mut filled = 0;
    for dy in -1..=1 {
        for dx in -1..=1 {
            let row = (y as isize + dy).clamp(0, height as isize - 1) as usize;
            let col = (x as isize + dx).clamp(0, width as isize - 1) as usize;
            window[filled] = image[row * width + col];
            filled += 1;
        }
    }
    for pass in 0..window.len() {
        for i in 0..window.len() - 1 - pass {
            if window[i] > window[i + 1] {
                window.swap(i, i + 1);
            }
        }
    }
    out[y * width + x] = window[4];
}
