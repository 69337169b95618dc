//! What types and intrinsics demand. Each kernel is sound if `bad` is 0; if it is 1, the marked line is not.
#![feature(core_intrinsics, portable_simd)]
#![allow(internal_features, deprecated, invalid_value, clashing_extern_declarations)]
use core::intrinsics::{self, simd};
use core::mem::{self, MaybeUninit, transmute};
use core::simd::prelude::*;
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_device::kernel;

trait Named {
    fn name(&self) -> u8 {
        1
    }
}
trait Scaled<T> {
    fn scale(&self) -> u8 {
        2
    }
}
trait Both: Named + Scaled<u8> {}
impl Named for u32 {}
impl<T> Scaled<T> for u32 {}
impl Both for u32 {}

fn words<T: ?Sized>(pointer: *const T) -> [*const (); 2] {
    unsafe { mem::transmute_copy(&pointer) }
}

#[kernel]
pub unsafe fn vtable_of_another_trait(bad: usize) {
    let parts = [words::<dyn Named + Send>(&5u32), words::<dyn Scaled<u8>>(&5u32)][bad];
    let _p: *const dyn Named = unsafe { transmute(parts) }; // UB: expected a vtable for `dyn Named`
}

#[kernel]
pub unsafe fn vtable_of_another_type_argument(bad: usize) {
    let scaled: &dyn Scaled<u8> = &5u32;
    match bad {
        0 => _ = unsafe { transmute::<_, *const dyn Scaled<u8>>(scaled) },
        _ => _ = unsafe { transmute::<_, *const dyn Scaled<u16>>(scaled) }, // UB: vtable for `dyn Scaled<u16>`
    }
}

#[kernel]
pub unsafe fn upcast_by_transmute(bad: usize) {
    let both: &dyn Both = &5u32;
    let (named, scaled): (&dyn Named, &dyn Scaled<u8>) = (both, both);
    let parts = [words(scaled), words(both)][bad];
    let again: &dyn Scaled<u8> = unsafe { transmute(parts) }; // UB: expected a vtable for `dyn Scaled<u8>`
    assert!(named.name() + again.scale() == 3);
}

#[kernel]
pub unsafe fn forged_vtable(bad: usize) {
    static FORGED: [usize; 4] = [0, 4, 4, 0];
    let [data, vtable] = words::<dyn Named>(&5u32);
    let parts = [data, [vtable, FORGED.as_ptr().cast()][bad]];
    let _p: *const dyn Named = unsafe { transmute(parts) }; // UB: expected a vtable
}

#[kernel]
pub unsafe fn wrapper_that_is_not_transparent(bad: usize) {
    #[repr(transparent)]
    struct Clear(u32);
    #[repr(C)]
    struct Solid(u32);
    let callee = [(|_| ()) as fn(Clear) as *const (), (|_| ()) as fn(Solid) as *const ()][bad];
    unsafe { transmute::<_, fn(u32)>(callee)(1) }; // UB: wrong signature: expected `.*Solid`
}

#[kernel]
pub unsafe fn wrong_calling_convention(bad: usize) {
    extern "C" fn foreign(_: &u8) {}
    fn native(_: &u8) {}
    let callee = [foreign as *const (), native as *const ()][bad];
    unsafe { transmute::<_, unsafe extern "C" fn(&u8)>(callee)(&1) }; // UB: expected `extern "Rust"`
}

#[kernel]
pub unsafe fn declaration_unlike_its_definition(bad: usize) {
    #[unsafe(no_mangle)]
    extern "C" fn doubled(x: u32) -> u32 {
        2 * x
    }
    unsafe extern "C" {
        #[link_name = "doubled"]
        fn right(x: u32) -> u32;
        #[link_name = "doubled"]
        fn wrong(x: f32) -> u32;
    }
    assert!(unsafe { if bad == 1 { wrong(4.0) } else { right(4) } } == 8); // UB: expected `u32` as the argument
}

