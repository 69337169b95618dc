//! Each kernel is sound if `bad` is 0. If it is 1, the marked line has undefined behaviour.
#![feature(core_intrinsics)]
#![allow(internal_features, invalid_reference_casting, dangling_pointers_from_locals)]
use core::hint::{assert_unchecked, unreachable_unchecked};
use core::mem::{MaybeUninit, transmute};
use core::num::NonZeroU32;
use core::ptr;
use cuda_device::kernel;

#[kernel]
pub unsafe fn read_past_the_end(bad: usize) {
    let a = [1u32, 2, 3];
    let _x = unsafe { *a.as_ptr().add(2 + bad) }; // UB: out-of-bounds read: 4 bytes from offset 12
}

#[kernel]
pub unsafe fn write_before_the_start(bad: usize) {
    let mut a = [1u32, 2, 3];
    unsafe { *a.as_mut_ptr().wrapping_sub(bad) = 0 }; // UB: out-of-bounds write: 4 bytes from offset -4
}

#[kernel]
pub unsafe fn unchecked_index(bad: usize) {
    let a = [1u32, 2, 3];
    let _x = unsafe { *a.get_unchecked(2 + bad) }; // UB: out-of-bounds index
}

#[kernel]
pub unsafe fn misaligned_read(bad: usize) {
    let a = [0u32; 3];
    let _x = unsafe { *a.as_ptr().byte_add(4 + bad) }; // UB: misaligned read: expected alignment 4, got 1
}

#[kernel]
pub unsafe fn aligned_only_by_luck(bad: usize) {
    let (bytes, word) = ([0u8; 4], 0u32);
    let p = if bad == 1 { bytes.as_ptr().cast() } else { &raw const word };
    let _x = unsafe { *p }; // UB: misaligned read
}

#[kernel]
pub unsafe fn alignment_that_was_never_tested(bad: usize) {
    let bytes = [0u8; 4];
    let skip = if bad == 1 { 1 } else { bytes.as_ptr().align_offset(2) };
    let _x = unsafe { *bytes.as_ptr().add(skip).cast::<u16>() }; // UB: is promised only 1
}

#[kernel]
pub unsafe fn null_write(bad: usize) {
    let mut x = 0u32;
    let p = if bad == 1 { ptr::null_mut() } else { &raw mut x };
    unsafe { *p = 1 }; // UB: write through a null pointer
}

#[kernel]
pub unsafe fn slot_out_of_scope(bad: usize) {
    let outer = 1u32;
    let p = {
        let inner = 2u32;
        if bad == 1 { &raw const inner } else { &raw const outer }
    }; // NOTE: its storage ended here
    let _x = unsafe { *p }; // UB: dangling pointer: .* is dead
}

#[kernel]
pub unsafe fn slot_of_a_returned_frame(bad: usize) {
    fn choose(own: bool, other: *const u32) -> *const u32 {
        let x = 7;
        if own { &raw const x } else { other }
    }
    let outer = 1;
    let _x = unsafe { *choose(bad == 1, &raw const outer) }; // UB: dangling pointer
}

#[kernel]
pub unsafe fn slot_of_an_earlier_iteration(bad: usize) {
    let mut p: *const u32 = ptr::null();
    for i in 0..2 {
        let x = i;
        if i == 0 || bad == 0 {
            p = &raw const x;
        }
        let _y = unsafe { *p }; // UB: dangling pointer
    }
}

#[kernel]
pub unsafe fn uninitialised_element(bad: usize) {
    let mut a = [MaybeUninit::<u32>::uninit(); 2];
    a[0].write(1);
    let _x = unsafe { a[bad].assume_init() }; // UB: uninitialised memory
}

#[kernel]
pub unsafe fn padding_after_a_copy(bad: usize) {
    #[derive(Clone, Copy)]
    #[repr(C)]
    struct Gappy(u8, u16);
    let word = 0u32;
    let copy = unsafe { *(&raw const word).cast::<Gappy>() };
    let _x = unsafe { *(&raw const copy).cast::<u8>().add(bad) }; // UB: uninitialised memory at offset 1
}

#[kernel]
pub unsafe fn padding_of_a_union(bad: usize) {
    #[repr(C)]
    union Either {
        wide: u16,
        narrow: [u8; 3],
    }
    let either: Either = unsafe { transmute(0u32) };
    let copy = either;
    let _x = unsafe { *(&raw const copy).cast::<u8>().add(2 + bad) }; // UB: uninitialised memory at offset 3
}

#[kernel]
pub unsafe fn invalid_bool(bad: usize) {
    let _b: bool = unsafe { transmute(1 + bad as u8) }; // UB: expected a bool, got 0x02
}

#[kernel]
pub unsafe fn invalid_char(bad: usize) {
    let _c = unsafe { char::from_u32_unchecked(0xD7FF + bad as u32) }; // UB: expected a char, got 0xd800
}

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
    let _e = unsafe { *(&raw const byte).cast::<Three>() }; // UB: no variant with the tag 0x3
}

#[kernel]
pub unsafe fn zero_in_a_nonzero(bad: usize) {
    let _n: NonZeroU32 = unsafe { transmute(1 - bad as u32) }; // UB: invalid value: expected 1 to
}

#[kernel]
pub unsafe fn null_reference(bad: usize) {
    let _r: &() = unsafe { transmute(1 - bad) }; // UB: a null reference
}

