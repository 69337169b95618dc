//! Memory that the threads of one block share.

use crate::__intrinsics;
use crate::placement::{Align, Aligned, InShared, check_alignment};
use core::cell::UnsafeCell;
use core::marker::{PhantomData, PhantomPinned};
use core::mem::MaybeUninit;
use core::ops::{Index, IndexMut};

/// The type of a `static mut` that lives in shared memory. Each block starts with its own, uninitialised.
///
/// `ALIGN` raises the alignment, in bytes.
#[repr(C)]
#[xmir::device_only]
pub struct SharedArray<T, const N: usize, const ALIGN: usize = 0> {
    alignment: [<Align<ALIGN> as Aligned>::Unit; 0],
    elements: UnsafeCell<MaybeUninit<[T; N]>>,
    // Every thread holds a `&mut` to the whole array at once. rustc takes none to a pinned type to be unique.
    markers: (InShared, PhantomPinned),
}

impl<T, const N: usize, const ALIGN: usize> SharedArray<T, N, ALIGN> {
    pub const UNINIT: Self = {
        check_alignment(ALIGN);
        Self {
            alignment: [],
            elements: UnsafeCell::new(MaybeUninit::uninit()),
            markers: (InShared, PhantomPinned),
        }
    };

    pub const fn len() -> usize {
        N
    }

    pub const fn is_empty() -> bool {
        N == 0
    }

    pub const fn alignment() -> usize {
        ALIGN
    }

    #[inline(always)]
    pub fn as_ptr(&self) -> *const T {
        (&raw const *self).cast()
    }

    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        (&raw mut *self).cast()
    }

    /// The first element, without making a reference.
    ///
    /// # Safety
    /// `shared` must point to a `SharedArray` static.
    #[inline(always)]
    pub unsafe fn as_raw_mut_ptr(shared: *mut Self) -> *mut T {
        shared.cast()
    }
}

impl<T, const N: usize, const ALIGN: usize> Index<usize> for SharedArray<T, N, ALIGN> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        unsafe { &(*(&raw const *self).cast::<[T; N]>())[index] }
    }
}

impl<T, const N: usize, const ALIGN: usize> IndexMut<usize> for SharedArray<T, N, ALIGN> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        unsafe { &mut (*(&raw mut *self).cast::<[T; N]>())[index] }
    }
}

/// The shared memory whose size the launch gives. All uses in a kernel start at one address.
#[derive(Clone, Copy)]
pub struct DynamicSharedArray<T, const ALIGN: usize = 16>(PhantomData<UnsafeCell<T>>);

impl<T, const ALIGN: usize> DynamicSharedArray<T, ALIGN> {
    pub const fn alignment() -> usize {
        ALIGN
    }

    #[inline(always)]
    pub fn get() -> *mut T {
        Self::get_raw().cast()
    }

    #[inline(always)]
    pub fn get_raw() -> *mut u8 {
        const { check_alignment(ALIGN) };
        const {
            assert!(
                align_of::<T>() <= 16 || align_of::<T>() <= ALIGN,
                "expected `ALIGN` to be at least the element's alignment"
            )
        };
        __intrinsics::dynamic_shared::<ALIGN>()
    }

    #[inline(always)]
    pub fn offset(byte_offset: usize) -> *mut T {
        Self::get_raw().wrapping_add(byte_offset).cast()
    }
}

special_registers! {
    /// The bytes of dynamic shared memory in this launch.
    dynamic_smem_size = "dynamic_smem_size";
    total_smem_size = "total_smem_size";
}

/// The address that PTX's `.shared` instructions take.
///
/// # Safety
/// `ptr` must point into this block's shared memory.
#[inline(always)]
pub unsafe fn cvta_generic_to_shared_offset(ptr: *const u8) -> u64 {
    unsafe { __intrinsics::shared_address(ptr) as u64 }
}
