// RUN: mir-opt %s -o %t
// RUN: mir-opt %t -t ptx | filecheck %s --check-prefixes=VIEW,GENERAL
// RUN: mir-opt %t -p 'lower-to-llvm,specialize{kernel=tiles multiples_of_16=0}' -t ptx | filecheck %s --check-prefix=ALIGNED
use cuda_device::vector::{F32x4, as_vectors};
use cuda_device::{DisjointSlice, kernel, thread};

// VIEW-LABEL: .entry viewed
// VIEW: ld.global{{(\.nc)?}}.v4
// VIEW-NOT: ld.global
#[kernel]
pub fn viewed(x: &[f32], mut out: DisjointSlice<f32>) {
    let i = thread::index_1d();
    let [a, b, c, d] = as_vectors::<F32x4>(x).unwrap()[i.get()].to_array();
    if let Some(out) = out.get_mut(i) {
        *out = a * b + c * d;
    }
}

// The loop advances a pointer, which is aligned only if the array is.
// GENERAL-LABEL: .entry tiles
// GENERAL-NOT: .v4
// ALIGNED-NOT: ld.global.nc.b32
// ALIGNED: ld.global.nc.v4.b32
// ALIGNED-NOT: ld.global.nc.b32
#[kernel]
pub fn tiles(points: &[[f32; 4]], mut out: DisjointSlice<f32>) {
    let Some(out) = out.get_mut(thread::index_1d()) else { return };
    let mut sum = 0.0;
    for tile in points.chunks_exact(32) {
        let [a, b, c, d] = tile[thread::threadIdx_x() as usize % 32];
        sum += a * b + c * d;
    }
    *out = sum;
}
