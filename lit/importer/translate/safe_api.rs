// RUN: mir-opt %s --verify-diagnostics
// RUN: mir-opt %s -O0 --verify-diagnostics
#![forbid(unsafe_code)]
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_device::{ConstantMemory, SharedArray, kernel, launch_bounds};

#[kernel]
pub fn in_a_variable(i: usize) {
    let mut tile: SharedArray<u32, 4> = SharedArray::UNINIT;
    tile[i] = 1; // expected-error {{a `SharedArray` or a `Barrier` must be in a `static mut`}}
}

#[kernel]
pub fn in_a_field(i: usize) {
    let mut pair = (1u32, [SharedArray::<u32, 4>::UNINIT]);
    pair.1[0][i] = pair.0; // expected-error {{must be in a `static mut`}}
}

#[kernel]
pub fn in_a_constant(i: usize, out: &mut u32) {
    const TILE: SharedArray<u32, 4> = SharedArray::UNINIT;
    *out = TILE[i]; // expected-error {{must be in a `static mut`}}
}

#[kernel]
// expected-error @+1 {{a kernel's argument is not shared memory}}
pub fn in_an_argument(slots: &mut [Option<SharedArray<u32, 4>>], out: &mut u32) {
    *out = slots[0].insert(SharedArray::UNINIT)[0];
}

#[kernel]
// expected-error @+1 {{a kernel's argument is not shared memory}}
pub fn in_a_disjoint_slice(_: cuda_device::DisjointSlice<Option<SharedArray<u32, 4>>>) {}

#[kernel]
pub fn behind_a_raw_pointer(_: *mut SharedArray<u32, 4>) {}

#[kernel]
pub fn in_a_static(out: &mut usize) {
    static mut TILE: SharedArray<u32, 4> = SharedArray::UNINIT;
    *out = (&raw mut TILE).addr();
}

#[kernel]
pub fn atomic_in_constant_memory() {
    static MIXED: (ConstantMemory<u32>, AtomicU32) = (ConstantMemory::UNINIT, AtomicU32::new(0));
    MIXED.1.store(1, Relaxed); // expected-error {{is in constant memory, so it cannot also hold an atomic}}
}

#[kernel]
pub fn plain_data_in_constant_memory(out: &mut u32) {
    static PAIR: (ConstantMemory<u32>, u32) = (ConstantMemory::UNINIT, 1);
    *out = PAIR.0.get() + PAIR.1;
}

#[kernel]
#[launch_bounds(64)]
pub fn two_bounds() {
    // expected-error @+1 {{the launch's `max_threads` is given as both 64 and 128}}
    cuda_device::__intrinsics::launch_fact::<"max_threads">(128);
}
