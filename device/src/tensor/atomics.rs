//! Atomic operations on a tensor's elements. They hold among all the threads of a GPU.

use super::TensorMut;
use crate::__intrinsics::{atomic_cmpxchg, atomic_load, atomic_rmw, atomic_store, freeze};
use crate::Plain;
use crate::number::{self, Float};

type Name = &'static str;

/// A number that a `TensorMut` can change atomically.
///
/// # Safety
/// `__Bits` must be an integer of the same size and alignment.
pub unsafe trait Atomic: Plain {
    #[doc(hidden)]
    type __Bits: AtomicInteger;

    /// Applies `"add"`, `"sub"`, `"min"` or `"max"`, or to an integer a bitwise operation. It gives the value from before.
    ///
    /// # Safety
    /// `place` must be an element of a `TensorMut`.
    #[doc(hidden)]
    unsafe fn __apply<const OPERATION: Name>(place: *mut Self, value: Self) -> Self;
}

/// An `Atomic` that also has the bitwise operations.
///
/// # Safety
/// It must be one of Rust's integers.
pub unsafe trait AtomicInteger: Atomic {}

macro_rules! native {
    ($($number:ty: $bits:ty),*) => {$(
        // SAFETY: the two have one size and alignment.
        unsafe impl Atomic for $number {
            type __Bits = $bits;

            #[inline(always)]
            unsafe fn __apply<const OPERATION: Name>(place: *mut Self, value: Self) -> Self {
                // SAFETY: it is an element. `freeze` settles what unwritten memory or a race with a `set` gives.
                freeze(unsafe { atomic_rmw::<Self, OPERATION, "relaxed", "device">(place, value) })
            }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        native!($integer: $integer);

        // SAFETY: it is one.
        unsafe impl AtomicInteger for $integer {}
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
native!(f32: u32, f64: u64);

macro_rules! narrow_floats {
    ($($float:ident: $bits:ty),*) => {$(
        // SAFETY: the float is a wrapper of the integer.
        unsafe impl Atomic for number::$float {
            type __Bits = $bits;

            #[inline(always)]
            unsafe fn __apply<const OPERATION: Name>(place: *mut Self, value: Self) -> Self {
                let change = |old: Self| {
                    if const { matches!(OPERATION.as_bytes(), b"add") } {
                        old + value
                    } else if const { matches!(OPERATION.as_bytes(), b"sub") } {
                        old - value
                    } else if const { matches!(OPERATION.as_bytes(), b"min") } {
                        old.min(value)
                    } else {
                        old.max(value)
                    }
                };
                // SAFETY: it is an element.
                unsafe { update_by_exchange(place, change) }
            }
        }
    )*};
}

narrow_floats!(f16: u16, bf16: u16, f8e4m3: u8, f8e5m2: u8);

#[inline(always)]
fn to_bits<T: Atomic>(value: T) -> T::__Bits {
    // SAFETY: a number's bits are an integer of its size.
    unsafe { core::intrinsics::transmute_unchecked(value) }
}

/// __Bits that were read from a tensor, as a value. `freeze` settles what unwritten memory or a race with a `set` gives.
#[inline(always)]
fn from_bits<T: Atomic>(bits: T::__Bits) -> T {
    // SAFETY: the sizes are equal, and any bits are a `T`.
    unsafe { core::intrinsics::transmute_unchecked(freeze(bits)) }
}

/// # Safety
/// `place` must be an element of a `TensorMut`.
#[inline(always)]
unsafe fn exchange_if<T: Atomic>(place: *mut T, current: T, new: T) -> Result<T, T> {
    // SAFETY: it is an element, and `__Bits` has its layout.
    let (old, is_changed) = unsafe {
        atomic_cmpxchg::<T::__Bits, "relaxed", "relaxed", "device">(
            place as _,
            to_bits(current),
            to_bits(new),
        )
    };
    if freeze(is_changed) { Ok(current) } else { Err(from_bits(old)) }
}

/// Sets an element to `change` of itself, trying until no other thread has come between. Gives the value from before.
///
/// # Safety
/// `place` must be an element of a `TensorMut`.
#[inline(always)]
unsafe fn update_by_exchange<T: Atomic>(place: *mut T, mut change: impl FnMut(T) -> T) -> T {
    // SAFETY: it is an element, and `__Bits` has its layout.
    let mut current = from_bits(unsafe { atomic_load::<T::__Bits, "relaxed", "device">(place as _) });
    loop {
        let new = change(current);
        // SAFETY: as the caller says.
        match unsafe { exchange_if(place, current, new) } {
            Ok(old) => return old,
            Err(found) => current = found,
        }
    }
}

macro_rules! updates {
    ($($(#[$doc:meta])* $method:ident $operation:literal)*) => {$(
        $(#[$doc])*
        ///
        /// It gives the value from before, and orders no other access.
        #[inline(always)]
        #[track_caller]
        pub fn $method(&self, index: [usize; R], value: T) -> T {
            // SAFETY: it is an element.
            unsafe { T::__apply::<$operation>(self.place(index), value) }
        }
    )*};
}

impl<T: Atomic, const R: usize> TensorMut<T, R> {
    updates! {
        /// Adds `value` to the element. Integers wrap.
        atomic_add "add"
        /// Subtracts `value` from the element. Integers wrap.
        atomic_sub "sub"
        /// Keeps the lesser of the element and `value`. A NaN loses.
        atomic_min "min"
        /// Keeps the greater of the element and `value`. A NaN loses.
        atomic_max "max"
    }

    /// Sets the element, and gives the value from before. It orders no other access.
    #[inline(always)]
    #[track_caller]
    pub fn atomic_exchange(&self, index: [usize; R], value: T) -> T {
        let place = self.place(index) as *mut T::__Bits;
        // SAFETY: it is an element, and `__Bits` has its layout.
        from_bits(unsafe { atomic_rmw::<_, "xchg", "relaxed", "device">(place, to_bits(value)) })
    }

    /// Sets the element to `new` if it has the bits of `current`. Either way it gives the value from before.
    #[inline(always)]
    #[track_caller]
    pub fn atomic_compare_exchange(&self, index: [usize; R], current: T, new: T) -> Result<T, T> {
        // SAFETY: it is an element.
        unsafe { exchange_if(self.place(index), current, new) }
    }

    /// Sets the element to `change` of itself, and gives the value from before. `change` may be called many times.
    #[inline(always)]
    #[track_caller]
    pub fn atomic_update(&self, index: [usize; R], change: impl FnMut(T) -> T) -> T {
        // SAFETY: it is an element.
        unsafe { update_by_exchange(self.place(index), change) }
    }

    /// Reads the element, and acquires: this thread then sees all that came before the `atomic_store` of that value.
    #[inline(always)]
    #[track_caller]
    pub fn atomic_load(&self, index: [usize; R]) -> T {
        // SAFETY: it is an element, and `__Bits` has its layout.
        from_bits(unsafe { atomic_load::<T::__Bits, "acquire", "device">(self.place(index) as _) })
    }

    /// Sets the element, and releases this thread's earlier accesses to an `atomic_load` that reads the value.
    #[inline(always)]
    #[track_caller]
    pub fn atomic_store(&self, index: [usize; R], value: T) {
        // SAFETY: it is an element, and `__Bits` has its layout.
        unsafe { atomic_store::<T::__Bits, "release", "device">(self.place(index) as _, to_bits(value)) }
    }
}

impl<T: AtomicInteger, const R: usize> TensorMut<T, R> {
    updates! {
        /// Clears the element's bits that `value` lacks.
        atomic_and "and"
        /// Sets the element's bits that `value` has.
        atomic_or "or"
        /// Flips the element's bits that `value` has.
        atomic_xor "xor"
    }
}
