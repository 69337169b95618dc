// What a kernel reaches and a GPU cannot do is refused at the user's line, all in one run.
// RUN: mir-opt %s --verify-diagnostics=only-expected -o %t
#![feature(core_intrinsics, f128, link_llvm_intrinsics, repr_simd, thread_local)]
#![allow(internal_features)]

use core::hint::black_box;
use core::intrinsics::{self, AtomicOrdering, simd};
use cuda_device::{SharedArray, kernel, launch_bounds};

#[kernel]
pub fn the_hosts_library(n: usize) {
    black_box(Box::into_raw(Box::new(n))); // expected-error {{heap allocation is not supported}}
    println!("hello"); // expected-error {{input and output through `std::io` are not supported}}
    black_box(std::time::Instant::now()); // expected-error {{the system's clock is not available}}
    black_box(std::process::id()); // expected-error {{processes are not supported}}
    std::thread::yield_now(); // expected-error {{operating-system threads are not supported}}
    core::mem::forget(std::env::args()); // expected-error {{the process's environment is not available}}
    black_box(std::path::Path::new("input").is_file()); // expected-error {{files are not supported}}
}

#[thread_local]
static mut PER_THREAD: usize = 0;
static mut TILE: SharedArray<u32, 4> = SharedArray::UNINIT;
static mut TO_TILE: *const SharedArray<u32, 4> = &raw const TILE;
const TILE_ADDRESS: [*const SharedArray<u32, 4>; 3] = [&raw const TILE; 3];

unsafe extern "C" {
    static environ: usize;
    fn printf(format: *const u8, ...) -> i32;
    #[link_name = "statics"]
    fn like_a_kernel();
    #[link_name = "twice"]
    fn takes_one(x: u32);
    #[link_name = "twice"]
    fn takes_two(x: u32, y: u32);
    #[link_name = "llvm.x86.mmx.emms"]
    fn emms();
}

#[kernel]
pub unsafe fn statics(out: &mut [usize; 4], i: usize) {
    out[0] = unsafe { PER_THREAD }; // expected-error {{the thread-local static `refusals::PER_THREAD` is not supported}}
    out[1] = unsafe { TO_TILE } as usize; // expected-error {{a static or constant cannot point to `refusals::TILE`}}
    out[2] = TILE_ADDRESS[i] as usize; // expected-error {{a static or constant cannot point to `refusals::TILE`}}
    out[3] = unsafe { environ }; // expected-error {{the external static `refusals::environ` is not supported}}
    let mut own = SharedArray::<u32, 4>::UNINIT;
    black_box(&mut own); // expected-error {{a `SharedArray` or a `Barrier` must be in a `static mut`}}
}

#[kernel]
pub unsafe fn foreign_code() {
    unsafe {
        core::arch::asm!("nop"); // expected-error {{inline assembly for another machine is not supported}}
        printf(c"%d".as_ptr().cast(), 1); // expected-error {{the variadic function `printf` is not supported}}
        like_a_kernel(); // expected-error {{the external function `statics` has the name of a kernel or a type}}
        takes_one(1);
        takes_two(1, 2); // expected-error {{a call whose arguments do not match the function's parameters}}
        emms(); // expected-error {{the LLVM intrinsic `llvm.x86.mmx.emms` is not supported}}
    }
}

#[repr(simd)]
#[derive(Clone, Copy)]
struct Lanes<const N: usize>([i8; N]);

#[kernel]
pub unsafe fn numbers(n: u32, huge: *const u128) {
    black_box(n as f128 * 1.5); // expected-error {{arithmetic on `f128` is not supported}}
    unsafe {
        // expected-error @below {{an atomic operation on `u128` is not supported}}
        black_box(intrinsics::atomic_load::<_, { AtomicOrdering::Relaxed }>(huge));
        black_box(simd::simd_extract::<_, i8>(Lanes([0; 4]), 4)); // expected-error {{expected a constant SIMD lane below 4}}
        // expected-error @below {{a SIMD bit mask of 256 bits is not supported}}
        black_box(simd::simd_bitmask::<_, [u8; 32]>(Lanes([0; 256])));
    }
}

#[inline(never)]
fn next<T>(p: *const T) -> bool {
    p.wrapping_add(1).is_null()
}

#[kernel]
pub fn too_large() { // expected-error {{the type `[u8; 4611686018427387904]` is too large to have a layout}}
    black_box(next::<[u8; 1 << 62]>(core::ptr::null()));
}

#[launch_bounds(64)] // expected-error {{launch bounds and contracts belong on a `#[kernel]`}}
fn helper() {}

#[kernel]
#[launch_bounds(64)]
pub fn marked_by_hand(n: u32) {
    helper();
    unsafe {
        // expected-error @below {{the launch's `max_threads` is given as both 64 and 128}}
        cuda_device::__intrinsics::launch_fact::<"max_threads">(128);
        cuda_device::__intrinsics::unroll_hint(n); // expected-error {{expected a constant as the argument of}}
    }
}

#[kernel]
#[launch_bounds(64)] // expected-error {{a kernel with launch bounds or a contract cannot be called}}
pub fn bounded() {}

#[kernel]
pub fn calls_a_kernel() {
    bounded();
}