#[kernel]
pub unsafe fn slice_longer_than_its_array(bad: usize) {
    let a = [0u16; 4];
    let _s = unsafe { core::slice::from_raw_parts(a.as_ptr(), 4 + bad) }; // UB: out-of-bounds reborrow
}

#[kernel]
pub unsafe fn invalid_vtable(bad: usize) {
    let mut parts: [*const u8; 2] = unsafe { transmute(&1u8 as &dyn Send) };
    parts[1] = parts[1].wrapping_add(8 * bad);
    let _r: &dyn Send = unsafe { transmute(parts) }; // UB: expected a vtable
}

#[kernel]
pub unsafe fn write_to_a_constant(bad: usize) {
    static FIXED: u32 = 1;
    static mut FREE: u32 = 1;
    let p = if bad == 1 { (&raw const FIXED).cast_mut() } else { &raw mut FREE };
    unsafe { *p = 2 }; // UB: write to read-only memory
}

#[kernel]
pub unsafe fn offset_out_of_bounds(bad: usize) {
    let a = [0u8; 4];
    let _p = unsafe { a.as_ptr().add(4 + bad) }; // UB: out-of-bounds pointer offset
}

#[kernel]
pub unsafe fn distance_between_allocations(bad: usize) {
    let (a, b) = ([0u8; 4], [0u8; 4]);
    let other = if bad == 1 { b.as_ptr() } else { a[2..].as_ptr() };
    let _d = unsafe { other.offset_from(a.as_ptr()) }; // UB: allocation
}

#[kernel]
pub unsafe fn address_without_provenance(bad: usize) {
    let x = 1u32;
    let p = &raw const x;
    let q = if bad == 1 { ptr::without_provenance(p.addr()) } else { p.with_addr(p.addr()) };
    let _y = unsafe { *q }; // UB: has no provenance
}

#[kernel]
pub unsafe fn address_never_exposed(bad: usize) {
    let x = 1u32;
    let address = if bad == 1 { (&raw const x).addr() } else { &raw const x as usize };
    let _y = unsafe { *(address as *const u32) }; // UB: no live allocation that was exposed
}

#[kernel]
pub unsafe fn pointer_copied_as_an_integer(bad: usize) {
    let p = &1u32 as *const u32;
    let mut q: *const u32 = ptr::null();
    if bad == 1 {
        unsafe { *(&raw mut q).cast::<usize>() = *(&raw const p).cast() };
    } else {
        unsafe { *(&raw mut q).cast::<[MaybeUninit<u8>; 8]>() = *(&raw const p).cast() };
    }
    let _y = unsafe { *q }; // UB: has no provenance
}

#[kernel]
pub unsafe fn overlapping_copy(bad: usize) {
    let mut a = [0u32; 4];
    let p = a.as_mut_ptr();
    unsafe { ptr::copy_nonoverlapping(p, p.add(2 - bad), 2) }; // UB: overlap
}

#[kernel]
pub unsafe fn unchecked_add(bad: usize) {
    let _x = unsafe { 254u8.unchecked_add(1 + bad as u8) }; // UB: overflow in `unchecked_add` of 254 and 2
}

#[kernel]
pub unsafe fn unchecked_sub(bad: usize) {
    let _x = unsafe { i32::MIN.unchecked_sub(bad as i32) }; // UB: overflow in `unchecked_sub`
}

#[kernel]
pub unsafe fn unchecked_mul(bad: usize) {
    let _x = unsafe { u64::MAX.unchecked_mul(1 + bad as u64) }; // UB: overflow in `unchecked_mul`
}

#[kernel]
pub unsafe fn unchecked_shift(bad: usize) {
    let _x = unsafe { core::intrinsics::unchecked_shl(1u8, 7 + bad as u32) }; // UB: shift of 8 bits by 8
}

#[kernel]
pub unsafe fn unchecked_division(bad: usize) {
    let _x = unsafe { core::intrinsics::unchecked_div(1, 1 - bad) }; // UB: division by zero
}

#[kernel]
pub unsafe fn unchecked_float_to_int(bad: usize) {
    let _x: u8 = unsafe { (255.5 + bad as f32).to_int_unchecked() }; // UB: 256
}

#[kernel]
pub unsafe fn false_assumption(bad: usize) {
    unsafe { assert_unchecked(bad == 0) }; // UB: assum
}

#[kernel]
pub unsafe fn unreachable_reached(bad: usize) {
    if bad == 1 {
        unsafe { unreachable_unchecked() }; // UB: unreachable code
    }
}

fn double(x: u32) -> u32 {
    2 * x
}

#[kernel]
pub unsafe fn call_with_the_wrong_type(bad: usize) {
    let f = double as fn(u32) -> u32;
    if bad == 1 {
        unsafe { transmute::<_, fn(f32) -> u32>(f)(1.0) }; // UB: expected `u32` as the argument, got `f32`
    } else {
        assert!(unsafe { transmute::<_, fn(NonZeroU32) -> char>(f)(NonZeroU32::MIN) } == '\u{2}');
    }
}

#[kernel]
pub unsafe fn call_with_too_few_arguments(bad: usize) {
    if bad == 1 {
        unsafe { transmute::<fn(u32) -> u32, fn() -> u32>(double)() }; // UB: wrong signature
    }
}

#[kernel]
pub unsafe fn call_of_data(bad: usize) {
    let p = if bad == 1 { &1u8 as *const u8 } else { double as *const u8 };
    unsafe { transmute::<_, fn(u32) -> u32>(p)(1) }; // UB: expected a function pointer
}
