//! One generation of the Game of Life, on a torus.
use cuda_device::prelude::*;

const AROUND: [(isize, isize); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

#[kernel]
pub fn life(cells: &[u8], next: &mut [u8], width: usize, height: usize) {
    let (x, y) = (grid::x(), grid::y());
    if x >= width || y >= height {
        return;
    }
    let mut alive = 0;
    for (dx, dy) in AROUND {
        let nx = (x as isize + dx).rem_euclid(width as isize) as usize;
        let ny = (y as isize + dy).rem_euclid(height as isize) as usize;
        alive += cells[ny * width + nx];
    }
    next[y * width + x] = match (cells[y * width + x], alive) {
        (1, 2) | (_, 3) => 1,
        _ => 0,
    };
}
