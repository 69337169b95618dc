// What takes unstable or unusual Rust is refused at its line too.
// RUN: mir-opt %s -O0 --split-input-file --verify-diagnostics=only-expected -o %t
// RUN: mir-opt %s --split-input-file --verify-diagnostics=only-expected -o %t
#![feature(core_intrinsics, custom_mir, repr_simd, unsized_fn_params)]
#![allow(internal_features)]

use core::hint::black_box;
use core::intrinsics::{mir::*, simd};
use cuda_device::kernel;

fn length(x: [u8]) -> usize { // expected-error {{a local of the unsized type `[u8]` is not supported}}
    x.len()
}

fn ignore(_: dyn Send) {} // expected-error {{a local of the unsized type `dyn core::marker::Send` is not supported}}

#[kernel]
pub fn unsized_parameters() {
    black_box(length as fn([u8]) -> usize);
    black_box(ignore as fn(dyn Send));
}

#[kernel]
pub fn unsized_argument(callee: usize, x: &mut [u8]) {
    let callee: fn([u8]) = unsafe { core::mem::transmute(callee) };
    let x: Box<[u8]> = unsafe { core::mem::transmute(x) };
    callee(*x); // expected-error {{moving a value of the unsized type `[u8]` is not supported}}
}

#[repr(simd)]
#[derive(Clone, Copy)]
struct Lanes([u32; 2]);

// rustc refuses this itself, unless it is written as MIR.
#[custom_mir(dialect = "runtime")]
fn shuffle_by(lanes: Lanes) -> Lanes {
    mir! {
        {
            // expected-error @below {{expected constant indexes in a SIMD shuffle}}
            Call(RET = simd::simd_shuffle(lanes, lanes, lanes), ReturnTo(done), UnwindUnreachable())
        }
        done = { Return() }
    }
}

#[kernel]
pub fn shuffle(i: u32) {
    black_box(shuffle_by(Lanes([i, 0])));
}

unsafe extern "C" {
    fn printf(format: *const u8, ...) -> i32; // expected-error {{the variadic function `printf` is not supported}}
}

#[kernel]
pub fn address_of_a_function_with_no_body() {
    black_box(printf as unsafe extern "C" fn(*const u8, ...) -> i32);
}

// -----

#![feature(explicit_tail_calls)]

#[inline(never)]
fn down(n: u8) {
    if n > 0 {
        become down(n - 1)
    }
}

#[cuda_device::kernel]
pub fn tail_call(n: u8) {
    down(n) // expected-error {{rustc cannot export the MIR of `unstable::down`}}
}
