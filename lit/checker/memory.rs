//! Each kernel is sound if `bad` is 0. If it is 1, the marked line has undefined behaviour.
// RUN: mir-run %s --device check --verify-diagnostics
#![feature(core_intrinsics)]
#![allow(internal_features, invalid_reference_casting, dangling_pointers_from_locals)]
use core::hint::{assert_unchecked, unreachable_unchecked};
use core::mem::{MaybeUninit, transmute};
use core::num::NonZeroU32;
use core::ptr;
use cuda_device::kernel;

// launch: read_past_the_end 0
// launch: read_past_the_end 1
#[kernel]
pub unsafe fn read_past_the_end(bad: usize) {
    let a = [1u32, 2, 3];
    // expected-error @below {{out-of-bounds read: 4 bytes from offset 12 of the stack slot `a`, which has 12}}
    let _x = unsafe { *a.as_ptr().add(2 + bad) };
}

// launch: write_before_the_start 0
// launch: write_before_the_start 1
#[kernel]
pub unsafe fn write_before_the_start(bad: usize) {
    let mut a = [1u32, 2, 3];
    // expected-error @below {{out-of-bounds write: 4 bytes from offset -4 of the stack slot `a`, which has 12}}
    unsafe { *a.as_mut_ptr().wrapping_sub(bad) = 0 };
}

// launch: unchecked_index 0
// launch: unchecked_index 1
#[kernel]
pub unsafe fn unchecked_index(bad: usize) {
    let a = [1u32, 2, 3];
    // expected-error @below {{out-of-bounds index in `core::slice::<impl [u32]>::get_unchecked::<usize>`}}
    let _x = unsafe { *a.get_unchecked(2 + bad) };
}

// launch: misaligned_read 0
// launch: misaligned_read 1
#[kernel]
pub unsafe fn misaligned_read(bad: usize) {
    let a = [0u32; 3];
    // expected-error @below {{misaligned read: expected alignment 4, got 1}}
    let _x = unsafe { *a.as_ptr().byte_add(4 + bad) };
}

// launch: aligned_only_by_luck 0
// launch: aligned_only_by_luck 1
#[kernel]
pub unsafe fn aligned_only_by_luck(bad: usize) {
    let (bytes, word) = ([0u8; 4], 0u32);
    let p = if bad == 1 { bytes.as_ptr().cast() } else { &raw const word };
    let _x = unsafe { *p }; // expected-error {{misaligned read: expected alignment 4, got 1}}
}

// launch: alignment_that_was_never_tested 0
// launch: alignment_that_was_never_tested 1
#[kernel]
pub unsafe fn alignment_that_was_never_tested(bad: usize) {
    let bytes = [0u8; 4];
    let skip = if bad == 1 { 1 } else { bytes.as_ptr().align_offset(2) };
    // expected-error @below {{misaligned read: expected alignment 2, but the stack slot `bytes` is promised only 1}}
    let _x = unsafe { *bytes.as_ptr().add(skip).cast::<u16>() };
}

// launch: null_write 0
// launch: null_write 1
#[kernel]
pub unsafe fn null_write(bad: usize) {
    let mut x = 0u32;
    let p = if bad == 1 { ptr::null_mut() } else { &raw mut x };
    unsafe { *p = 1 }; // expected-error {{write through a null pointer}}
}

// launch: slot_out_of_scope 0
// launch: slot_out_of_scope 1
#[kernel]
pub unsafe fn slot_out_of_scope(bad: usize) {
    let outer = 1u32;
    let p = {
        let inner = 2u32;
        if bad == 1 { &raw const inner } else { &raw const outer }
    }; // expected-note {{its storage ended here}}
    let _x = unsafe { *p }; // expected-error {{read through a dangling pointer: the stack slot `inner` is dead}}
}

// launch: slot_of_a_returned_frame 0
// launch: slot_of_a_returned_frame 1
#[kernel]
pub unsafe fn slot_of_a_returned_frame(bad: usize) {
    fn choose(own: bool, other: *const u32) -> *const u32 {
        let x = 7;
        if own { &raw const x } else { other }
    }
    let outer = 1;
    // expected-error @below {{read through a dangling pointer: the stack slot `x` is dead}}
    let _x = unsafe { *choose(bad == 1, &raw const outer) };
}

