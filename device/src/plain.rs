//! The data that writable tensors hold and that collectives exchange.

#![deny(clippy::all)]

use core::marker::PhantomData;
use core::num::{Saturating, Wrapping};

/// Data of which any bits are a value, so that a race or an unwritten element cannot make an invalid one.
///
/// Numbers are `Plain`, and so are arrays and tuples of them. A struct of them can `#[derive(Clone, Copy, Plain)]`.
///
/// # Safety
/// Every bit pattern must be a valid value, and the type must hold no pointer. It may have padding.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Plain`",
    note = "any bits must be a valid value, which rules out `bool`, `char`, enums and pointers",
    note = "a struct of numbers can have `#[derive(Clone, Copy, Plain)]`"
)]
pub unsafe trait Plain: Copy + 'static {}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        // SAFETY: any bits are a number.
        unsafe impl Plain for $number {}
    )*};
}

numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64);

macro_rules! compounds {
    ($([$($generics:tt)*] $compound:ty;)*) => {$(
        // SAFETY: it is `Plain` parts and padding, and asks nothing more of them.
        unsafe impl<$($generics)*> Plain for $compound {}
    )*};
}

compounds! {
    [T: Plain, const N: usize] [T; N];
    [T: Plain] Wrapping<T>;
    [T: Plain] Saturating<T>;
    [T: ?Sized + 'static] PhantomData<T>;
    [] ();
    [A: Plain] (A,);
    [A: Plain, B: Plain] (A, B);
    [A: Plain, B: Plain, C: Plain] (A, B, C);
    [A: Plain, B: Plain, C: Plain, D: Plain] (A, B, C, D);
    [A: Plain, B: Plain, C: Plain, D: Plain, E: Plain] (A, B, C, D, E);
    [A: Plain, B: Plain, C: Plain, D: Plain, E: Plain, F: Plain] (A, B, C, D, E, F);
}
