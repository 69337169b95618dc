//! What types and intrinsics demand. Each kernel is sound if `bad` is 0; if it is 1, the marked line is not.
// RUN: mir-run %s --device check --verify-diagnostics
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

// launch: vtable_of_another_trait 0
// launch: vtable_of_another_trait 1
#[kernel]
pub unsafe fn vtable_of_another_trait(bad: usize) {
    let parts = [words::<dyn Named + Send>(&5u32), words::<dyn Scaled<u8>>(&5u32)][bad];
    // expected-error @below {{invalid value: expected a vtable for `dyn Named`, got another trait's}}
    let _p: *const dyn Named = unsafe { transmute(parts) };
}

// launch: vtable_of_another_type_argument 0
// launch: vtable_of_another_type_argument 1
#[kernel]
pub unsafe fn vtable_of_another_type_argument(bad: usize) {
    let scaled: &dyn Scaled<u8> = &5u32;
    match bad {
        0 => _ = unsafe { transmute::<_, *const dyn Scaled<u8>>(scaled) },
        // expected-error @below {{invalid value: expected a vtable for `dyn Scaled<u16>`, got another trait's}}
        _ => _ = unsafe { transmute::<_, *const dyn Scaled<u16>>(scaled) },
    }
}

// launch: upcast_by_transmute 0
// launch: upcast_by_transmute 1
#[kernel]
pub unsafe fn upcast_by_transmute(bad: usize) {
    let both: &dyn Both = &5u32;
    let (named, scaled): (&dyn Named, &dyn Scaled<u8>) = (both, both);
    let parts = [words(scaled), words(both)][bad];
    // expected-error @below {{invalid value: expected a vtable for `dyn Scaled<u8>`, got another trait's}}
    let again: &dyn Scaled<u8> = unsafe { transmute(parts) };
    assert!(named.name() + again.scale() == 3);
}

// launch: forged_vtable 0
// launch: forged_vtable 1
#[kernel]
pub unsafe fn forged_vtable(bad: usize) {
    static FORGED: [usize; 4] = [0, 4, 4, 0];
    let [data, vtable] = words::<dyn Named>(&5u32);
    let parts = [data, [vtable, FORGED.as_ptr().cast()][bad]];
    // expected-error-re @below {{invalid value: expected a vtable, got {{0x[0-9a-f]+}}}}
    let _p: *const dyn Named = unsafe { transmute(parts) };
}

// launch: wrapper_that_is_not_transparent 0
// launch: wrapper_that_is_not_transparent 1
#[kernel]
pub unsafe fn wrapper_that_is_not_transparent(bad: usize) {
    #[repr(transparent)]
    struct Clear(u32);
    #[repr(C)]
    struct Solid(u32);
    let callee = [(|_| ()) as fn(Clear) as *const (), (|_| ()) as fn(Solid) as *const ()][bad];
    // expected-error @below {{call with the wrong signature: expected `Solid` as the argument, got `u32`}}
    unsafe { transmute::<_, fn(u32)>(callee)(1) };
}

// launch: wrong_calling_convention 0
// launch: wrong_calling_convention 1
#[kernel]
pub unsafe fn wrong_calling_convention(bad: usize) {
    extern "C" fn foreign(_: &u8) {}
    fn native(_: &u8) {}
    let callee = [foreign as *const (), native as *const ()][bad];
    // expected-error @below {{call with the wrong signature: expected `extern "Rust"`, got `extern "C"`}}
    unsafe { transmute::<_, unsafe extern "C" fn(&u8)>(callee)(&1) };
}

// launch: declaration_unlike_its_definition 0
// launch: declaration_unlike_its_definition 1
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
    // expected-error @below {{call with the wrong signature: expected `u32` as the argument, got `f32`}}
    assert!(unsafe { if bad == 1 { wrong(4.0) } else { right(4) } } == 8);
}

// launch: dangling_reference_behind_a_pointer 0
// launch: dangling_reference_behind_a_pointer 1
#[kernel]
pub unsafe fn dangling_reference_behind_a_pointer(bad: usize) {
    let kept = 1u32;
    let gone = {
        let short = 2u32;
        &raw const short
    }; // expected-note {{its storage ended here}}
    let pointers = [&raw const kept, gone];
    let reference = (&raw const pointers[bad]).cast::<&u32>();
    // expected-error @below {{invalid value: a dangling reference: the stack slot `short` is dead}}
    let _p = unsafe { &raw const **reference };
}

// launch: left_uninitialised 0
// launch: left_uninitialised 1
#[kernel]
pub unsafe fn left_uninitialised(bad: usize) {
    match bad {
        0 => _ = unsafe { mem::uninitialized::<[MaybeUninit<u16>; 2]>() },
        // expected-error @below {{read of uninitialised memory at offset 0 of a stack slot, as an array}}
        _ => _ = unsafe { mem::uninitialized::<[u16; 2]>() },
    }
}

