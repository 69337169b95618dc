//! A slice that many threads write, each to its own elements.

use crate::index::sealed::Sealed;
use crate::index::{FlatIndexSpace, Index1D, Index2D, IndexFormula, Runtime2DIndex, ThreadIndex, WarpIndex};
use core::marker::PhantomData;

/// An index space. `Data` is `u32` if its slices carry a row width, and otherwise `()`.
pub trait SpaceLayout: Sealed {
    type Data: Copy;
}

macro_rules! index_spaces {
    ($($space:ident $(<$($size:ident),*>)? => $data:ty;)*) => {$(
        impl$(<$(const $size: usize),*>)? $crate::index::sealed::Sealed for $space$(<$($size),*>)? {}

        impl$(<$(const $size: usize),*>)? $crate::disjoint::SpaceLayout for $space$(<$($size),*>)? {
            type Data = $data;
        }
    )*};
}
pub(crate) use index_spaces;

index_spaces! {
    Index1D => ();
    Index2D<ROW_STRIDE> => ();
    WarpIndex => ();
    Runtime2DIndex => u32;
}

/// A mutable slice of which each thread may safely borrow only the part that its index names.
#[repr(C)]
pub struct DisjointSlice<'a, T, IndexSpace: SpaceLayout = Index1D> {
    pub(crate) ptr: *mut T,
    pub(crate) len: usize,
    pub(crate) width: IndexSpace::Data,
    marker: PhantomData<(&'a mut [T], fn() -> IndexSpace)>,
}

unsafe impl<T: Send, IndexSpace: SpaceLayout> Send for DisjointSlice<'_, T, IndexSpace> {}

impl<T, IndexSpace: SpaceLayout> DisjointSlice<'_, T, IndexSpace> {
    /// # Safety
    /// `ptr` must be non-null and valid for `len` elements, which nothing else touches. Every thread
    /// that uses them must pass the same arguments.
    #[inline(always)]
    pub unsafe fn from_raw_parts_with_space(ptr: *mut T, len: usize, space: IndexSpace::Data) -> Self {
        Self { ptr, len, width: space, marker: PhantomData }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.ptr
    }

    /// # Safety
    /// `index` must be in bounds, and no other thread may touch that element meanwhile.
    #[inline(always)]
    pub unsafe fn get_unchecked_mut(&mut self, index: usize) -> &mut T {
        unsafe { &mut *self.ptr.add(index) }
    }

    /// The first element. Call this before any branch: only then does the optimiser keep the promise, and
    /// spare an `Option` of a reference its test for null.
    #[inline(always)]
    pub(crate) fn start(&self) -> *mut T {
        unsafe { core::hint::assert_unchecked(!self.ptr.is_null()) };
        self.ptr
    }

    /// The element at an offset that is this thread's alone, if `is_valid`.
    #[inline(always)]
    pub(crate) fn owned(&mut self, offset: usize, is_valid: bool) -> Option<&mut T> {
        let start = self.start();
        // Elements of no size all have one address, so no thread has one to itself.
        if size_of::<T>() != 0 && is_valid && offset < self.len {
            Some(unsafe { &mut *start.add(offset) })
        } else {
            None
        }
    }
}

impl<'a, T, IndexSpace: SpaceLayout<Data = ()>> DisjointSlice<'a, T, IndexSpace> {
    /// # Safety
    /// As for `from_raw_parts_with_space`.
    #[inline(always)]
    pub unsafe fn from_raw_parts(ptr: *mut T, len: usize) -> Self {
        unsafe { Self::from_raw_parts_with_space(ptr, len, ()) }
    }

    /// # Safety
    /// As for `from_raw_parts_with_space`.
    #[inline(always)]
    pub unsafe fn from_mut_slice(slice: &'a mut [T]) -> Self {
        unsafe { Self::from_raw_parts(slice.as_mut_ptr(), slice.len()) }
    }
}

impl<T, IndexSpace: SpaceLayout<Data = u32>> DisjointSlice<'_, T, IndexSpace> {
    #[inline(always)]
    pub fn row_width(&self) -> u32 {
        self.width
    }
}

impl<T, IndexSpace: FlatIndexSpace + SpaceLayout> DisjointSlice<'_, T, IndexSpace> {
    /// This thread's element, if the index is valid and in bounds.
    #[inline(always)]
    pub fn get_mut(&mut self, index: ThreadIndex<'_, IndexSpace>) -> Option<&mut T> {
        self.owned(index.offset, index.is_valid())
    }
}

impl<T> DisjointSlice<'_, T, Runtime2DIndex> {
    /// This thread's element, if its row and column are in bounds.
    #[inline(always)]
    pub fn get_mut(&mut self, index: ThreadIndex<'_, Runtime2DIndex>) -> Option<&mut T> {
        let width = self.width as usize;
        self.owned(index.row() * width + index.col(), index.col() < width)
    }
}

impl<T, IndexSpace: IndexFormula + SpaceLayout> DisjointSlice<'_, T, IndexSpace> {
    /// This thread's element together with its index.
    #[inline(always)]
    pub fn get_mut_indexed<'kernel>(&mut self) -> Option<(&mut T, ThreadIndex<'kernel, IndexSpace>)> {
        self.start();
        let index = IndexSpace::own_index()?;
        Some((self.owned(index.offset, index.is_valid())?, index))
    }
}
