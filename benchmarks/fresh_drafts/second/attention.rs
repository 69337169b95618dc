//! One thread for each query, which attends to all keys with a running softmax.
use cuda_device::prelude::*;

const HEAD: usize = 16;

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

#[kernel]
pub fn attention(queries: &[f32], keys: &[f32], values: &[f32], out: &mut [f32]) {
    let start = grid::x() * HEAD;
    let Some(query) = queries.get(start..start + HEAD) else { return };
    let mut highest = f32::NEG_INFINITY;
    let mut total = 0.0;
    let mut mixed = [0.0f32; HEAD];
    for j in 0..keys.len() / HEAD {
        let score = dot(query, &keys[j * HEAD..(j + 1) * HEAD]) / (HEAD as f32).sqrt();
        let new_highest = highest.max(score);
        let fade = (highest - new_highest).exp();
        let weight = (score - new_highest).exp();
        for d in 0..HEAD {
            mixed[d] = mixed[d] * fade + weight * values[j * HEAD + d];
        }
        total = total * fade + weight;
        highest = new_highest;
    }
    out[start..start + HEAD].copy_from_slice(&mixed.map(|value| value / total));
}
