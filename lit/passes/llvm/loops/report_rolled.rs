// RUN: mir-opt %s --lower-to-llvm=device=cuda -t ptx -o %t --remarks 2>&1 | grep -v "in local memory, since" | grep "loop" | grep "unroll" | filecheck %s
// RUN: mir-opt %s -t ptx -o %t 2>&1 | filecheck %s --check-prefix=QUIET
// QUIET-COUNT-4: warning:
// QUIET-NOT: {{warning:|remark:}}
use cuda_device::{kernel, thread};

#[kernel]
pub fn bounded_by_a_check(x: &[f32], n: usize, out: &mut f32) {
    let mut row = [0f32; 64];
    #[unroll]
    // CHECK: :12:{{.*}} warning: `#[unroll]` could not unroll this loop whole: its number of trips is not a constant
    for i in 0..n {
        row[i] = x[i];
    }
    *out = row.iter().sum();
}

// LLVM unrolls this by four, which is not what was asked.
#[kernel]
pub fn any_length(x: &[f32], out: &mut f32) {
    #[unroll]
    // CHECK: :23:{{.*}} warning: `#[unroll]` could not unroll this loop whole
    for value in x {
        *out += value;
    }
}

#[kernel]
pub fn with_barrier(n: u32) {
    #[unroll(4)]
    // CHECK: :32:{{.*}} warning: `#[unroll(4)]` could not unroll this loop: its threads work together
    for _ in 0..n {
        thread::sync_threads();
    }
}

#[kernel]
pub fn unhinted(start: u32, out: &mut u32) {
    let mut value = start;
    // CHECK: :41:{{.*}} remark: this loop is not unrolled: its number of trips is not known when it starts
    while value % 7 != 0 {
        value = value.rotate_left(5).wrapping_add(3);
    }
    *out = value;
}

// Only its check ends it, and no test ahead could stand for that.
#[kernel]
pub fn to_a_sentinel(x: &[f32], out: &mut usize) {
    let mut end = 0;
    #[unroll]
    // CHECK: warning: `#[unroll]` could not unroll this loop whole
    while x[end] > 0.0 {
        end += 1;
    }
    *out = end;
}

// CHECK-NOT: {{warning:|remark:}}
#[kernel]
pub fn as_asked(x: &[f32], tile: &[f32; 32], out: &mut f32) {
    #[unroll]
    for i in 0..=31 {
        *out += tile[i];
    }
    #[unroll(4)]
    for value in x {
        *out += value;
    }
    #[unroll(1)]
    for value in x {
        *out *= value;
    }
    for value in x {
        *out -= value;
    }
}

// The inner loop is empty on the first trip, and its length is a constant only once the outer one is unrolled.
#[kernel]
pub fn triangle(lower: &[f32], out: &mut [f32; 12]) {
    #[unroll]
    for i in 0..12 {
        #[unroll]
        for j in 0..i {
            out[i] -= out[j] * lower[i * 12 + j];
        }
    }
}
