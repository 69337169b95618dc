//! The mean of the embeddings of each bag's tokens. A negative token ends a bag early.
use cuda_device::prelude::*;

#[kernel]
pub fn embedding_bag(
    tokens: &[i32],
    table: &[f32],
    out: &mut [f32],
    bags: usize,
    longest: usize,
    dim: usize,
) {
    let (feature, bag) = (grid::x(), grid::y());
    if feature >= dim || bag >= bags {
        return;
    }
    let (sum, count) = tokens[bag * longest..][..longest]
        .iter()
        .take_while(|&&token| token >= 0)
        .map(|&token| table[token as usize * dim + feature])
        .fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    out[bag * dim + feature] = if count == 0 { 0.0 } else { sum / count as f32 };
}
