//! Rotary position embedding, in place: each pair of features turns by an angle that grows with the position.
use cuda_device::prelude::*;

#[kernel]
pub fn rotary(x: &mut [f32], positions: &[u32], heads: usize, head_size: usize, base: f32) {
    let (pair, token) = (grid::x(), grid::y());
    let half = head_size / 2;
    if pair >= half || token >= positions.len() {
        return;
    }
    let frequency = base.powf(-(pair as f32) / half as f32);
    let (sin, cos) = (positions[token] as f32 * frequency).sin_cos();
    let width = heads * head_size;
    for head in x[token * width..(token + 1) * width].chunks_exact_mut(head_size) {
        let (a, b) = (head[pair], head[pair + half]);
        head[pair] = a * cos - b * sin;
        head[pair + half] = a * sin + b * cos;
    }
}
