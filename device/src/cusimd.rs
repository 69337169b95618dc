//! A few numbers held in registers, with named components. For wide loads see `vector`.

pub trait SimdElement: Copy {}

macro_rules! elements {
    ($($element:ty)*) => {$(impl SimdElement for $element {})*};
}

elements!(u16 i16 u32 i32 u64 i64 f32 f64);

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CuSimd<T: SimdElement, const N: usize> {
    pub data: [T; N],
}

pub type Float2 = CuSimd<f32, 2>;
pub type Float4 = CuSimd<f32, 4>;
pub type Double2 = CuSimd<f64, 2>;
pub type Int2 = CuSimd<i32, 2>;
pub type Int4 = CuSimd<i32, 4>;
pub type Uint2 = CuSimd<u32, 2>;
pub type Uint4 = CuSimd<u32, 4>;

impl<T: SimdElement, const N: usize> CuSimd<T, N> {
    #[inline(always)]
    pub const fn new(data: [T; N]) -> Self {
        Self { data }
    }

    #[inline(always)]
    pub const fn get<const I: usize>(&self) -> T {
        const { assert!(I < N, "the component is outside the vector") };
        self.data[I]
    }

    functions! {
        fn at(&self, index: usize) -> T = self.data[index];
        fn to_array(self) -> [T; N] = self.data;
        fn len(&self) -> usize = N;
        fn is_empty(&self) -> bool = N == 0;
        fn x(&self) -> T = self.get::<0>();
        fn y(&self) -> T = self.get::<1>();
        fn z(&self) -> T = self.get::<2>();
        fn w(&self) -> T = self.get::<3>();
        fn xy(self) -> (T, T) = (self.x(), self.y());
        fn xyzw(self) -> (T, T, T, T) = (self.x(), self.y(), self.z(), self.w());
    }
}

impl<T: SimdElement> CuSimd<T, 4> {
    functions! {
        fn lo(&self) -> CuSimd<T, 2> = CuSimd::new([self.x(), self.y()]);
        fn hi(&self) -> CuSimd<T, 2> = CuSimd::new([self.z(), self.w()]);
    }
}

impl<T: SimdElement, const N: usize> core::ops::Index<usize> for CuSimd<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.data[index]
    }
}

impl<T: SimdElement + Default, const N: usize> Default for CuSimd<T, N> {
    #[inline(always)]
    fn default() -> Self {
        Self::new([T::default(); N])
    }
}
