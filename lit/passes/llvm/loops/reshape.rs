// RUN: mir-opt %s --lower-to-llvm=device=cuda --reshape-loops --settle-counters --print-loops -o %t 2>&1 | filecheck %s
// RUN: mir-opt %t --llvm-optimize | not grep llvm.alloca
use cuda_device::{kernel, thread};

// CHECK-LABEL: @rows
// CHECK: depth 2
// CHECK: counter {{.*}} by 4
// CHECK: goes on while
#[kernel]
pub fn rows(x: &[f32], starts: &[[usize; 2]], out: &mut f32) {
    let mut sum = 0.0;
    for value in starts.iter().flat_map(|&[first, last]| &x[first..last]) {
        sum += value;
    }
    *out = sum;
}

// The inner loop has four trips, so it is unrolled, and its array is in registers.
// CHECK-LABEL: @arrays
// CHECK: depth 1
// CHECK: counter {{.*}} by 1
// CHECK-NOT: depth
#[kernel]
pub fn arrays(n: u32, out: &mut u32) {
    let mut hash = 1u32;
    for word in (0..n).flat_map(|i| [i, i * i, i >> 3, !i]) {
        hash = hash.rotate_left(5) ^ word;
    }
    *out = hash;
}

// No loop is left, and no array in memory.
#[kernel]
pub fn in_place(x: &[[f32; 4]; 8], out: &mut [[f32; 4]; 8]) {
    let mut tile = *x;
    for value in tile.iter_mut().flat_map(|row| &mut row[0..2]) {
        *value *= 2.0;
    }
    *out = tile;
}

// CHECK-LABEL: @all_but_one
// CHECK: depth 1
// CHECK: counter {{.*}} by 1
// CHECK-NEXT: goes on while
// CHECK: depth 1
// CHECK: counter {{.*}} by 1
// CHECK-NEXT: goes on while
#[kernel]
pub fn all_but_one(x: &[f32], me: usize, n: usize, out: &mut f32) {
    let mut sum = 0.0;
    for other in (0..me).chain(me + 1..n) {
        sum += x[3 * other];
    }
    *out = sum;
}

// CHECK-LABEL: @two_slices
// CHECK: depth 1
// CHECK: counter {{.*}} by 4
// CHECK: depth 1
// CHECK: counter {{.*}} by 4
#[kernel]
pub fn two_slices(x: &[f32], y: &[f32], out: &mut f32) {
    let mut sum = 0.0;
    for value in x.iter().chain(y) {
        sum += value;
    }
    *out = sum;
}

// The flag may be set again, so this is no chain.
// CHECK-LABEL: @takes_turns
// CHECK: depth 1
// CHECK-NOT: depth
#[kernel]
pub fn takes_turns(x: &[u32; 64], n: u32, mut ready: bool, out: &mut u32) {
    for i in 0..n {
        let word = if ready { x[0] / (i + 1) } else { x[i as usize % 64] % (n - i) };
        ready = word == 0;
        *out ^= word;
    }
}

// Threads may come to the barrier from different rows, so the loop keeps its shape.
// CHECK-LABEL: @with_barrier
// CHECK: depth 1
// CHECK-NOT: counter {{.*}} by 16
#[kernel]
pub fn with_barrier(x: &[[f32; 4]], out: &mut f32) {
    for value in x.iter().flatten() {
        *out += value;
        thread::sync_threads();
    }
}

// CHECK-LABEL: @filtered
// CHECK: depth 1
// CHECK: counter {{.*}} by 1
// CHECK-NEXT: goes on while
// CHECK-NOT: depth
#[kernel]
pub fn filtered(x: &[f32], me: usize, n: usize, out: &mut f32) {
    let mut sum = 0.0;
    for other in (0..n).filter(|&other| x[other] > x[me]) {
        sum += x[3 * other];
    }
    *out = sum;
}

// The body needs to know where the search began, so these stay two loops.
// CHECK-LABEL: @gaps
// CHECK: depth 2
#[kernel]
pub fn gaps(x: &[u32; 256], out: &mut u32) {
    let mut next = 0u8;
    loop {
        let first = next;
        loop {
            next = next.wrapping_add(1);
            if x[next as usize] != 0 {
                break;
            }
        }
        *out = out.rotate_left(5) ^ first as u32;
        if *out == 0 {
            return;
        }
    }
}
