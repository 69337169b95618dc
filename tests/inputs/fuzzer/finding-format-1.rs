#![feature(core_intrinsics, custom_mir)]
#![allow(warnings)]
use std::{hint::black_box, intrinsics::mir::*};
#[cfg(xmir)] use cuda_device::{gpu_printf as print, kernel};
#[custom_mir(dialect = "runtime")]
unsafe fn f0(t: *mut [u128; 128]) { mir! {
    let unit: (); let v1: f64;
    {
        v1 = 16238752279724710112usize as f64;
        Call(unit = dump(t, v1), ReturnTo(c0), UnwindUnreachable())
    } c0 = {
        Return()
}}}
#[cfg_attr(xmir, kernel)] pub fn run(t: &mut [u128; 128]) { unsafe { f0(t) }; }
#[inline(never)] unsafe fn dump<T>(trace: *mut [u128; 128], value: T) {
    let ([hash, count, log @ ..], mut bits) = (&mut *trace, 0u128);
    *(&raw mut bits as *mut T) = value;
    #[cfg(verbose)] print!("{}: {:016x}{:016x}\n", *count as u64, (bits >> 64) as u64, bits as u64);
    log[*count as usize % 126] = bits;
    (*hash, *count) = ((*hash ^ *hash >> 67 ^ bits).wrapping_mul(0x9e3779b97f4a7c15f39cc0605cedc835), *count + 1);
}
fn main() { let mut t = [0; 128]; run(&mut t); print!("hash {:016x}\n", (t[0] >> 64) as u64); }
// mir-fuzz finding {"format": 1, "kind": "mismatch", "columns": ["cpu-O0"], "reference": "rustc-O0"}
// dump 0 is 0xc3bea45cd69371a7, but 0x43ec2b74652d91cb on rustc-O0
// To reproduce: mir-fuzz run finding-format-1.rs
