//! The eight highest scores in each column, kept in order by insertion.
use cuda_device::prelude::*;

const K: usize = 8;

#[kernel]
pub fn top_k(scores: &[f32], out: &mut [f32], columns: usize) {
    let column = grid::x();
    if column >= columns {
        return;
    }
    let mut best = [f32::NEG_INFINITY; K];
    for row in scores.chunks(columns) {
        let score = row[column];
        if score > best[K - 1] {
            let mut place = K - 1;
            while place > 0 && best[place - 1] < score {
                best[place] = best[place - 1];
                place -= 1;
            }
            best[place] = score;
        }
    }
    for (rank, score) in best.into_iter().enumerate() {
        out[rank * columns + column] = score;
    }
}
