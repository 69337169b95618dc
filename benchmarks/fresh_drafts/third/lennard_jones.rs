//! The Lennard-Jones force on each atom in a periodic box, from its list of neighbours.
use cuda_device::prelude::*;

#[kernel]
pub fn lennard_jones(
    positions: &[[f32; 3]],
    neighbours: &[u32],
    forces: &mut [[f32; 3]],
    per_atom: usize,
    box_size: f32,
    cutoff: f32,
) {
    let atom = grid::x();
    if atom >= positions.len() {
        return;
    }
    let here = positions[atom];
    let mut force = [0.0; 3];
    for &other in &neighbours[atom * per_atom..(atom + 1) * per_atom] {
        let there = positions[other as usize];
        let apart: [f32; 3] = core::array::from_fn(|axis| {
            let direct = here[axis] - there[axis];
            direct - box_size * (direct / box_size).round()
        });
        let squared: f32 = apart.iter().map(|d| d * d).sum();
        if squared < cutoff * cutoff {
            let inverse = 1.0 / squared;
            let sixth = inverse.powi(3);
            let strength = 24.0 * inverse * sixth * (2.0 * sixth - 1.0);
            for (total, d) in force.iter_mut().zip(apart) {
                *total += strength * d;
            }
        }
    }
    forces[atom] = force;
}
