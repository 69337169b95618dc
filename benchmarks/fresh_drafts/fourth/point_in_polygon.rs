//! The first polygon that holds each point, or -1. A polygon's last corner repeats its first.
use cuda_device::prelude::*;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Point {
    x: f32,
    y: f32,
}

/// A ray from inside crosses the outline an odd number of times.
fn holds(outline: &[Point], p: Point) -> bool {
    let crossings = outline
        .windows(2)
        .filter(|edge| {
            let (a, b) = (edge[0], edge[1]);
            (a.y > p.y) != (b.y > p.y) && p.x < a.x + (b.x - a.x) * (p.y - a.y) / (b.y - a.y)
        })
        .count();
    crossings % 2 == 1
}

#[kernel]
pub fn point_in_polygon(points: &[Point], corners: &[Point], starts: &[u32], owners: &mut [i32]) {
    let i = grid::x();
    let Some(&point) = points.get(i) else { return };
    let owner = starts.windows(2).position(|ends| holds(&corners[ends[0] as usize..ends[1] as usize], point));
    owners[i] = match owner {
        Some(polygon) => polygon as i32,
        None => -1,
    };
}
