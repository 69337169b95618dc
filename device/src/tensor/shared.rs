//! Tensors in a block's shared memory.

use super::TensorMut;
use crate::Plain;

/// A `TensorMut` in shared memory: `shared!(f32; 32, 33)`.
///
/// The extents are constant expressions, which may use generics. Each use of the macro has its own memory, in each
/// instance of its function, and each block starts with that unwritten. The launch is sized to hold it.
#[macro_export]
#[allow_internal_unsafe]
macro_rules! shared {
    ($element:ty; $($extent:expr),+ $(,)?) => {{
        // The closure's type tells this use from all others.
        let elements = $crate::__intrinsics::shared_array::<$element, _>(
            || (),
            const { $crate::tensor::__count_elements::<$element>(&[$($extent),+]) },
        );
        let shape = const { [$($extent),+] };
        // SAFETY: there are as many elements as the shape has, and only this tensor reaches them.
        unsafe { $crate::tensor::__over_shared(elements, shape) }
    }};
}

const TOO_LARGE: &str = "this array is far beyond a block's shared memory";

pub const fn __count_elements<T>(mut shape: &[usize]) -> usize {
    let mut count = 1usize;
    while let [extent, rest @ ..] = shape {
        assert!(*extent < 1 << 31, "{}", TOO_LARGE);
        count = count.saturating_mul(*extent);
        shape = rest;
    }
    assert!(count < 1 << 31 && count * size_of::<T>() < 1 << 31, "{}", TOO_LARGE);
    count
}

/// # Safety
/// `ptr` must point to as many elements as `shape` has, which last as long as the block and have no reference to them.
#[inline(always)]
pub unsafe fn __over_shared<T: Plain, const R: usize>(ptr: *mut T, shape: [usize; R]) -> TensorMut<T, R> {
    let mut tensor = TensorMut { ptr, shape, strides: [0; R] };
    let mut stride = 1;
    for_each_axis!(R, |from_end, _| {
        if from_end > 0 {
            stride *= shape[R - from_end];
        }
        tensor.strides[R - 1 - from_end] = stride as isize;
    });
    tensor
}
