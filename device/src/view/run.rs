//! Slices of which each thread owns runs of `N` neighbouring elements.

use super::{InBoundsMut32, LocalIndex32, StaticViewMut32};
use crate::disjoint::index_spaces;
use crate::thread::{blockDim_x, gridDim_x};
use crate::{DisjointSlice, ThreadIndex32};

/// Thread `t` owns the elements from `t * N`.
pub enum LinearTiles<const N: usize> {}

index_spaces!(LinearTiles<N> => (););

/// The short run at the end of a slice.
pub struct RuntimeViewMut32<'a, T>(&'a mut [T]);

impl<T> RuntimeViewMut32<'_, T> {
    functions! {
        fn at(&mut self, index: u32) -> Option<InBoundsMut32<'_, T>> =
            self.0.get_mut(index as usize).map(InBoundsMut32);
        fn len(&self) -> u32 = self.0.len() as u32;
        fn is_empty(&self) -> bool = self.0.is_empty();
    }
}

/// A run, which is never empty.
pub enum ThreadRunMut32<'a, T, const N: usize> {
    Full(StaticViewMut32<'a, T, N>),
    Clipped(RuntimeViewMut32<'a, T>),
}

impl<T, const N: usize> ThreadRunMut32<'_, T, N> {
    functions! {
        fn len(&self) -> u32 = match self {
            Self::Full(view) => view.len(),
            Self::Clipped(view) => view.len(),
        };
        fn at(&mut self, index: u32) -> Option<InBoundsMut32<'_, T>> = match self {
            Self::Full(view) => Some(view.at(LocalIndex32::new(index)?)),
            Self::Clipped(view) => view.at(index),
        };
        fn is_empty(&self) -> bool = false;
        fn is_clipped(&self) -> bool = matches!(self, Self::Clipped(_));
    }
}

impl<'a, T, const N: usize> DisjointSlice<'a, T, LinearTiles<N>> {
    /// The run with this number, which must be the thread's own.
    #[inline(always)]
    fn run(&mut self, number: usize) -> Option<ThreadRunMut32<'_, T, N>> {
        const { assert!(0 < N && N < 1 << 31, "expected a run of 1 to 2^31 elements") };
        let (elements, start) = (self.start(), number * N);
        if size_of::<T>() == 0 || start >= self.len {
            return None;
        }
        unsafe {
            let first = elements.add(start);
            Some(match start + N <= self.len {
                true => ThreadRunMut32::Full(StaticViewMut32(&mut *first.cast())),
                false => ThreadRunMut32::Clipped(RuntimeViewMut32(core::slice::from_raw_parts_mut(
                    first,
                    self.len - start,
                ))),
            })
        }
    }

    functions! {
        /// This thread's run, if all of it is in bounds.
        fn tile_thread32(&mut self, thread: ThreadIndex32<'_>) -> Option<StaticViewMut32<'_, T, N>> =
            match self.thread_run32(thread) {
                Some(ThreadRunMut32::Full(view)) => Some(view),
                _ => None,
            };
        /// What is in bounds of this thread's run.
        fn thread_run32(&mut self, thread: ThreadIndex32<'_>) -> Option<ThreadRunMut32<'_, T, N>> =
            self.run(thread.get() as usize);
        /// This thread's run, and every run a whole grid further on.
        fn grid_stride_runs32(&mut self, thread: ThreadIndex32<'_>) -> GridStrideRuns32<'_, 'a, T, N> =
            GridStrideRuns32 { slice: self, next: thread.get() as usize };
    }
}

#[xmir::device_only]
pub struct GridStrideRuns32<'slice, 'a, T, const N: usize> {
    slice: &'slice mut DisjointSlice<'a, T, LinearTiles<N>>,
    next: usize,
}

impl<T, const N: usize> GridStrideRuns32<'_, '_, T, N> {
    functions! {
        /// The runs between one of this thread's and its next.
        fn period(&self) -> u64 = gridDim_x() as u64 * blockDim_x() as u64;
        fn next_run(&mut self) -> Option<ThreadRunMut32<'_, T, N>> = {
            let following = self.next + self.period() as usize;
            let run = self.slice.run(self.next)?;
            self.next = following;
            Some(run)
        };
    }
}
