//! Follows many paths of the Lorenz system by the fourth-order Runge-Kutta method.
use core::ops::{Add, Mul};
use cuda_device::prelude::*;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Point {
    x: f64,
    y: f64,
    z: f64,
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Mul<f64> for Point {
    type Output = Point;
    fn mul(self, factor: f64) -> Point {
        Point { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

fn slope(p: Point) -> Point {
    Point { x: 10.0 * (p.y - p.x), y: p.x * (28.0 - p.z) - p.y, z: p.x * p.y - 8.0 / 3.0 * p.z }
}

#[kernel]
pub fn lorenz(mut points: DisjointSlice<Point>, dt: f32, steps: usize) {
    let Some(p) = points.get_mut(thread::index_1d()) else { return };
    let dt = f64::from(dt);
    for _ in 0..steps {
        let k1 = slope(*p);
        let k2 = slope(*p + k1 * (dt / 2.0));
        let k3 = slope(*p + k2 * (dt / 2.0));
        let k4 = slope(*p + k3 * dt);
        *p = *p + (k1 + k2 * 2.0 + k3 * 2.0 + k4) * (dt / 6.0);
    }
}
