//! Values that are the same in every thread.

use crate::thread;

/// A value that every thread of the launch agrees on. As a kernel parameter it is passed as a `T`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct Uniform<T>(T);

impl<T> Uniform<T> {
    /// # Safety
    /// Every thread must pass the same value.
    #[inline(always)]
    pub const unsafe fn new_unchecked(value: T) -> Self {
        Self(value)
    }
}

impl<T: Copy> Uniform<T> {
    #[inline(always)]
    pub const fn get(&self) -> T {
        self.0
    }
}

macro_rules! lifted {
    ($($method:ident)*) => {$(
        #[inline(always)]
        pub fn $method(self, other: Self) -> Self {
            Self(self.0.$method(other.0))
        }
    )*};
}

impl Uniform<u32> {
    lifted!(wrapping_add wrapping_sub wrapping_mul saturating_add saturating_sub min max);

    #[inline(always)]
    pub const fn wrapping_add_const<const C: u32>(self) -> Self {
        Self(self.0.wrapping_add(C))
    }

    #[inline(always)]
    pub const fn wrapping_mul_const<const C: u32>(self) -> Self {
        Self(self.0.wrapping_mul(C))
    }
}

macro_rules! launch_sizes {
    ($($name:ident = $register:ident;)*) => {$(
        #[inline(always)]
        pub fn $name() -> Uniform<u32> {
            Uniform(thread::$register())
        }
    )*};
}

launch_sizes! {
    block_dim_x = blockDim_x;
    block_dim_y = blockDim_y;
    block_dim_z = blockDim_z;
    grid_dim_x = gridDim_x;
    grid_dim_y = gridDim_y;
    grid_dim_z = gridDim_z;
}
