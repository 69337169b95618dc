//! Parts of a tensor, and the same elements in another order. None copies.
//!
//! A view may be empty, and then its pointer may lie anywhere. So these move pointers with wrapping arithmetic.

use super::{Tensor, TensorMut};
use crate::Plain;
use core::intrinsics::arith_offset;
use core::ops::{Bound, Range, RangeBounds};

/// The indices that `range` names on an axis of this extent.
#[inline(always)]
#[track_caller]
fn within(range: impl RangeBounds<usize>, extent: usize) -> Range<usize> {
    let start = match range.start_bound() {
        Bound::Included(&first) => Some(first),
        Bound::Excluded(before) => before.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let end = match range.end_bound() {
        Bound::Included(last) => last.checked_add(1),
        Bound::Excluded(&end) => Some(end),
        Bound::Unbounded => Some(extent),
    };
    match (start, end) {
        (Some(start), Some(end)) if start <= end && end <= extent => start..end,
        _ => panic!("range out of bounds for the tensor's axis"),
    }
}

#[inline(always)]
fn moved<T>(pointer: *const T, steps: usize, stride: isize) -> *mut T {
    // SAFETY: this is `wrapping_offset`, which is never undefined.
    unsafe { arith_offset(pointer, (steps as isize).wrapping_mul(stride)) as *mut T }
}

/// `row` and `column`, for the rank that has the axes 0 and `$later`, which are also `$earlier` and `$last`.
macro_rules! rows_and_columns {
    ($tensor:ident $element:ident: $($rank:literal [$($later:literal)*] [$($earlier:literal)*] $last:literal;)*) => {$(
        impl<T: $element> $tensor<T, $rank> {
            /// The elements with this index on the first axis: NumPy's `x[index]`.
            #[inline(always)]
            #[track_caller]
            pub fn row(&self, index: usize) -> $tensor<T, $last> {
                assert!(index < self.shape[0], "index out of bounds on axis 0");
                let ptr = moved(self.ptr, index, self.strides[0]);
                $tensor { ptr, shape: [$(self.shape[$later]),*], strides: [$(self.strides[$later]),*] }
            }

            /// The elements with this index on the last axis: NumPy's `x[..., index]`.
            #[inline(always)]
            #[track_caller]
            pub fn column(&self, index: usize) -> $tensor<T, $last> {
                assert!(index < self.shape[$last], concat!("index out of bounds on axis ", $last));
                let ptr = moved(self.ptr, index, self.strides[$last]);
                $tensor { ptr, shape: [$(self.shape[$earlier]),*], strides: [$(self.strides[$earlier]),*] }
            }
        }
    )*};
}

macro_rules! views {
    ($($tensor:ident $element:ident),*) => {$(
        impl<T: $element, const R: usize> $tensor<T, R> {
            /// The elements within a range on each axis: `x.slice([0..4, 8..16])`.
            #[inline(always)]
            #[track_caller]
            pub fn slice(&self, ranges: [Range<usize>; R]) -> Self {
                let mut view = *self;
                for_each_axis!(R, |axis, _| { view = view.narrow(axis, ranges[axis].start..ranges[axis].end) });
                view
            }

            /// The elements within a range on one axis: `x.narrow(1, 8..)`.
            #[inline(always)]
            #[track_caller]
            pub fn narrow(&self, axis: usize, range: impl RangeBounds<usize>) -> Self {
                let mut view = *self;
                let Range { start, end } = within(range, self.shape[axis]);
                view.ptr = moved(self.ptr, start, self.strides[axis]);
                view.shape[axis] = end - start;
                view
            }

            /// The first element along an axis, and then every `step`th.
            #[inline(always)]
            #[track_caller]
            pub fn step_by(&self, axis: usize, step: usize) -> Self {
                assert!(step > 0, "expected a step of at least 1");
                let mut view = *self;
                view.shape[axis] = self.shape[axis].div_ceil(step);
                // It can wrap only if no second element is left to use it.
                view.strides[axis] = self.strides[axis].wrapping_mul(step as isize);
                view
            }

            /// The same elements, with one axis running backwards.
            #[inline(always)]
            #[track_caller]
            pub fn flip(&self, axis: usize) -> Self {
                let mut view = *self;
                view.ptr = moved(self.ptr, self.shape[axis].saturating_sub(1), self.strides[axis]);
                view.strides[axis] = self.strides[axis].wrapping_neg();
                view
            }

            /// The same elements, with the axes in reverse order.
            #[inline(always)]
            pub fn transpose(&self) -> Self {
                let mut view = *self;
                for_each_axis!(R, |axis, _| {
                    view.shape[axis] = self.shape[R - 1 - axis];
                    view.strides[axis] = self.strides[R - 1 - axis];
                });
                view
            }

            /// The same elements, where axis `k` of the result is axis `axes[k]` of this.
            #[inline(always)]
            #[track_caller]
            pub fn permute(&self, axes: [usize; R]) -> Self {
                let mut view = *self;
                let mut named = 0u32;
                for_each_axis!(R, |axis, _| {
                    view.shape[axis] = self.shape[axes[axis]];
                    view.strides[axis] = self.strides[axes[axis]];
                    named |= 1 << axes[axis];
                });
                assert!(named == (1 << R) - 1, "expected each axis once");
                view
            }
        }

        rows_and_columns! { $tensor $element:
            2 [1] [0] 1;
            3 [1 2] [0 1] 2;
            4 [1 2 3] [0 1 2] 3;
            5 [1 2 3 4] [0 1 2 3] 4;
            6 [1 2 3 4 5] [0 1 2 3 4] 5;
            7 [1 2 3 4 5 6] [0 1 2 3 4 5] 6;
            8 [1 2 3 4 5 6 7] [0 1 2 3 4 5 6] 7;
        }
    )*};
}

views!(Tensor Copy, TensorMut Plain);

impl<T: Copy> Tensor<T, 1> {
    /// The elements' values, in order.
    #[inline(always)]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone + use<T> {
        let tensor = *self;
        // SAFETY: each index is below the extent.
        (0..self.shape[0]).map(move |index| unsafe { *tensor.place_unchecked([index]) })
    }
}
