//! A Metropolis step of the Ising model on a torus, for the squares of one colour of a chessboard.
use cuda_device::prelude::*;

#[kernel]
pub fn ising(spins: &mut [i8], randoms: &[f32], side: usize, colour: usize, beta: f32) {
    let (pair, y) = (grid::x(), grid::y());
    if pair >= side / 2 || y >= side {
        return;
    }
    let x = 2 * pair + (y + colour) % 2;
    let neighbours =
        [((x + side - 1) % side, y), ((x + 1) % side, y), (x, (y + side - 1) % side), (x, (y + 1) % side)];
    let field: i32 = neighbours.iter().map(|&(nx, ny)| spins[ny * side + nx] as i32).sum();
    let spin = spins[y * side + x];
    let cost = 2 * spin as i32 * field;
    if cost <= 0 || randoms[y * (side / 2) + pair] < (-beta * cost as f32).exp() {
        spins[y * side + x] = -spin;
    }
}
