//! Small arrays whose alignment lets one instruction load or store them.

/// # Safety
/// The type must be exactly `LANES` values of `Elem`, with no padding.
pub unsafe trait Vector: Copy {
    type Elem: Copy;
    const LANES: usize;
}

macro_rules! vectors {
    ($($name:ident [$element:ty; $lanes:literal] align $bytes:literal;)*) => {$(
        #[repr(C, align($bytes))]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name(pub [$element; $lanes]);

        unsafe impl Vector for $name {
            type Elem = $element;
            const LANES: usize = $lanes;
        }

        // SAFETY: it is an array of numbers.
        unsafe impl crate::Plain for $name {}

        impl $name {
            #[inline(always)]
            pub const fn new(lanes: [$element; $lanes]) -> Self {
                Self(lanes)
            }

            #[inline(always)]
            pub const fn splat(value: $element) -> Self {
                Self([value; $lanes])
            }

            #[inline(always)]
            pub const fn to_array(self) -> [$element; $lanes] {
                self.0
            }

            functions! {
                fn as_slice(&self) -> &[$element] = &self.0;
                fn as_mut_slice(&mut self) -> &mut [$element] = &mut self.0;
            }
        }
    )*};
}

vectors! {
    F32x2 [f32; 2] align 8;
    F32x4 [f32; 4] align 16;
    F64x2 [f64; 2] align 16;
    U32x2 [u32; 2] align 8;
    U32x4 [u32; 4] align 16;
    U16x4 [u16; 4] align 8;
    U16x8 [u16; 8] align 16;
}

/// Whether `slice` is aligned for `V` and holds a whole number of them.
#[inline(always)]
pub fn is_viewable<V: Vector>(slice: &[V::Elem]) -> bool {
    const {
        assert!(
            size_of::<V>() > 0 && size_of::<V>() == V::LANES * size_of::<V::Elem>(),
            "a vector must be its lanes alone"
        )
    };
    slice.is_empty() || slice.len() % V::LANES == 0 && slice.as_ptr().cast::<V>().is_aligned()
}

/// The same memory as vectors, if `is_viewable`.
#[inline(always)]
pub fn as_vectors<V: Vector>(slice: &[V::Elem]) -> Option<&[V]> {
    if slice.is_empty() {
        return Some(&[]);
    }
    is_viewable::<V>(slice)
        .then(|| unsafe { core::slice::from_raw_parts(slice.as_ptr().cast(), slice.len() / V::LANES) })
}

/// The same memory as vectors, if `is_viewable`.
#[inline(always)]
pub fn as_vectors_mut<V: Vector>(slice: &mut [V::Elem]) -> Option<&mut [V]> {
    if slice.is_empty() {
        return Some(&mut []);
    }
    let (viewable, count) = (is_viewable::<V>(slice), slice.len() / V::LANES);
    viewable.then(|| unsafe { core::slice::from_raw_parts_mut(slice.as_mut_ptr().cast(), count) })
}
