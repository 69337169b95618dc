//! The running sums of an array of any length, which is cut into a tile for each block.
//!
//! Blocks cannot wait for each other, so one launch finds each tile's total, and a later one scans each tile.
#![forbid(unsafe_code)]
use core::ops::Add;
use cuda_device::prelude::*;

/// The neighbours that one thread takes, with one wide load.
const RUN: usize = 4;

/// A number whose default is zero.
pub trait Number: Plain + Default + Add<Output = Self> {}
impl<T: Plain + Default + Add<Output = T>> Number for T {}

/// The running sums of this thread's run alone.
fn scan_run<T: Number>(x: Tensor<T, 1>) -> [T; RUN] {
    let mut sums = x.load_or([grid::x() * RUN], T::default());
    for i in 1..RUN {
        sums[i] = sums[i - 1] + sums[i];
    }
    sums
}

#[kernel]
pub fn total_tiles<T: Number>(x: Tensor<T, 1>, totals: TensorMut<T, 1>) {
    let total = block::reduce(scan_run(x)[RUN - 1], T::add);
    if thread::x() == 0 {
        totals.set([block::x()], total);
    }
}

/// `so_far` has the running sums of the tiles' totals. The first tile does not read it.
#[kernel]
pub fn scan_tiles<T: Number>(x: Tensor<T, 1>, so_far: Tensor<T, 1>, y: TensorMut<T, 1>) {
    let before_tile = if block::x() > 0 { so_far[[block::x() - 1]] } else { T::default() };
    let sums = scan_run(x);
    let before_run = block::exclusive_scan(sums[RUN - 1], before_tile, T::add);
    y.store_clipped([grid::x() * RUN], sums.map(|sum| before_run + sum));
}