// launch: zeroed_reference 0
// launch: zeroed_reference 1
#[kernel]
pub unsafe fn zeroed_reference(bad: usize) {
    match bad {
        0 => _ = unsafe { mem::zeroed::<Option<&u8>>() },
        // expected-error @below {{invalid value: attempted to zero-initialize type `&u8`, which is invalid}}
        _ => _ = unsafe { mem::zeroed::<&u8>() },
    }
}

// launch: swap_with_an_invalid_value 0
// launch: swap_with_an_invalid_value 1
#[kernel]
pub unsafe fn swap_with_an_invalid_value(bad: usize) {
    let (mut a, mut b) = (0u8, 1 + bad as u8);
    // expected-error @below {{invalid value: expected a bool, got 0x02}}
    unsafe { mem::swap::<bool>(transmute(&mut a), transmute(&mut b)) };
    assert!((a, b) == (1, 0));
}

// launch: unchecked_range_past_a_subslice 0
// launch: unchecked_range_past_a_subslice 1
#[kernel]
pub unsafe fn unchecked_range_past_a_subslice(bad: usize) {
    let a = [0u8; 8];
    // expected-error @below {{out-of-bounds range in `get_unchecked`}}
    let _s = unsafe { a[..4].get_unchecked(1..4 + bad) };
}

// launch: unchecked_inclusive_range_past_a_subslice 0
// launch: unchecked_inclusive_range_past_a_subslice 1
#[kernel]
pub unsafe fn unchecked_inclusive_range_past_a_subslice(bad: usize) {
    let mut a = [0u8; 8];
    // expected-error @below {{out-of-bounds range in `get_unchecked_mut`}}
    let _s = unsafe { a[..4].get_unchecked_mut(..=3 + bad) };
}

// launch: unchecked_range_past_a_substring 0
// launch: unchecked_range_past_a_substring 1
#[kernel]
pub unsafe fn unchecked_range_past_a_substring(bad: usize) {
    // expected-error @below {{out-of-bounds range in `get_unchecked`}}
    let _s = unsafe { "checker"[..4].get_unchecked(2..=3 + bad) };
}

// launch: acquire_load_from_read_only_memory 0
// launch: acquire_load_from_read_only_memory 1
#[kernel]
pub unsafe fn acquire_load_from_read_only_memory(bad: usize) {
    static FIXED: u32 = 3;
    let atomic = unsafe { &*(&raw const FIXED).cast::<AtomicU32>() };
    // expected-error @below {{atomic load from read-only memory, which must be relaxed and of at most 8 bytes}}
    atomic.load([Ordering::Relaxed, Ordering::Acquire][bad]);
}

// launch: fast_math_of_a_nan 0
// launch: fast_math_of_a_nan 1
#[kernel]
pub unsafe fn fast_math_of_a_nan(bad: usize) {
    // expected-error @below {{`fadd_fast` takes or gives a value that is not finite}}
    let _x = unsafe { intrinsics::fadd_fast(1.0, [2.0, f32::NAN][bad]) };
}

// launch: fast_math_that_overflows 0
// launch: fast_math_that_overflows 1
#[kernel]
pub unsafe fn fast_math_that_overflows(bad: usize) {
    // expected-error @below {{`fmul_fast` takes or gives a value that is not finite}}
    let _x = unsafe { intrinsics::fmul_fast(f64::MAX, [1.0, 2.0][bad]) };
}

// launch: bits_in_common 0
// launch: bits_in_common 1
#[kernel]
pub unsafe fn bits_in_common(bad: usize) {
    // expected-error @below {{`disjoint_bitor` of values that have a bit in common}}
    let _x = unsafe { intrinsics::disjoint_bitor(1, 2 + bad) };
}

// launch: lane_shifted_too_far 0
// launch: lane_shifted_too_far 1
#[kernel]
pub unsafe fn lane_shifted_too_far(bad: usize) {
    let distances = u32x2::from_array([0, 31 + bad as u32]);
    // expected-error @below {{overflow in `unchecked_shl`: a shift of 32 bits by 32}}
    let _v = unsafe { simd::simd_shl(u32x2::splat(1), distances) };
}

// launch: lane_that_does_not_fit 0
// launch: lane_that_does_not_fit 1
#[kernel]
pub unsafe fn lane_that_does_not_fit(bad: usize) {
    let floats = f32x2::from_array([0.5, 255.0 + bad as f32]);
    // expected-error @below {{`float_to_int_unchecked` of 256.0, which ui8 cannot hold}}
    let _v: u8x2 = unsafe { floats.to_int_unchecked() };
}

// launch: mask_with_a_partial_lane 0
// launch: mask_with_a_partial_lane 1
#[kernel]
pub unsafe fn mask_with_a_partial_lane(bad: usize) {
    let mask = i32x2::from_array([0, -1 - bad as i32]);
    // expected-error @below {{invalid value: expected all or no bits set in a lane of a SIMD mask}}
    let _v = unsafe { simd::simd_select(mask, u32x2::splat(1), u32x2::splat(2)) };
}
