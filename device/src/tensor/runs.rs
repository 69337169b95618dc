//! Loads and stores of a run: `N` neighbours along the last axis.
//!
//! A run that is dense and aligned takes wide instructions. Any other goes element by element.

use super::{Tensor, TensorMut};
use crate::__intrinsics::{racy_load, wide_load, wide_store};
use crate::Plain;
use core::intrinsics::{offset, read_via_copy};

/// The most bytes that one instruction can move of a `V`, if it is aligned to that many.
const fn width<V>() -> usize {
    1 << (size_of::<V>() | 16).trailing_zeros()
}

macro_rules! loads {
    ($($tensor:ident $element:ident $read:ident $may_race:literal;)*) => {$(
        impl<T: $element, const R: usize> $tensor<T, R> {
            /// `N` elements along the last axis, from `index` on. It panics if any is out of bounds.
            #[inline(always)]
            #[track_caller]
            pub fn load<const N: usize>(&self, index: [usize; R]) -> [T; N] {
                self.require_run::<N>(index);
                // SAFETY: that was the test.
                unsafe { self.load_unchecked(index) }
            }

            /// # Safety
            /// The tensor must contain the run.
            #[inline(always)]
            unsafe fn load_unchecked<const N: usize>(&self, index: [usize; R]) -> [T; N] {
                // SAFETY: all `N` are elements. If `is_wide`, they lie as an aligned array does.
                unsafe {
                    let (first, is_wide) = self.run::<N>(index);
                    if is_wide {
                        return wide_load::<[T; N], $may_race>(first as _);
                    }
                    let mut values = [$read(first); N];
                    let mut next = 1;
                    while next < N {
                        values[next] = $read(offset(first, next as isize * self.strides[R - 1]));
                        next += 1;
                    }
                    values
                }
            }

            /// As `load`, but it gives `outside` for each element that is out of bounds.
            #[inline(always)]
            pub fn load_or<const N: usize>(&self, mut index: [usize; R], outside: T) -> [T; N] {
                if self.contains_run::<N>(index) {
                    // SAFETY: that was the test.
                    return unsafe { self.load_unchecked(index) };
                }
                let inside = self.count_from(index);
                let mut values = [outside; N];
                let mut next = 0;
                // A count that is fixed lets the loop be unrolled, and so keeps `values` in registers.
                while next < N {
                    if next < inside {
                        // SAFETY: the tensor contains this many.
                        values[next] = unsafe { $read(self.place_unchecked(index)) };
                    }
                    index[R - 1] = index[R - 1].wrapping_add(1);
                    next += 1;
                }
                values
            }

            /// If the index and the extent are known multiples of `N`, so is their difference. The optimiser then drops the
            /// second test, and with it the code for a run that is partly inside.
            #[inline(always)]
            fn contains_run<const N: usize>(&self, index: [usize; R]) -> bool {
                self.contains(index) && self.shape[R - 1] - index[R - 1] >= N
            }

            /// How many elements there are along the last axis, from `index` on.
            #[inline(always)]
            fn count_from(&self, index: [usize; R]) -> usize {
                if self.contains(index) { self.shape[R - 1] - index[R - 1] } else { 0 }
            }

            /// It panics unless the whole run is in bounds.
            #[inline(always)]
            #[track_caller]
            fn require_run<const N: usize>(&self, index: [usize; R]) {
                self.place(index);
                // The sum cannot wrap: neither an extent nor an array's length is past `isize::MAX`.
                assert!(index[R - 1] + (N - 1) < self.shape[R - 1], "index out of bounds on the last axis");
            }

            /// A run's first element, and whether the run is dense and aligned.
            ///
            /// # Safety
            /// The tensor must contain `index`.
            #[inline(always)]
            unsafe fn run<const N: usize>(&self, mut index: [usize; R]) -> (*mut T, bool) {
                const { assert!(R > 0 && N as isize > 0, "expected at least one axis and one element") };
                // SAFETY: the caller's promise.
                let (first, start) = (unsafe { self.place_unchecked(index) }, index[R - 1]);
                index[R - 1] = 0;
                // SAFETY: the tensor contains `index` with a larger last part.
                let row = unsafe { self.place_unchecked(index) };
                // As a sum, the address has the same low bits on every trip of a loop over whole runs.
                let address = row.addr().wrapping_add(start.wrapping_mul(size_of::<T>()));
                let is_aligned = address & const { width::<[T; N]>() - 1 } == 0;
                (first as *mut T, (self.strides[R - 1] == 1) & is_aligned)
            }
        }
    )*};
}

loads! {
    Tensor Copy read_via_copy false;
    TensorMut Plain racy_load true;
}

impl<T: Plain, const R: usize> TensorMut<T, R> {
    /// Sets `N` elements along the last axis, from `index` on. If any is out of bounds, it sets none and panics.
    #[inline(always)]
    #[track_caller]
    pub fn store<const N: usize>(&self, index: [usize; R], values: [T; N]) {
        self.require_run::<N>(index);
        // SAFETY: that was the test.
        unsafe { self.store_unchecked(index, values) }
    }

    /// # Safety
    /// The tensor must contain the run.
    #[inline(always)]
    unsafe fn store_unchecked<const N: usize>(&self, index: [usize; R], values: [T; N]) {
        // SAFETY: all `N` are elements, to which no reference exists. If `is_wide`, they lie as an aligned array does.
        unsafe {
            let (first, is_wide) = self.run::<N>(index);
            if is_wide {
                return wide_store(first as *mut [T; N], values);
            }
            let mut next = 0;
            while next < N {
                *offset(first, next as isize * self.strides[R - 1]) = values[next];
                next += 1;
            }
        }
    }

    /// As `store`, but it leaves out the elements that are out of bounds.
    #[inline(always)]
    pub fn store_clipped<const N: usize>(&self, mut index: [usize; R], values: [T; N]) {
        if self.contains_run::<N>(index) {
            // SAFETY: that was the test.
            return unsafe { self.store_unchecked(index, values) };
        }
        let inside = self.count_from(index);
        let mut next = 0;
        while next < N {
            if next < inside {
                // SAFETY: the tensor contains this many, and no reference to them exists.
                unsafe { *self.place_unchecked(index) = values[next] };
            }
            index[R - 1] = index[R - 1].wrapping_add(1);
            next += 1;
        }
    }
}
