//! The data that tensors hold and that collectives exchange.

/// Data of which any bits are a value, so that a race or an unwritten element cannot make an invalid one.
///
/// # Safety
/// Every bit pattern must be a valid value, and the type must hold no pointer and no cell. It may have padding.
pub unsafe trait Plain: Copy + Send + Sync + 'static {}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        // SAFETY: any bits are a number.
        unsafe impl Plain for $number {}
    )*};
}

numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64);

// SAFETY: an array is its elements and nothing else.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}
