//! Bytes that are no value are reported if a launch leaves them in an output, at their last write.
// RUN: mir-run %s --device check --verify-diagnostics | filecheck %s
#![allow(static_mut_refs)]
use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::num::NonZero;
use core::sync::atomic::AtomicU32;
use core::{ptr, slice};
use cuda_device::{DisjointSlice, SharedArray, kernel, thread};

static mut TILE: SharedArray<u32, 4> = SharedArray::UNINIT;

/// Only its first element is initialised.
fn tile() -> *mut u32 {
    unsafe { TILE[0] = 1 };
    unsafe { TILE.as_mut_ptr() }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Padded {
    pub flag: bool,
    pub number: u32,
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Colour {
    Red,
    Green,
}

#[repr(C)]
pub union Word {
    pub whole: u32,
    pub byte: u8,
}

pub struct Job<'a> {
    pub out: &'a mut [u32],
}

// launch: slice_copy '[1; 4]'
#[kernel]
pub unsafe fn slice_copy(out: &mut [u32]) {
    // expected-error @below {{this write leaves uninitialised bytes in the argument `out` when the launch ends}}
    // expected-note @unknown {{the host reads `u32` at offset 4}}
    out.copy_from_slice(unsafe { slice::from_raw_parts(tile(), 4) });
    out[0] = 2;
}

// launch: raw_copy '[1; 4]'
#[kernel]
pub unsafe fn raw_copy(out: *mut u32) {
    // expected-error @below {{leaves uninitialised bytes}}
    unsafe { ptr::copy(tile(), out.add(2), 2) };
}

// launch: swap '[1; 4]'
#[kernel]
pub unsafe fn swap(out: &mut [u32; 4]) {
    // expected-error @below {{leaves uninitialised bytes}}
    unsafe { ptr::swap_nonoverlapping(tile(), out.as_mut_ptr(), 4) };
}

// launch: disjoint_slice '[1; 4]'
#[kernel]
pub unsafe fn disjoint_slice(mut out: DisjointSlice<u32>) {
    let mine: *mut u32 = out.get_mut(thread::index_1d()).unwrap();
    // expected-error @below {{leaves uninitialised bytes}}
    unsafe { *mine.cast() = MaybeUninit::<u32>::uninit() };
}

// launch: atomics '[1; 4]'
#[kernel]
pub unsafe fn atomics(out: &[AtomicU32]) {
    // expected-error @below {{leaves uninitialised bytes}}
    unsafe { ptr::copy(tile().add(1), out[3].as_ptr(), 1) };
}

#[kernel]
pub unsafe fn in_a_struct(job: Job) {
    unsafe { ptr::copy(tile(), job.out.as_mut_ptr(), 4) };
}

// launch: padding_as_numbers '[1; 4]'
#[kernel]
pub unsafe fn padding_as_numbers(out: &mut [u32]) {
    // expected-error @below {{leaves uninitialised bytes}}
    unsafe { *out.as_mut_ptr().cast() = Padded { flag: true, number: 1 } };
}

// launch: bools '[true; 4]'
#[kernel]
pub unsafe fn bools(out: &mut [bool]) {
    // expected-error @below {{leaves an invalid value}}
    // expected-note @unknown {{expected a bool, got 0x02}}
    unsafe { out.as_mut_ptr().write_bytes(2, 3) };
    out[0] = true;
}

// launch: chars '[65; 4]'
#[kernel]
pub unsafe fn chars(out: *mut char) {
    // expected-error @below {{leaves an invalid value}}
    // expected-note @unknown {{expected a char}}
    unsafe { *out.add(3).cast() = 0xD800u32 };
}

// launch: enums '[0; 4]'
#[kernel]
pub unsafe fn enums(out: &mut [Colour]) {
    // expected-error @below {{leaves an invalid value}}
    // expected-note @unknown {{no variant with the tag 0x2}}
    unsafe { *out.as_mut_ptr().add(1).cast() = 2u8 };
}

// launch: non_zero '[1; 4]'
#[kernel]
pub unsafe fn non_zero(out: &mut [NonZero<u32>]) {
    // expected-error @below {{leaves an invalid value}}
    // expected-note @unknown {{got 0}}
    unsafe { out.as_mut_ptr().write_bytes(0, 1) };
}

// launch: one_field '[(false, 0), (false, 0)]'
#[kernel]
pub unsafe fn one_field(out: &mut [Padded]) {
    // expected-error @below {{leaves an invalid value}}
    // expected-note @unknown {{expected a bool}}
    unsafe { *(&raw mut out[1].flag).cast() = 3u8 };
    out[1].number = 7;
}

// launch: overwritten '[1; 4]'
// CHECK: out = [1, 7, 7, 7]
#[kernel]
pub unsafe fn overwritten(out: &mut [u32]) {
    unsafe { ptr::copy(tile(), out.as_mut_ptr(), 4) };
    out[1..].fill(7);
}

// launch: repaired '[false; 2]'
// CHECK: out = [true, false]
#[kernel]
pub unsafe fn repaired(out: &mut [bool]) {
    unsafe { out.as_mut_ptr().write_bytes(2, 1) };
    unsafe { out.as_mut_ptr().write(true) };
}

// launch: padding '[(false, 0), (false, 0)]'
// CHECK: out = [(true, 7), (true, 7)]
#[kernel]
pub fn padding(out: &mut [Padded]) {
    out.copy_from_slice(&[Padded { flag: true, number: 7 }; 2]);
}

// launch: no_payload '[Some(5), Some(6)]'
#[kernel]
pub fn no_payload(out: &mut [Option<u32>]) {
    out[0] = None;
}

// The kernels without a launch are for `tests/checker/test_outputs.py`.

#[kernel]
pub fn unions(out: &mut [Word]) {
    out[0] = Word { byte: 1 };
}

// launch: maybe_uninit '[0; 4]'
#[kernel]
pub unsafe fn maybe_uninit(out: &mut [MaybeUninit<u32>]) {
    unsafe { ptr::copy(tile(), out.as_mut_ptr().cast(), 4) };
}

#[kernel]
pub unsafe fn one_field_of_garbage(out: *mut (NonZero<u32>, u32)) {
    unsafe { (*out).1 = 7 };
}

#[kernel]
pub unsafe fn untyped(out: *mut c_void) {
    unsafe { *out.cast() = Padded { flag: true, number: 7 } };
}

#[kernel]
pub fn read(values: &[u32], index: usize, out: &mut u32) {
    *out = values[index];
}

#[kernel]
pub fn zero(out: &mut [u32]) {
    out.fill(0);
}

#[kernel]
pub unsafe fn raw_zero(out: *mut [u32; 4]) {
    unsafe { *out = [0; 4] };
}

#[kernel]
pub unsafe fn through_a_table(addresses: &[usize]) {
    unsafe { ptr::copy(tile(), addresses[0] as *mut u32, 4) };
}