// launch: slot_of_an_earlier_iteration 0
// launch: slot_of_an_earlier_iteration 1
#[kernel]
pub unsafe fn slot_of_an_earlier_iteration(bad: usize) {
    let mut p: *const u32 = ptr::null();
    for i in 0..2 {
        let x = i;
        if i == 0 || bad == 0 {
            p = &raw const x;
        }
        let _y = unsafe { *p }; // expected-error {{read through a dangling pointer: the stack slot `x` is dead}}
    }
}

// launch: uninitialised_element 0
// launch: uninitialised_element 1
#[kernel]
pub unsafe fn uninitialised_element(bad: usize) {
    let mut a = [MaybeUninit::<u32>::uninit(); 2];
    a[0].write(1);
    // expected-error @below {{read of uninitialised memory at offset 0 of the stack slot `self`, as `u32`}}
    let _x = unsafe { a[bad].assume_init() };
}

// launch: padding_after_a_copy 0
// launch: padding_after_a_copy 1
#[kernel]
pub unsafe fn padding_after_a_copy(bad: usize) {
    #[derive(Clone, Copy)]
    #[repr(C)]
    struct Gappy(u8, u16);
    let word = 0u32;
    let copy = unsafe { *(&raw const word).cast::<Gappy>() };
    // expected-error @below {{read of uninitialised memory at offset 1 of the stack slot `copy`, as `u8`}}
    let _x = unsafe { *(&raw const copy).cast::<u8>().add(bad) };
}

// launch: padding_of_a_union 0
// launch: padding_of_a_union 1
#[kernel]
pub unsafe fn padding_of_a_union(bad: usize) {
    #[repr(C)]
    union Either {
        wide: u16,
        narrow: [u8; 3],
    }
    let either: Either = unsafe { transmute(0u32) };
    let copy = either;
    // expected-error @below {{read of uninitialised memory at offset 3 of the stack slot `copy`, as `u8`}}
    let _x = unsafe { *(&raw const copy).cast::<u8>().add(2 + bad) };
}

// launch: invalid_bool 0
// launch: invalid_bool 1
#[kernel]
pub unsafe fn invalid_bool(bad: usize) {
    // expected-error @below {{invalid value: expected a bool, got 0x02}}
    let _b: bool = unsafe { transmute(1 + bad as u8) };
}

// launch: invalid_char 0
// launch: invalid_char 1
#[kernel]
pub unsafe fn invalid_char(bad: usize) {
    // expected-error @below {{invalid value: expected a char, got 0xd800}}
    let _c = unsafe { char::from_u32_unchecked(0xD7FF + bad as u32) };
}

// launch: invalid_tag 0
// launch: invalid_tag 1
#[kernel]
pub unsafe fn invalid_tag(bad: usize) {
    #[derive(Clone, Copy)]
    #[allow(dead_code)]
    enum Three {
        A,
        B,
        C,
    }
    let byte = 2 + bad as u8;
    // expected-error @below {{invalid value: `Three` has no variant with the tag 0x3}}
    let _e = unsafe { *(&raw const byte).cast::<Three>() };
}

// launch: zero_in_a_nonzero 0
// launch: zero_in_a_nonzero 1
#[kernel]
pub unsafe fn zero_in_a_nonzero(bad: usize) {
    // expected-error @below {{invalid value: expected 1 to 4294967295 in `(u32) is 1..`, got 0}}
    let _n: NonZeroU32 = unsafe { transmute(1 - bad as u32) };
}

// launch: null_reference 0
// launch: null_reference 1
#[kernel]
pub unsafe fn null_reference(bad: usize) {
    let _r: &() = unsafe { transmute(1 - bad) }; // expected-error {{invalid value: a null reference}}
}

