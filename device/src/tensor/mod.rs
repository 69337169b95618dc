//! Strided views of memory, which any thread may index anywhere.

use crate::Plain;
use core::ops::Index;

/// A view with `R` axes, of elements that nothing changes during the launch.
#[derive(Clone, Copy)]
#[repr(C)]
#[xmir::tensor]
pub struct Tensor<T, const R: usize> {
    ptr: *const T,
    shape: [usize; R],
    strides: [isize; R],
}

/// A view with `R` axes, of elements that any thread may read and write.
#[derive(Clone, Copy)]
#[repr(C)]
#[xmir::tensor]
pub struct TensorMut<T, const R: usize> {
    ptr: *mut T,
    shape: [usize; R],
    strides: [isize; R],
}

#[inline(always)]
fn offset<const R: usize>(shape: [usize; R], strides: [isize; R], index: [usize; R]) -> isize {
    let (mut offset, mut axis) = (0, 0);
    while axis < R {
        assert!(index[axis] < shape[axis], "index out of bounds");
        offset += index[axis] as isize * strides[axis];
        axis += 1;
    }
    offset
}

impl<T: Plain, const R: usize> Tensor<T, R> {
    #[inline(always)]
    pub fn shape(&self) -> [usize; R] {
        self.shape
    }
}

impl<T: Plain, const R: usize> Index<[usize; R]> for Tensor<T, R> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: [usize; R]) -> &T {
        // SAFETY: the index is in the view, whose elements nothing changes.
        unsafe { &*self.ptr.offset(offset(self.shape, self.strides, index)) }
    }
}

impl<T: Plain, const R: usize> TensorMut<T, R> {
    #[inline(always)]
    pub fn shape(&self) -> [usize; R] {
        self.shape
    }

    #[inline(always)]
    pub fn get(&self, index: [usize; R]) -> T {
        // SAFETY: the index is in the view.
        unsafe { *self.ptr.offset(offset(self.shape, self.strides, index)) }
    }

    #[inline(always)]
    pub fn set(&self, index: [usize; R], value: T) {
        // SAFETY: the index is in the view, and no reference to an element exists.
        unsafe { *self.ptr.offset(offset(self.shape, self.strides, index)) = value }
    }
}
