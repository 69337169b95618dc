//! Solves many small positive definite systems, one in each thread. The system's index runs fastest in memory.
use cuda_device::prelude::*;

const N: usize = 6;

#[kernel]
pub fn cholesky(matrices: &[f32], right_sides: &[f32], solutions: &mut [f32], count: usize) {
    let system = grid::x();
    if system >= count {
        return;
    }
    let mut l = [[0.0f32; N]; N];
    for i in 0..N {
        for j in 0..=i {
            let mut sum = matrices[(i * N + j) * count + system];
            for k in 0..j {
                sum -= l[i][k] * l[j][k];
            }
            l[i][j] = if i == j { sum.sqrt() } else { sum / l[j][j] };
        }
    }
    let mut x = [0.0; N];
    for i in 0..N {
        let known: f32 = (0..i).map(|k| l[i][k] * x[k]).sum();
        x[i] = (right_sides[i * count + system] - known) / l[i][i];
    }
    for i in (0..N).rev() {
        let known: f32 = (i + 1..N).map(|k| l[k][i] * x[k]).sum();
        x[i] = (x[i] - known) / l[i][i];
        solutions[i * count + system] = x[i];
    }
}
