//! Indices that no two threads share. They are what makes `DisjointSlice::get_mut` safe.

use crate::disjoint::DisjointSlice;
use crate::launch::{Domain1, Domain2, LaunchContextRef, ThreadBound, U32Coordinates, has_at_most};
use crate::thread::{blockDim_x, blockDim_y, blockIdx_x, blockIdx_y, threadIdx_x, threadIdx_y};
use core::marker::PhantomData;

/// One element for each thread of a one-dimensional launch.
#[derive(Debug)]
pub enum Index1D {}
/// One element for each thread, in rows of `ROW_STRIDE`.
#[derive(Debug)]
pub enum Index2D<const ROW_STRIDE: usize> {}
/// One element for each thread, in rows whose width the launch gives.
#[derive(Debug)]
pub enum Runtime2DIndex {}
/// One element for each warp of a one-dimensional launch.
#[derive(Debug)]
pub enum WarpIndex {}

pub(crate) mod sealed {
    pub trait Sealed {}
}
use sealed::Sealed;

/// An index space whose indices are plain offsets.
pub trait FlatIndexSpace: Sealed {}
impl FlatIndexSpace for Index1D {}
impl<const ROW_STRIDE: usize> FlatIndexSpace for Index2D<ROW_STRIDE> {}
impl FlatIndexSpace for WarpIndex {}

/// An index space in which a thread finds its index with no further information.
pub trait IndexFormula: FlatIndexSpace + Sized {
    #[doc(hidden)]
    fn own_index<'kernel>() -> Option<ThreadIndex<'kernel, Self>>;
}

impl IndexFormula for Index1D {
    #[inline(always)]
    fn own_index<'kernel>() -> Option<ThreadIndex<'kernel, Self>> {
        Some(index_1d())
    }
}

impl<const ROW_STRIDE: usize> IndexFormula for Index2D<ROW_STRIDE> {
    #[inline(always)]
    fn own_index<'kernel>() -> Option<ThreadIndex<'kernel, Self>> {
        index_2d()
    }
}

/// An index that belongs to this thread alone.
#[derive(Debug)]
#[xmir::device_only]
pub struct ThreadIndex<'kernel, IndexSpace = Index1D> {
    // Validity is kept apart so that the optimiser still knows the offset's range.
    pub(crate) offset: usize,
    // Not a `bool`, whose niche would hide an `Option`'s tag from libNVVM's optimiser.
    valid: u8,
    marker: PhantomData<(ThreadBound<'kernel>, fn() -> IndexSpace)>,
}

impl<IndexSpace> ThreadIndex<'_, IndexSpace> {
    #[inline(always)]
    fn new(offset: usize, valid: bool) -> Self {
        Self { offset, valid: valid as u8, marker: PhantomData }
    }

    /// False if the launch has more dimensions than the index, so that threads would share it.
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.valid != 0
    }
}

impl<IndexSpace: FlatIndexSpace> ThreadIndex<'_, IndexSpace> {
    /// The offset, or `usize::MAX` if the index is not valid.
    #[inline(always)]
    pub fn get(&self) -> usize {
        if self.is_valid() { self.offset } else { usize::MAX }
    }

    #[inline(always)]
    pub fn in_bounds(&self, len: usize) -> bool {
        self.is_valid() && self.offset < len
    }
}

impl ThreadIndex<'_, Runtime2DIndex> {
    #[inline(always)]
    pub fn row(&self) -> usize {
        index_2d_row()
    }

    #[inline(always)]
    pub fn col(&self) -> usize {
        self.offset
    }
}

/// Whether an index of this rank differs between all threads. The launcher warns of a launch in which it does not.
#[inline(always)]
fn suits_launch<const RANK: u32>() -> bool {
    crate::__intrinsics::index_rank::<RANK>();
    has_at_most::<RANK>()
}

/// The thread's position along x in the whole grid.
#[inline(always)]
pub fn index_2d_col() -> usize {
    blockIdx_x() as usize * blockDim_x() as usize + threadIdx_x() as usize
}

/// The thread's position along y in the whole grid. It is below 2^26.
#[inline(always)]
pub fn index_2d_row() -> usize {
    (blockIdx_y() * blockDim_y() + threadIdx_y()) as usize
}

/// The thread's index in a one-dimensional launch. In any other launch it is not valid.
#[inline(always)]
pub fn index_1d<'kernel>() -> ThreadIndex<'kernel> {
    ThreadIndex::new(index_2d_col(), suits_launch::<1>())
}

/// `row * ROW_STRIDE + col`. `None` past the end of the row, or in a three-dimensional launch.
#[inline(always)]
pub fn index_2d<'kernel, const ROW_STRIDE: usize>() -> Option<ThreadIndex<'kernel, Index2D<ROW_STRIDE>>> {
    const { assert!(ROW_STRIDE <= 1 << 38, "expected a row stride of at most 2^38") };
    let col = index_2d_col();
    if suits_launch::<2>() && col < ROW_STRIDE {
        Some(ThreadIndex::new(index_2d_row() * ROW_STRIDE + col, true))
    } else {
        None
    }
}

/// The thread's row and column. `None` past the end of `slice`'s rows, or in a three-dimensional launch.
#[inline(always)]
pub fn index_2d_runtime<'kernel, T>(
    slice: &DisjointSlice<'_, T, Runtime2DIndex>,
) -> Option<ThreadIndex<'kernel, Runtime2DIndex>> {
    let col = index_2d_col();
    if suits_launch::<2>() && col < slice.row_width() as usize {
        Some(ThreadIndex::new(col, true))
    } else {
        None
    }
}

/// The warp's index in a one-dimensional launch, given to its first lane alone.
#[inline(always)]
pub fn warp_index<'kernel>() -> Option<ThreadIndex<'kernel, WarpIndex>> {
    let warp = blockIdx_x() as usize * blockDim_x().div_ceil(32) as usize + (threadIdx_x() / 32) as usize;
    if suits_launch::<1>() && threadIdx_x() % 32 == 0 { Some(ThreadIndex::new(warp, true)) } else { None }
}

/// A thread's index, under a contract that makes it unique and fit 32 bits.
#[derive(Debug)]
#[xmir::device_only]
pub struct ThreadIndex32<'kernel>(u32, ThreadBound<'kernel>);

impl ThreadIndex32<'_> {
    #[inline(always)]
    pub fn get(&self) -> u32 {
        self.0
    }
}

/// A thread's row and column, under a contract that makes them unique and fit 32 bits.
#[derive(Debug)]
#[xmir::device_only]
pub struct ThreadCoord2D32<'kernel>(u32, u32, ThreadBound<'kernel>);

impl ThreadCoord2D32<'_> {
    #[inline(always)]
    pub fn row(&self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub fn col(&self) -> u32 {
        self.1
    }
}

#[inline(always)]
pub fn index_1d_u32<'kernel>(
    _: LaunchContextRef<'kernel, Domain1, U32Coordinates>,
) -> ThreadIndex32<'kernel> {
    ThreadIndex32(blockIdx_x() * blockDim_x() + threadIdx_x(), PhantomData)
}

#[inline(always)]
pub fn coord_2d_u32<'kernel>(
    _: LaunchContextRef<'kernel, Domain2, U32Coordinates>,
) -> ThreadCoord2D32<'kernel> {
    ThreadCoord2D32(index_2d_row() as u32, blockIdx_x() * blockDim_x() + threadIdx_x(), PhantomData)
}