#[kernel]
pub unsafe fn dangling_reference_behind_a_pointer(bad: usize) {
    let kept = 1u32;
    let gone = {
        let short = 2u32;
        &raw const short
    }; // NOTE: storage ended
    let pointers = [&raw const kept, gone];
    let reference = (&raw const pointers[bad]).cast::<&u32>();
    let _p = unsafe { &raw const **reference }; // UB: a dangling reference
}

#[kernel]
pub unsafe fn left_uninitialised(bad: usize) {
    match bad {
        0 => _ = unsafe { mem::uninitialized::<[MaybeUninit<u16>; 2]>() },
        _ => _ = unsafe { mem::uninitialized::<[u16; 2]>() }, // UB: uninitialised
    }
}

#[kernel]
pub unsafe fn zeroed_reference(bad: usize) {
    match bad {
        0 => _ = unsafe { mem::zeroed::<Option<&u8>>() },
        _ => _ = unsafe { mem::zeroed::<&u8>() }, // UB: invalid value: attempted to zero-initialize
    }
}

#[kernel]
pub unsafe fn swap_with_an_invalid_value(bad: usize) {
    let (mut a, mut b) = (0u8, 1 + bad as u8);
    unsafe { mem::swap::<bool>(transmute(&mut a), transmute(&mut b)) }; // UB: expected a bool
    assert!((a, b) == (1, 0));
}

#[kernel]
pub unsafe fn unchecked_range_past_a_subslice(bad: usize) {
    let a = [0u8; 8];
    let _s = unsafe { a[..4].get_unchecked(1..4 + bad) }; // UB: out-of-bounds range in `get_unchecked`
}

#[kernel]
pub unsafe fn unchecked_inclusive_range_past_a_subslice(bad: usize) {
    let mut a = [0u8; 8];
    let _s = unsafe { a[..4].get_unchecked_mut(..=3 + bad) }; // UB: out-of-bounds range
}

#[kernel]
pub unsafe fn unchecked_range_past_a_substring(bad: usize) {
    let _s = unsafe { "checker"[..4].get_unchecked(2..=3 + bad) }; // UB: out-of-bounds range
}

#[kernel]
pub unsafe fn acquire_load_from_read_only_memory(bad: usize) {
    static FIXED: u32 = 3;
    let atomic = unsafe { &*(&raw const FIXED).cast::<AtomicU32>() };
    atomic.load([Ordering::Relaxed, Ordering::Acquire][bad]); // UB: atomic load from read-only memory
}

#[kernel]
pub unsafe fn fast_math_of_a_nan(bad: usize) {
    let _x = unsafe { intrinsics::fadd_fast(1.0, [2.0, f32::NAN][bad]) }; // UB: `fadd_fast` .* not finite
}

#[kernel]
pub unsafe fn fast_math_that_overflows(bad: usize) {
    let _x = unsafe { intrinsics::fmul_fast(f64::MAX, [1.0, 2.0][bad]) }; // UB: `fmul_fast` .* not finite
}

#[kernel]
pub unsafe fn bits_in_common(bad: usize) {
    let _x = unsafe { intrinsics::disjoint_bitor(1, 2 + bad) }; // UB: a bit in common
}

#[kernel]
pub unsafe fn lane_shifted_too_far(bad: usize) {
    let distances = u32x2::from_array([0, 31 + bad as u32]);
    let _v = unsafe { simd::simd_shl(u32x2::splat(1), distances) }; // UB: a shift of 32 bits by 32
}

#[kernel]
pub unsafe fn lane_that_does_not_fit(bad: usize) {
    let floats = f32x2::from_array([0.5, 255.0 + bad as f32]);
    let _v: u8x2 = unsafe { floats.to_int_unchecked() }; // UB: cannot hold
}

#[kernel]
pub unsafe fn mask_with_a_partial_lane(bad: usize) {
    let mask = i32x2::from_array([0, -1 - bad as i32]);
    let _v = unsafe { simd::simd_select(mask, u32x2::splat(1), u32x2::splat(2)) }; // UB: lane of a SIMD mask
}
