//! A thread's place in its block and grid, and the block's barrier.

pub use crate::index::*;
pub use crate::launch::{LaunchContext, LaunchContextRef};

#[doc(hidden)]
pub use crate::launch as __internal;

special_registers! {
    threadIdx_x = "tid.x";
    threadIdx_y = "tid.y";
    threadIdx_z = "tid.z";
    blockDim_x = "ntid.x";
    blockDim_y = "ntid.y";
    blockDim_z = "ntid.z";
    blockIdx_x = "ctaid.x";
    blockIdx_y = "ctaid.y";
    blockIdx_z = "ctaid.z";
    gridDim_x = "nctaid.x";
    gridDim_y = "nctaid.y";
    gridDim_z = "nctaid.z";
    smid = "smid";
    nsmid = "nsmid";
}

functions! {
    /// The thread's index in its block, along x.
    fn x() -> usize = threadIdx_x() as usize;
    /// The thread's index in its block, along y.
    fn y() -> usize = threadIdx_y() as usize;
    /// The thread's index in its block, along z.
    fn z() -> usize = threadIdx_z() as usize;
    /// The thread's number in its block, with x running fastest.
    fn rank() -> usize = rank_in_block() as usize;
}

/// A number that differs between launches.
#[inline(always)]
pub fn gridid() -> u64 {
    crate::__intrinsics::special_register::<_, "gridid">()
}

/// Waits for every thread of the block, and makes their writes visible.
#[inline(always)]
pub fn sync_threads() {
    crate::__intrinsics::sync_threads()
}

/// This thread's number in its block, with x running fastest.
#[inline(always)]
pub(crate) fn rank_in_block() -> u32 {
    (threadIdx_z() * blockDim_y() + threadIdx_y()) * blockDim_x() + threadIdx_x()
}

#[inline(always)]
pub(crate) fn block_size() -> u32 {
    blockDim_x() * blockDim_y() * blockDim_z()
}
