//! The operations that reductions and scans combine values with.

/// An associative and commutative operation.
pub trait ReduceOp<T> {
    fn identity() -> T;
    fn combine(a: T, b: T) -> T;
}

macro_rules! operations {
    ($($name:ident { $($value:ty: $identity:expr, $combine:expr;)* })*) => {$(
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        $(impl ReduceOp<$value> for $name {
            #[inline(always)]
            fn identity() -> $value {
                $identity
            }

            #[inline(always)]
            fn combine(a: $value, b: $value) -> $value {
                $combine(a, b)
            }
        })*
    )*};
}

operations! {
    Sum { u32: 0, u32::wrapping_add; i32: 0, i32::wrapping_add; f32: 0.0, core::ops::Add::add; }
    Min { u32: u32::MAX, u32::min; i32: i32::MAX, i32::min; f32: f32::INFINITY, f32::min; }
    Max { u32: 0, u32::max; i32: i32::MIN, i32::max; f32: f32::NEG_INFINITY, f32::max; }
    BitAnd { u32: u32::MAX, core::ops::BitAnd::bitand; }
    BitOr { u32: 0, core::ops::BitOr::bitor; }
    BitXor { u32: 0, core::ops::BitXor::bitxor; }
}
