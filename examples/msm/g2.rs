//! The CPU's part: the whole sum in G2.
mod curve;
mod field;
mod pippenger;

use cuda_device::{DisjointSlice, kernel, thread};
use pippenger::{Scalar, WINDOW_BITS, WINDOWS};

type G2 = curve::Point<field::Fp2>;
const IN_G2: u8 = 2;

#[kernel]
pub fn partial_sums(points: &[G2], scalars: &[Scalar], flags: &[u8], partials: DisjointSlice<G2>) {
    pippenger::partial_sum(thread::index_1d(), points, scalars, flags, IN_G2, partials);
}

/// For one thread.
#[kernel]
pub fn total(partials: &[G2], sum: &mut G2) {
    *sum = (0..WINDOWS).rev().fold(G2::IDENTITY, |higher, window| {
        let shifted = (0..WINDOW_BITS).fold(higher, |point, _| point.plus(&point));
        shifted.plus(&pippenger::window_sum(partials, window))
    });
}
