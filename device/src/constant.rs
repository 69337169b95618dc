//! Memory that the host writes and kernels read through the constant cache.

use crate::placement::InConstant;
use core::cell::UnsafeCell;

/// # Safety
/// Zero bytes must be a valid value of the type.
pub unsafe trait ConstantMemoryValue: Copy {}

macro_rules! scalars {
    ($($scalar:ty)*) => {$(unsafe impl ConstantMemoryValue for $scalar {})*};
}

macro_rules! tuples {
    () => { unsafe impl ConstantMemoryValue for () {} };
    ($first:ident $($rest:ident)*) => {
        unsafe impl<$first: ConstantMemoryValue, $($rest: ConstantMemoryValue),*>
            ConstantMemoryValue for ($first, $($rest),*) {}
        tuples!($($rest)*);
    };
}

scalars!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64);
tuples!(A B C D E F G H);
unsafe impl<T: ConstantMemoryValue, const N: usize> ConstantMemoryValue for [T; N] {}
unsafe impl<T> ConstantMemoryValue for *const T {}
unsafe impl<T> ConstantMemoryValue for *mut T {}

/// The type of a static that lives in constant memory. It is zero until the host sets it.
#[repr(transparent)]
pub struct ConstantMemory<T: ConstantMemoryValue> {
    // The cell stops rustc from folding reads to the initial value.
    value: UnsafeCell<T>,
    marker: InConstant,
}

unsafe impl<T: ConstantMemoryValue + Send> Sync for ConstantMemory<T> {}

impl<T: ConstantMemoryValue> ConstantMemory<T> {
    pub const UNINIT: Self =
        Self { value: UnsafeCell::new(unsafe { core::mem::zeroed() }), marker: InConstant };

    #[inline(always)]
    pub fn get(&self) -> T {
        *self.get_ref()
    }

    /// Reads part of a large value without copying the rest.
    #[inline(always)]
    pub fn get_ref(&self) -> &T {
        unsafe { &*self.value.get() }
    }
}
