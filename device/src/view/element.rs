//! Single elements, and views of a length known at compile time.

use crate::{DisjointSlice, ThreadIndex32};

/// An index that is known to be below `N`.
#[xmir::index]
pub struct LocalIndex32<const N: usize>(u32);

impl<const N: usize> LocalIndex32<N> {
    #[inline(always)]
    pub const fn new(index: u32) -> Option<Self> {
        if (index as usize) < N { Some(Self(index)) } else { None }
    }

    #[inline(always)]
    pub const fn constant<const I: u32>() -> Self {
        const { assert!((I as usize) < N, "the index is outside the view") };
        Self(I)
    }

    #[inline(always)]
    pub const fn get(&self) -> u32 {
        self.0
    }
}

pub struct InBounds32<'a, T>(&'a T);
pub struct InBoundsMut32<'a, T>(pub(super) &'a mut T);

impl<T> InBounds32<'_, T> {
    functions! {
        fn get(&self) -> &T = self.0;
    }
}

impl<T: Copy> InBounds32<'_, T> {
    functions! {
        fn read(&self) -> T = *self.0;
    }
}

impl<T> InBoundsMut32<'_, T> {
    functions! {
        fn get(&self) -> &T = self.0;
        fn get_mut(&mut self) -> &mut T = self.0;
        fn write(&mut self, value: T) = *self.0 = value;
    }
}

impl<T: Copy> InBoundsMut32<'_, T> {
    functions! {
        fn read(&self) -> T = *self.0;
    }
}

macro_rules! static_views {
    ($($view:ident $element:ident $unchecked:ident $($mut:ident)?;)*) => {$(
        /// `N` elements in a row.
        pub struct $view<'a, T, const N: usize>(pub(super) &'a $($mut)? [T; N]);

        impl<'a, T, const N: usize> $view<'a, T, N> {
            functions! {
                /// `None` unless the slice has exactly `N` elements.
                fn from_slice(slice: &'a $($mut)? [T]) -> Option<Self> =
                    if N == 0 || N > u32::MAX as usize { None } else { slice.try_into().ok().map(Self) };
                fn at(&$($mut)? self, index: LocalIndex32<N>) -> $element<'_, T> =
                    $element(unsafe { self.0.$unchecked(index.0 as usize) });
                fn len(&self) -> u32 = N as u32;
                fn is_empty(&self) -> bool = false;
            }

            #[inline(always)]
            pub fn at_const<const I: u32>(&$($mut)? self) -> $element<'_, T> {
                self.at(LocalIndex32::constant::<I>())
            }
        }
    )*};
}

static_views! {
    StaticView32 InBounds32 get_unchecked;
    StaticViewMut32 InBoundsMut32 get_unchecked_mut mut;
}

impl<T> DisjointSlice<'_, T> {
    functions! {
        /// This thread's element, if it is in bounds.
        fn element_thread32(&mut self, thread: ThreadIndex32<'_>) -> Option<InBoundsMut32<'_, T>> =
            self.owned(thread.get() as usize, true).map(InBoundsMut32);
    }
}
