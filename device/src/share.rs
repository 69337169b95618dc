//! One thread's part of a range of indices.

#![deny(clippy::all)]

use core::iter::FusedIterator;
use core::ops::Range;

/// The indices that a group's `share_of` gives to this thread, in rising order.
#[derive(Clone, Debug)]
#[must_use]
pub struct Share {
    start: usize,
    /// Counted from `start`, so that a range which ends near `usize::MAX` does not make it wrap.
    next: usize,
    length: usize,
    step: usize,
}

impl Share {
    /// Neighbouring threads get neighbouring indices, so their accesses coalesce.
    #[inline(always)]
    pub(crate) fn new(range: Range<usize>, rank: usize, threads: usize) -> Self {
        Self { start: range.start, next: rank, length: range.end.saturating_sub(range.start), step: threads }
    }
}

impl Iterator for Share {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let next = self.next;
        if next >= self.length {
            return None;
        }
        self.next = next + self.step;
        Some(self.start + next)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.length.saturating_sub(self.next).div_ceil(self.step);
        (left, Some(left))
    }
}

impl ExactSizeIterator for Share {}
impl FusedIterator for Share {}
