//! Row-major matrices of which each thread owns one rectangle.

use super::{InBoundsMut32, LocalIndex32};
use crate::disjoint::{SpaceLayout, index_spaces};
use crate::{DisjointSlice, ThreadCoord2D32};
use core::marker::PhantomData;

/// Tiles of `ROWS` by `COLS`, in rows of `ROW_STRIDE`.
pub enum RowMajorTiles<const ROWS: usize, const COLS: usize, const ROW_STRIDE: usize> {}
/// Tiles of `ROWS` by `COLS`, in rows whose width the launch gives.
pub enum RuntimeRowMajorTiles<const ROWS: usize, const COLS: usize> {}

index_spaces! {
    RowMajorTiles<ROWS, COLS, ROW_STRIDE> => ();
    RuntimeRowMajorTiles<ROWS, COLS> => u32;
}

#[xmir::device_only]
pub struct RuntimeTileMut32<'a, T, const ROWS: usize, const COLS: usize> {
    corner: *mut T,
    stride: u32,
    marker: PhantomData<&'a mut T>,
}

impl<'a, T, const ROWS: usize, const COLS: usize> RuntimeTileMut32<'a, T, ROWS, COLS> {
    /// The thread's tile, if it neither wraps round a row nor passes the end.
    #[inline(always)]
    fn of<Space: SpaceLayout>(
        slice: &'a mut DisjointSlice<'_, T, Space>,
        thread: ThreadCoord2D32<'_>,
        stride: u32,
    ) -> Option<Self> {
        const {
            assert!(
                0 < ROWS && ROWS < 1 << 31 && 0 < COLS && COLS < 1 << 31,
                "expected a tile of 1 to 2^31 rows and columns"
            )
        };
        let (top, left, width) =
            (thread.row() as usize * ROWS, thread.col() as usize * COLS, stride as usize);
        let (elements, bottom) = (slice.start(), top + (ROWS - 1));
        let fits =
            left + COLS <= width && bottom <= u32::MAX as usize && bottom * width + left + COLS <= slice.len;
        if size_of::<T>() == 0 || !fits {
            return None;
        }
        Some(Self { corner: unsafe { elements.add(top * width + left) }, stride, marker: PhantomData })
    }

    #[inline(always)]
    fn element(
        &mut self,
        row: LocalIndex32<ROWS>,
        col: LocalIndex32<COLS>,
        stride: usize,
    ) -> InBoundsMut32<'_, T> {
        InBoundsMut32(unsafe { &mut *self.corner.add(row.get() as usize * stride + col.get() as usize) })
    }

    functions! {
        fn at(&mut self, row: LocalIndex32<ROWS>, col: LocalIndex32<COLS>) -> InBoundsMut32<'_, T> =
            self.element(row, col, self.stride as usize);
        fn rows(&self) -> u32 = ROWS as u32;
        fn cols(&self) -> u32 = COLS as u32;
        fn stride(&self) -> u32 = self.stride;
    }

    #[inline(always)]
    pub fn at_const<const ROW: u32, const COL: u32>(&mut self) -> InBoundsMut32<'_, T> {
        self.at(LocalIndex32::constant::<ROW>(), LocalIndex32::constant::<COL>())
    }
}

pub struct StaticTileMut32<'a, T, const ROWS: usize, const COLS: usize, const ROW_STRIDE: usize>(
    RuntimeTileMut32<'a, T, ROWS, COLS>,
);

impl<T, const ROWS: usize, const COLS: usize, const ROW_STRIDE: usize>
    StaticTileMut32<'_, T, ROWS, COLS, ROW_STRIDE>
{
    functions! {
        fn at(&mut self, row: LocalIndex32<ROWS>, col: LocalIndex32<COLS>) -> InBoundsMut32<'_, T> =
            self.0.element(row, col, ROW_STRIDE);
        fn rows(&self) -> u32 = ROWS as u32;
        fn cols(&self) -> u32 = COLS as u32;
    }

    #[inline(always)]
    pub fn at_const<const ROW: u32, const COL: u32>(&mut self) -> InBoundsMut32<'_, T> {
        self.at(LocalIndex32::constant::<ROW>(), LocalIndex32::constant::<COL>())
    }
}

impl<T, const ROWS: usize, const COLS: usize, const ROW_STRIDE: usize>
    DisjointSlice<'_, T, RowMajorTiles<ROWS, COLS, ROW_STRIDE>>
{
    functions! {
        /// This thread's tile, if all of it is in bounds.
        fn tile_2d32(&mut self, thread: ThreadCoord2D32<'_>) -> Option<StaticTileMut32<'_, T, ROWS, COLS, ROW_STRIDE>> =
            {
            const { assert!(ROW_STRIDE <= u32::MAX as usize, "expected a row stride that fits 32 bits") };
            RuntimeTileMut32::of(self, thread, ROW_STRIDE as u32).map(StaticTileMut32)
        };
    }
}

impl<T, const ROWS: usize, const COLS: usize> DisjointSlice<'_, T, RuntimeRowMajorTiles<ROWS, COLS>> {
    functions! {
        /// This thread's tile, if all of it is in bounds.
        fn tile_2d32_rt(&mut self, thread: ThreadCoord2D32<'_>) -> Option<RuntimeTileMut32<'_, T, ROWS, COLS>> =
            RuntimeTileMut32::of(self, thread, self.width);
    }
}
