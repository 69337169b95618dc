//! What the launch attributes expand to, and the proof of a contract that they hand to a kernel.

use crate::thread::{blockDim_x, blockDim_y, blockDim_z, gridDim_y, gridDim_z};
use crate::thread::{threadIdx_x, threadIdx_y, threadIdx_z};
use core::hint::assert_unchecked;
use core::marker::PhantomData;

pub enum UnknownDomain {}
pub enum Domain1 {}
pub enum Domain2 {}
pub enum Domain3 {}
pub enum NativeCoordinates {}
pub enum U32Coordinates {}

pub trait LaunchDomain {}
impl LaunchDomain for UnknownDomain {}
impl LaunchDomain for Domain1 {}
impl LaunchDomain for Domain2 {}
impl LaunchDomain for Domain3 {}

/// Keeps a value inside one thread and one kernel.
pub(crate) type ThreadBound<'kernel> = PhantomData<*mut &'kernel ()>;

/// Proof that the launch obeys the kernel's contract. `#[kernel(launch_context = NAME)]` provides it.
#[xmir::device_only]
pub struct LaunchContext<'kernel, Domain = UnknownDomain, Coordinates = NativeCoordinates>(
    PhantomData<fn() -> (Domain, Coordinates)>,
    ThreadBound<'kernel>,
);

pub type LaunchContextRef<'kernel, Domain, Coordinates> =
    &'kernel LaunchContext<'kernel, Domain, Coordinates>;

/// # Safety
/// The launch must have this domain and these coordinates.
#[inline(always)]
pub unsafe fn make_kernel_scope<'kernel, Domain, Coordinates>() -> LaunchContext<'kernel, Domain, Coordinates>
{
    LaunchContext(PhantomData, PhantomData)
}

/// Whether the grid and the block are 1 on every axis past the first `DIMENSIONS`.
#[inline(always)]
pub(crate) fn has_at_most<const DIMENSIONS: u32>() -> bool {
    // No size is 0, so one comparison does for all.
    match DIMENSIONS {
        1 => (blockDim_y() | gridDim_y()) | (blockDim_z() | gridDim_z()) == 1,
        2 => blockDim_z() | gridDim_z() == 1,
        _ => true,
    }
}

/// Lets the optimiser drop the guards of `index_1d` and `index_2d`.
///
/// # Safety
/// The launch must have at most this many dimensions.
#[inline(always)]
pub unsafe fn assume_domain<const DIMENSIONS: u32>() {
    unsafe {
        assert_unchecked(has_at_most::<DIMENSIONS>());
        if DIMENSIONS == 1 {
            assert_unchecked(has_at_most::<2>());
        }
    }
}

// LLVM applies launch bounds only to the reads that a kernel holds before inlining. These reach its helpers' too,
// provided that they are still calls then: or else LLVM drops them as known.

/// # Safety
/// The block must have this shape.
#[inline(always)]
#[rustc_no_mir_inline]
pub unsafe fn assume_block(x: u32, y: u32, z: u32) {
    unsafe {
        assert_unchecked((blockDim_x() == x) & (blockDim_y() == y) & (blockDim_z() == z));
        assert_unchecked((threadIdx_x() < x) & (threadIdx_y() < y) & (threadIdx_z() < z));
    }
}

/// # Safety
/// The block must have at most this many threads.
#[inline(always)]
#[rustc_no_mir_inline]
pub unsafe fn assume_at_most(threads: u32) {
    unsafe { assert_unchecked((threadIdx_x() < threads) & (blockDim_x() <= threads)) }
}

#[track_caller]
pub const fn within(value: u32, low: u32, high: u32, complaint: &str) -> u64 {
    assert!(low <= value && value <= high, "{}", complaint);
    value as u64
}

#[track_caller]
pub const fn unroll_factor(factor: u32) -> u32 {
    assert!(factor <= 1024, "expected an unroll factor of at most 1024");
    factor
}
