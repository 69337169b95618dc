//! One time step of a sheet of masses, each joined by springs to the eight around it.
use cuda_device::prelude::*;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Vec3 {
    x: f32,
    y: f32,
    z: f32,
}

impl Vec3 {
    fn plus(self, other: Vec3, times: f32) -> Vec3 {
        Vec3 { x: self.x + other.x * times, y: self.y + other.y * times, z: self.z + other.z * times }
    }

    fn length(self) -> f32 {
        (self.x * self.x + self.y * self.y + self.z * self.z).sqrt()
    }
}

fn step(from: usize, by: isize, side: usize) -> Option<usize> {
    from.checked_add_signed(by).filter(|&to| to < side)
}

#[kernel]
pub fn cloth(positions: &[Vec3], velocities: &mut [Vec3], side: usize, stiffness: f32, dt: f32) {
    let (col, row) = (grid::x(), grid::y());
    if col >= side || row >= side {
        return;
    }
    let here = row * side + col;
    let mut force = Vec3 { x: 0.0, y: 0.0, z: -9.8 };
    for down in -1..2 {
        for across in -1..2 {
            if down == 0 && across == 0 {
                continue;
            }
            if let (Some(r), Some(c)) = (step(row, down, side), step(col, across, side)) {
                let spring = positions[r * side + c].plus(positions[here], -1.0);
                let rest = ((down * down + across * across) as f32).sqrt();
                force = force.plus(spring, stiffness * (1.0 - rest / spring.length()));
            }
        }
    }
    velocities[here] = velocities[here].plus(force, dt);
}
