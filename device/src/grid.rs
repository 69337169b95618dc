//! A thread's place among all those of its launch, and their barrier.

use crate::{Share, block, thread};
use core::ops::Range;

functions! {
    /// The thread's index in the whole grid, along x.
    fn x() -> usize = block::x() * thread::blockDim_x() as usize + thread::x();
    /// The thread's index in the whole grid, along y.
    fn y() -> usize = block::y() * thread::blockDim_y() as usize + thread::y();
    /// The thread's index in the whole grid, along z.
    fn z() -> usize = block::z() * thread::blockDim_z() as usize + thread::z();
    /// The thread's number in the grid. The threads of one block are neighbours.
    fn rank() -> usize = block::rank() * block::size() + thread::rank();
    /// The number of threads in the grid.
    fn size() -> usize = block::count() * block::size();
    /// The blocks in the grid along x, y and z.
    fn blocks() -> [usize; 3] = [thread::gridDim_x() as usize, thread::gridDim_y() as usize, thread::gridDim_z() as usize];
    /// This thread's part of `range`. Each index goes to one thread of the grid, always the same for the same range.
    fn share_of(range: Range<usize>) -> Share = Share::new(range, rank(), size());
}

special_registers! {
    envreg1 = "envreg1";
    envreg2 = "envreg2";
}

/// Waits for every thread of the grid, and makes their writes visible. It makes the kernel's launches cooperative.
#[inline(always)]
pub fn sync() {
    crate::__intrinsics::sync_grid()
}
