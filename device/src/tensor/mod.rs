//! Strided views of memory, which any thread may index anywhere.
//!
//! Both types keep one promise, on which all the `unsafe` here rests: for every index within `shape`, `ptr` plus the sum
//! of `index[axis] * strides[axis]` is an aligned element that lives as long as the block. A launcher makes that true of
//! an argument, `shared!` of its array, and each view of its parent's part. No extent is past `isize::MAX`.
//!
//! The functions of an access are written out axis by axis, with no loop and few calls, since every kernel compiles them.

#![deny(clippy::all)]

/// Runs `$body` for each axis below `$rank`, and gives it the message for an index past that axis.
macro_rules! for_each_axis {
    ($rank:ident, |$axis:ident, $message:pat_param| $body:block) => {
        const { assert!($rank <= 8, "expected a tensor of at most 8 axes") };
        for_each_axis!(@these $rank $axis $message, $body 0 1 2 3 4 5 6 7);
    };
    (@these $rank:ident $axis:ident $message:pat_param, $body:block $($number:literal)*) => {$(
        if const { $rank > $number } {
            let $axis = $number;
            let $message = concat!("index out of bounds on axis ", $number);
            $body
        }
    )*};
}

mod atomics;
mod runs;
mod shared;
mod views;

pub use atomics::{Atomic, AtomicInteger};
#[doc(hidden)]
pub use shared::{__count_elements, __over_shared};

use crate::__intrinsics::racy_load;
use crate::Plain;
use core::intrinsics::{offset, unchecked_mul};
use core::ops::Index;

/// A view with `R` axes, of elements that nothing changes during the launch.
///
/// So they need not be `Plain`: the launcher checks that they are valid, as it does a slice's.
#[derive(Clone, Copy)]
#[repr(C)]
#[xmir::tensor]
pub struct Tensor<T, const R: usize> {
    ptr: *const T,
    shape: [usize; R],
    strides: [isize; R],
}

/// A view with `R` axes, of elements that any thread may read and write. Like a `Cell`, it lends no references.
///
/// A read that races with a write, or that finds shared memory unwritten, gives some value of `T`.
#[derive(Clone, Copy)]
#[repr(C)]
#[xmir::tensor]
pub struct TensorMut<T, const R: usize> {
    ptr: *mut T,
    shape: [usize; R],
    strides: [isize; R],
}

macro_rules! indexing {
    ($($tensor:ident $element:ident $pointer:ty;)*) => {$(
        impl<T: $element, const R: usize> $tensor<T, R> {
            /// The extent of each axis.
            #[inline(always)]
            pub fn shape(&self) -> [usize; R] {
                self.shape
            }

            /// For each axis, the elements from one index to the next.
            #[inline(always)]
            pub fn strides(&self) -> [isize; R] {
                self.strides
            }

            /// The number of elements.
            #[inline(always)]
            pub fn len(&self) -> usize {
                let mut count = 1;
                for_each_axis!(R, |axis, _| { count *= self.shape[axis] });
                count
            }

            #[inline(always)]
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            /// Whether each part of `index` is within its axis.
            #[inline(always)]
            pub fn contains(&self, index: [usize; R]) -> bool {
                for_each_axis!(R, |axis, _| {
                    if index[axis] >= self.shape[axis] {
                        return false;
                    }
                });
                true
            }

            /// The address of the element [0, ..., 0].
            #[inline(always)]
            pub fn as_ptr(&self) -> $pointer {
                self.ptr
            }

            /// The address of an element. It panics if there is none.
            #[inline(always)]
            #[track_caller]
            fn place(&self, index: [usize; R]) -> $pointer {
                for_each_axis!(R, |axis, message| {
                    if index[axis] >= self.shape[axis] {
                        core::panicking::panic(message);
                    }
                });
                // SAFETY: that was the test.
                unsafe { self.place_unchecked(index) }
            }

            /// # Safety
            /// The tensor must contain `index`.
            #[inline(always)]
            unsafe fn place_unchecked(&self, index: [usize; R]) -> $pointer {
                let mut place = self.ptr;
                for_each_axis!(R, |axis, _| {
                    // SAFETY: each step ends at an element, the one whose later indices are 0.
                    place = unsafe { offset(place, unchecked_mul(index[axis] as isize, self.strides[axis])) };
                });
                place
            }
        }
    )*};
}

indexing! {
    Tensor Copy *const T;
    TensorMut Plain *mut T;
}

impl<T: Copy, const R: usize> Tensor<T, R> {
    /// The element, or `None` if `index` is out of bounds.
    #[inline(always)]
    pub fn get(&self, index: [usize; R]) -> Option<T> {
        // SAFETY: the tensor contains the index.
        if self.contains(index) { Some(unsafe { *self.place_unchecked(index) }) } else { None }
    }
}

impl<T: Copy, const R: usize> Index<[usize; R]> for Tensor<T, R> {
    type Output = T;

    #[inline(always)]
    #[track_caller]
    fn index(&self, index: [usize; R]) -> &T {
        // SAFETY: it is an element, and nothing changes it.
        unsafe { &*self.place(index) }
    }
}

impl<T: Plain, const R: usize> TensorMut<T, R> {
    /// The element. It panics if `index` is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn get(&self, index: [usize; R]) -> T {
        // SAFETY: it is an element, and whatever bits it has are a `T`.
        unsafe { racy_load(self.place(index)) }
    }

    /// The element, or `None` if `index` is out of bounds.
    #[inline(always)]
    pub fn try_get(&self, index: [usize; R]) -> Option<T> {
        // SAFETY: the tensor contains the index, and whatever bits the element has are a `T`.
        if self.contains(index) { Some(unsafe { racy_load(self.place_unchecked(index)) }) } else { None }
    }

    /// It panics if `index` is out of bounds.
    #[inline(always)]
    #[track_caller]
    pub fn set(&self, index: [usize; R], value: T) {
        // SAFETY: it is an element, to which no reference exists. Writes that race leave some bits, which are a `T`.
        unsafe { *self.place(index) = value }
    }

    /// Sets the element to `change` of itself. This is a `get` and a `set`, and is not atomic.
    #[inline(always)]
    #[track_caller]
    pub fn update(&self, index: [usize; R], change: impl FnOnce(T) -> T) {
        self.set(index, change(self.get(index)));
    }
}
