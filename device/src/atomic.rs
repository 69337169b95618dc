//! Atomics that are atomic among the threads of a block, of a GPU or of the whole system.

use crate::__intrinsics::{atomic_add_pair, atomic_cmpxchg, atomic_load, atomic_rmw, atomic_store};
use AtomicOrdering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::cell::UnsafeCell;

/// As `core::sync::atomic::Ordering`, except that a half which does not apply is ignored: an `AcqRel` load acquires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum AtomicOrdering {
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

type Name = &'static str;

#[inline(always)]
unsafe fn load<T, const SCOPE: Name>(place: *const T, order: AtomicOrdering) -> T {
    unsafe {
        match order {
            Relaxed | Release => atomic_load::<T, "relaxed", SCOPE>(place),
            Acquire | AcqRel => atomic_load::<T, "acquire", SCOPE>(place),
            SeqCst => atomic_load::<T, "seq_cst", SCOPE>(place),
        }
    }
}

#[inline(always)]
unsafe fn store<T, const SCOPE: Name>(place: *mut T, value: T, order: AtomicOrdering) {
    unsafe {
        match order {
            Relaxed | Acquire => atomic_store::<T, "relaxed", SCOPE>(place, value),
            Release | AcqRel => atomic_store::<T, "release", SCOPE>(place, value),
            SeqCst => atomic_store::<T, "seq_cst", SCOPE>(place, value),
        }
    }
}

#[inline(always)]
unsafe fn update<T, const OP: Name, const SCOPE: Name>(place: *mut T, value: T, order: AtomicOrdering) -> T {
    unsafe {
        match order {
            Relaxed => atomic_rmw::<T, OP, "relaxed", SCOPE>(place, value),
            Acquire => atomic_rmw::<T, OP, "acquire", SCOPE>(place, value),
            Release => atomic_rmw::<T, OP, "release", SCOPE>(place, value),
            AcqRel => atomic_rmw::<T, OP, "acq_rel", SCOPE>(place, value),
            SeqCst => atomic_rmw::<T, OP, "seq_cst", SCOPE>(place, value),
        }
    }
}

/// PTX has one ordering for both outcomes, so this takes the weakest that covers the two.
#[inline(always)]
unsafe fn exchange<T, const SCOPE: Name>(
    place: *mut T,
    old: T,
    new: T,
    orders: [AtomicOrdering; 2],
) -> (T, bool) {
    unsafe {
        match orders {
            [SeqCst, _] | [_, SeqCst] => atomic_cmpxchg::<T, "seq_cst", "seq_cst", SCOPE>(place, old, new),
            [Relaxed, Relaxed | Release] => atomic_cmpxchg::<T, "relaxed", "relaxed", SCOPE>(place, old, new),
            [Release, Relaxed | Release] => atomic_cmpxchg::<T, "release", "relaxed", SCOPE>(place, old, new),
            [Relaxed | Acquire, _] => atomic_cmpxchg::<T, "acquire", "acquire", SCOPE>(place, old, new),
            [Release | AcqRel, _] => atomic_cmpxchg::<T, "acq_rel", "acquire", SCOPE>(place, old, new),
        }
    }
}

macro_rules! updates {
    ($value:ty, $scope:literal: $($method:ident $op:literal),*) => {$(
        /// Returns the value from before.
        #[inline(always)]
        pub fn $method(&self, value: $value, order: AtomicOrdering) -> $value {
            unsafe { update::<$value, $op, $scope>(self.0.get(), value, order) }
        }
    )*};
}

macro_rules! atomics {
    ($scope:literal: $($name:ident($value:ty))*) => {$(
        #[doc = concat!("An atomic `", stringify!($value), "` of ", $scope, " scope.")]
        #[repr(transparent)]
        pub struct $name(UnsafeCell<$value>);

        unsafe impl Sync for $name {}

        impl $name {
            #[inline(always)]
            pub const fn new(value: $value) -> Self {
                Self(UnsafeCell::new(value))
            }

            /// # Safety
            /// `ptr` must be valid for `'a`, and meanwhile be used only atomically and within this scope.
            #[inline(always)]
            pub const unsafe fn from_ptr<'a>(ptr: *mut $value) -> &'a Self {
                unsafe { &*ptr.cast() }
            }

            #[inline(always)]
            pub fn load(&self, order: AtomicOrdering) -> $value {
                unsafe { load::<$value, $scope>(self.0.get(), order) }
            }

            #[inline(always)]
            pub fn store(&self, value: $value, order: AtomicOrdering) {
                unsafe { store::<$value, $scope>(self.0.get(), value, order) }
            }

            updates!($value, $scope: swap "xchg", fetch_add "add", fetch_sub "sub");
        }
    )*};
}

macro_rules! integer_atomics {
    ($scope:literal: $($name:ident($value:ty))*) => {$(
        atomics!($scope: $name($value));

        impl $name {
            updates!($value, $scope: fetch_and "and", fetch_or "or", fetch_xor "xor", fetch_min "min", fetch_max "max");

            #[inline(always)]
            pub fn compare_exchange(
                &self, current: $value, new: $value, success: AtomicOrdering, failure: AtomicOrdering,
            ) -> Result<$value, $value> {
                match unsafe { exchange::<$value, $scope>(self.0.get(), current, new, [success, failure]) } {
                    (old, true) => Ok(old),
                    (old, false) => Err(old),
                }
            }
        }
    )*};
}

integer_atomics!("block": BlockAtomicU32(u32) BlockAtomicI32(i32) BlockAtomicU64(u64) BlockAtomicI64(i64));
integer_atomics!("device": DeviceAtomicU32(u32) DeviceAtomicI32(i32) DeviceAtomicU64(u64) DeviceAtomicI64(i64));
integer_atomics!("system": SystemAtomicU32(u32) SystemAtomicI32(i32) SystemAtomicU64(u64) SystemAtomicI64(i64));
atomics!("block": BlockAtomicF16(f16) BlockAtomicF32(f32) BlockAtomicF64(f64));
atomics!("device": DeviceAtomicF16(f16) DeviceAtomicF32(f32) DeviceAtomicF64(f64));
atomics!("system": SystemAtomicF16(f16) SystemAtomicF32(f32) SystemAtomicF64(f64));

functions! {
    /// Adds two `f16`s, each atomically and relaxed, and returns the old pair. `addr` must be in global memory.
    unsafe fn atom_add_f16x2(addr: *mut u32, val: u32) -> u32 = atomic_add_pair::<"f16x2">(addr, val);
    /// The same for two `bf16`s.
    unsafe fn atom_add_bf16x2(addr: *mut u32, val: u32) -> u32 = atomic_add_pair::<"bf16x2">(addr, val);
}
