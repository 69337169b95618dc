//! Carries tracers through a periodic field of velocities, and records where each is after every step.
use cuda_device::prelude::*;

fn velocity_at(field: &[[f32; 2]], side: i32, x: f32, y: f32) -> (f32, f32) {
    let (left, top) = (x.floor(), y.floor());
    let (fx, fy) = (x - left, y - top);
    let (mut u, mut v) = (0.0, 0.0);
    for dy in 0..=1 {
        for dx in 0..=1 {
            let col = (left as i32 + dx).rem_euclid(side);
            let row = (top as i32 + dy).rem_euclid(side);
            let wx = if dx == 0 { 1.0 - fx } else { fx };
            let wy = if dy == 0 { 1.0 - fy } else { fy };
            let sample = field[(row * side + col) as usize];
            u += wx * wy * sample[0];
            v += wx * wy * sample[1];
        }
    }
    (u, v)
}

#[kernel]
pub fn streamlines(
    field: &[[f32; 2]],
    seeds: &[[f32; 2]],
    paths: &mut [[f32; 2]],
    side: i32,
    steps: usize,
    dt: f32,
) {
    let (i, n) = (grid::x(), seeds.len());
    if i >= n {
        return;
    }
    let [mut x, mut y] = seeds[i];
    for step in 0..steps {
        let (u, v) = velocity_at(field, side, x, y);
        x += u * dt;
        y += v * dt;
        paths[step * n + i] = [x, y];
    }
}
