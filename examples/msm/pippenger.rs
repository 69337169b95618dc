//! Pippenger's bucket method. Scalars are cut into windows, and the terms into shares; a thread takes one of each.
use cuda_device::{DisjointSlice, ThreadIndex};

use crate::curve::Point;
use crate::field::Field;

pub type Scalar = [u64; 4];
pub const WINDOW_BITS: usize = 4;
pub const WINDOWS: usize = 256 / WINDOW_BITS;

fn digit(scalar: &Scalar, window: usize) -> usize {
    let bit = window * WINDOW_BITS;
    (scalar[bit / 64] >> (bit % 64)) as usize % (1 << WINDOW_BITS)
}

/// Sums digit times point over this thread's share of the terms whose flags have `group`.
pub fn partial_sum<F: Field>(
    index: ThreadIndex,
    points: &[Point<F>],
    scalars: &[Scalar],
    flags: &[u8],
    group: u8,
    mut partials: DisjointSlice<Point<F>>,
) {
    let shares = partials.len() / WINDOWS;
    let (share, window) = (index.get() / WINDOWS, index.get() % WINDOWS);
    let Some(partial) = partials.get_mut(index) else { return };

    let mut buckets = [Point::IDENTITY; 1 << WINDOW_BITS];
    for term in (share..scalars.len()).step_by(shares) {
        let digit = digit(&scalars[term], window);
        if flags[term] & group != 0 && digit != 0 {
            buckets[digit] = buckets[digit].plus(&points[term]);
        }
    }
    // The running sum holds bucket d for d rounds.
    let (mut running, mut total) = (Point::IDENTITY, Point::IDENTITY);
    for bucket in buckets[1..].iter().rev() {
        running = running.plus(bucket);
        total = total.plus(&running);
    }
    *partial = total;
}

pub fn window_sum<F: Field>(partials: &[Point<F>], window: usize) -> Point<F> {
    partials[window..].iter().step_by(WINDOWS).fold(Point::IDENTITY, |sum, partial| sum.plus(partial))
}