// launch: slice_longer_than_its_array 0
// launch: slice_longer_than_its_array 1
#[kernel]
pub unsafe fn slice_longer_than_its_array(bad: usize) {
    let a = [0u16; 4];
    // expected-error @below {{out-of-bounds reborrow: 10 bytes from offset 0 of the stack slot `a`, which has 8}}
    let _s = unsafe { core::slice::from_raw_parts(a.as_ptr(), 4 + bad) };
}

// launch: invalid_vtable 0
// launch: invalid_vtable 1
#[kernel]
pub unsafe fn invalid_vtable(bad: usize) {
    let mut parts: [*const u8; 2] = unsafe { transmute(&1u8 as &dyn Send) };
    parts[1] = parts[1].wrapping_add(8 * bad);
    // expected-error-re @below {{invalid value: expected a vtable, got {{0x[0-9a-f]+}}}}
    let _r: &dyn Send = unsafe { transmute(parts) };
}

// launch: write_to_a_constant 0
// launch: write_to_a_constant 1
#[kernel]
pub unsafe fn write_to_a_constant(bad: usize) {
    static FIXED: u32 = 1;
    static mut FREE: u32 = 1;
    let p = if bad == 1 { (&raw const FIXED).cast_mut() } else { &raw mut FREE };
    // expected-error @below {{write to read-only memory: the static `memory::write_to_a_constant::FIXED`}}
    unsafe { *p = 2 };
}

// launch: offset_out_of_bounds 0
// launch: offset_out_of_bounds 1
#[kernel]
pub unsafe fn offset_out_of_bounds(bad: usize) {
    let a = [0u8; 4];
    // expected-error @below {{out-of-bounds pointer offset: 5 bytes from offset 0 of the stack slot `a`, which has 4}}
    let _p = unsafe { a.as_ptr().add(4 + bad) };
}

// launch: distance_between_allocations 0
// launch: distance_between_allocations 1
#[kernel]
pub unsafe fn distance_between_allocations(bad: usize) {
    let (a, b) = ([0u8; 4], [0u8; 4]);
    let other = if bad == 1 { b.as_ptr() } else { a[2..].as_ptr() };
    // expected-error @below {{`ptr_offset_from` of pointers into different allocations}}
    let _d = unsafe { other.offset_from(a.as_ptr()) };
}

// launch: address_without_provenance 0
// launch: address_without_provenance 1
#[kernel]
pub unsafe fn address_without_provenance(bad: usize) {
    let x = 1u32;
    let p = &raw const x;
    let q = if bad == 1 { ptr::without_provenance(p.addr()) } else { p.with_addr(p.addr()) };
    // expected-error-re @below {{read through a dangling pointer: {{0x[0-9a-f]+}} has no provenance}}
    let _y = unsafe { *q };
}

// launch: address_never_exposed 0
// launch: address_never_exposed 1
#[kernel]
pub unsafe fn address_never_exposed(bad: usize) {
    let x = 1u32;
    let address = if bad == 1 { (&raw const x).addr() } else { &raw const x as usize };
    // expected-error-re @below {{read through a dangling pointer: {{0x[0-9a-f]+}} is in no live allocation that was exposed}}
    let _y = unsafe { *(address as *const u32) };
}

// launch: pointer_copied_as_an_integer 0
// launch: pointer_copied_as_an_integer 1
#[kernel]
pub unsafe fn pointer_copied_as_an_integer(bad: usize) {
    let p = &1u32 as *const u32;
    let mut q: *const u32 = ptr::null();
    if bad == 1 {
        unsafe { *(&raw mut q).cast::<usize>() = *(&raw const p).cast() };
    } else {
        unsafe { *(&raw mut q).cast::<[MaybeUninit<u8>; 8]>() = *(&raw const p).cast() };
    }
    // expected-error-re @below {{read through a dangling pointer: {{0x[0-9a-f]+}} has no provenance}}
    let _y = unsafe { *q };
}

// launch: overlapping_copy 0
// launch: overlapping_copy 1
#[kernel]
pub unsafe fn overlapping_copy(bad: usize) {
    let mut a = [0u32; 4];
    let p = a.as_mut_ptr();
    // expected-error @below {{the source and target of a non-overlapping copy of 8 bytes overlap}}
    unsafe { ptr::copy_nonoverlapping(p, p.add(2 - bad), 2) };
}

