//! Rows and columns of a row-major matrix that is only read.

use core::marker::PhantomData;

macro_rules! always_copy {
    ($($view:ident)*) => {$(
        impl<T> Copy for $view<'_, T> {}

        impl<T> Clone for $view<'_, T> {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}

always_copy!(MatrixView32 RowView32 ColView32);

pub struct MatrixView32<'a, T> {
    elements: &'a [T],
    stride: u32,
}

impl<'a, T> MatrixView32<'a, T> {
    functions! {
        fn new(elements: &'a [T], stride: u32) -> Self = Self { elements, stride };
        fn stride(&self) -> u32 = self.stride;
        fn len(&self) -> usize = self.elements.len();
        fn is_empty(&self) -> bool = self.elements.is_empty();

        /// The first `cols` elements of a row, if there are any and all exist.
        fn row(&self, row: u32, cols: u32) -> Option<RowView32<'a, T>> = {
            let start = row as usize * self.stride as usize;
            let fits = 0 < cols && cols <= self.stride && start + cols as usize <= self.len();
            if fits {
                Some(RowView32(ColView32::over(unsafe { self.elements.as_ptr().add(start) }, 1, cols)))
            } else {
                None
            }
        };
        /// The first `rows` elements of a column, if there are any and all exist.
        fn col(&self, col: u32, rows: u32) -> Option<ColView32<'a, T>> = {
            let last = rows.wrapping_sub(1) as usize * self.stride as usize + col as usize;
            let fits = 0 < rows && col < self.stride && last < self.len();
            if fits {
                Some(ColView32::over(unsafe { self.elements.as_ptr().add(col as usize) }, self.stride, rows))
            } else {
                None
            }
        };
    }
}

#[xmir::device_only]
pub struct ColView32<'a, T> {
    first: *const T,
    stride: u32,
    len: u32,
    marker: PhantomData<&'a T>,
}

impl<'a, T> ColView32<'a, T> {
    #[inline(always)]
    const fn over(first: *const T, stride: u32, len: u32) -> Self {
        Self { first, stride, len, marker: PhantomData }
    }

    #[inline(always)]
    pub const fn empty() -> Self {
        Self::over(core::ptr::null(), 0, 0)
    }

    functions! {
        fn iter(&self) -> ColViewIter32<'a, T> = ColViewIter32(*self, 0);
        fn len(&self) -> u32 = self.len;
        fn is_empty(&self) -> bool = self.len == 0;
        fn stride(&self) -> u32 = self.stride;
    }
}

impl<T: Copy> ColView32<'_, T> {
    functions! {
        fn get(&self, index: u32) -> Option<T> =
            if index < self.len {
                Some(unsafe { *self.first.add(index as usize * self.stride as usize) })
            } else {
                None
            };
    }
}

/// A column whose stride is 1.
pub struct RowView32<'a, T>(ColView32<'a, T>);

impl<'a, T> RowView32<'a, T> {
    #[inline(always)]
    pub const fn empty() -> Self {
        Self(ColView32::empty())
    }

    functions! {
        fn iter(&self) -> RowViewIter32<'a, T> = RowViewIter32(*self, 0);
        fn len(&self) -> u32 = self.0.len;
        fn is_empty(&self) -> bool = self.0.len == 0;
        /// The pairs of a dot product, if the lengths agree.
        fn zip_exact(self, col: ColView32<'a, T>) -> Option<ZipView32<'a, T>> =
            if self.len() == col.len { Some(ZipView32(Pairs(self, col), 0)) } else { None };
    }
}

impl<T: Copy> RowView32<'_, T> {
    functions! {
        fn get(&self, index: u32) -> Option<T> = ColView32 { stride: 1, ..self.0 }.get(index);
    }
}

struct Pairs<'a, T>(RowView32<'a, T>, ColView32<'a, T>);

impl<T: Copy> Pairs<'_, T> {
    #[inline(always)]
    fn get(&self, index: u32) -> Option<(T, T)> {
        Some((self.0.get(index)?, ColView32 { len: self.0.len(), ..self.1 }.get(index)?))
    }
}

macro_rules! iterators {
    ($($iterator:ident($view:ident) -> $item:ty;)*) => {$(
        pub struct $iterator<'a, T>($view<'a, T>, u32);

        impl<T: Copy> Iterator for $iterator<'_, T> {
            type Item = $item;

            #[inline(always)]
            fn next(&mut self) -> Option<$item> {
                let item = self.0.get(self.1)?;
                self.1 += 1;
                Some(item)
            }
        }
    )*};
}

iterators! {
    RowViewIter32(RowView32) -> T;
    ColViewIter32(ColView32) -> T;
    ZipView32(Pairs) -> (T, T);
}
