//! Makes many small sets of vectors orthonormal, in place and in double precision. Each thread has one set.
use cuda_device::prelude::*;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}

#[kernel]
pub fn gram_schmidt(sets: &mut [f64], vectors: usize, dim: usize) {
    let Some(set) = sets.chunks_mut(vectors * dim).nth(grid::x()) else { return };
    for v in 0..vectors {
        let (done, rest) = set.split_at_mut(v * dim);
        let current = &mut rest[..dim];
        for earlier in done.chunks(dim) {
            let overlap = dot(current, earlier);
            for (x, e) in current.iter_mut().zip(earlier) {
                *x -= overlap * e;
            }
        }
        let length = dot(current, current).sqrt();
        current.iter_mut().for_each(|x| *x /= length);
    }
}