// launch: unchecked_add 0
// launch: unchecked_add 1
#[kernel]
pub unsafe fn unchecked_add(bad: usize) {
    // expected-error @below {{overflow in `unchecked_add` of 254 and 2}}
    let _x = unsafe { 254u8.unchecked_add(1 + bad as u8) };
}

// launch: unchecked_sub 0
// launch: unchecked_sub 1
#[kernel]
pub unsafe fn unchecked_sub(bad: usize) {
    // expected-error @below {{overflow in `unchecked_sub` of -2147483648 and 1}}
    let _x = unsafe { i32::MIN.unchecked_sub(bad as i32) };
}

// launch: unchecked_mul 0
// launch: unchecked_mul 1
#[kernel]
pub unsafe fn unchecked_mul(bad: usize) {
    // expected-error @below {{overflow in `unchecked_mul` of 18446744073709551615 and 2}}
    let _x = unsafe { u64::MAX.unchecked_mul(1 + bad as u64) };
}

// launch: unchecked_shift 0
// launch: unchecked_shift 1
#[kernel]
pub unsafe fn unchecked_shift(bad: usize) {
    // expected-error @below {{overflow in `unchecked_shl`: a shift of 8 bits by 8}}
    let _x = unsafe { core::intrinsics::unchecked_shl(1u8, 7 + bad as u32) };
}

// launch: unchecked_division 0
// launch: unchecked_division 1
#[kernel]
pub unsafe fn unchecked_division(bad: usize) {
    let _x = unsafe { core::intrinsics::unchecked_div(1, 1 - bad) }; // expected-error {{division by zero}}
}

// launch: unchecked_float_to_int 0
// launch: unchecked_float_to_int 1
#[kernel]
pub unsafe fn unchecked_float_to_int(bad: usize) {
    // expected-error @below {{`float_to_int_unchecked` of 256.5, which ui8 cannot hold}}
    let _x: u8 = unsafe { (255.5 + bad as f32).to_int_unchecked() };
}

// launch: false_assumption 0
// launch: false_assumption 1
#[kernel]
pub unsafe fn false_assumption(bad: usize) {
    // expected-error @below {{an assumption of `core::hint::assert_unchecked` is false}}
    unsafe { assert_unchecked(bad == 0) };
}

// launch: unreachable_reached 0
// launch: unreachable_reached 1
#[kernel]
pub unsafe fn unreachable_reached(bad: usize) {
    if bad == 1 {
        unsafe { unreachable_unchecked() }; // expected-error {{entering unreachable code}}
    }
}

fn double(x: u32) -> u32 {
    2 * x
}

// launch: call_with_the_wrong_type 0
// launch: call_with_the_wrong_type 1
#[kernel]
pub unsafe fn call_with_the_wrong_type(bad: usize) {
    let f = double as fn(u32) -> u32;
    if bad == 1 {
        // expected-error @below {{call with the wrong signature: expected `u32` as the argument, got `f32`}}
        unsafe { transmute::<_, fn(f32) -> u32>(f)(1.0) };
    } else {
        assert!(unsafe { transmute::<_, fn(NonZeroU32) -> char>(f)(NonZeroU32::MIN) } == '\u{2}');
    }
}

// launch: call_with_too_few_arguments 0
// launch: call_with_too_few_arguments 1
#[kernel]
pub unsafe fn call_with_too_few_arguments(bad: usize) {
    if bad == 1 {
        // expected-error @below {{call with the wrong signature: 0 arguments are given, and 1 expected}}
        unsafe { transmute::<fn(u32) -> u32, fn() -> u32>(double)() };
    }
}

// launch: call_of_data 0
// launch: call_of_data 1
#[kernel]
pub unsafe fn call_of_data(bad: usize) {
    let p = if bad == 1 { &1u8 as *const u8 } else { double as *const u8 };
    // expected-error-re @below {{invalid value: expected a function pointer, got {{0x[0-9a-f]+}}}}
    unsafe { transmute::<_, fn(u32) -> u32>(p)(1) };
}
