//! The GPU's part: the sum of each window in G1.
#![allow(dead_code)]
mod curve;
mod field;
mod pippenger;

use cuda_device::{DisjointSlice, kernel, thread};
use pippenger::Scalar;

type G1 = curve::Point<field::Fp>;
const IN_G1: u8 = 1;

#[kernel]
pub fn partial_sums(points: &[G1], scalars: &[Scalar], flags: &[u8], partials: DisjointSlice<G1>) {
    pippenger::partial_sum(thread::index_1d(), points, scalars, flags, IN_G1, partials);
}

#[kernel]
pub fn window_sums(partials: &[G1], mut sums: DisjointSlice<G1>) {
    let index = thread::index_1d();
    let window = index.get();
    if let Some(sum) = sums.get_mut(index) {
        *sum = pippenger::window_sum(partials, window);
    }
}
