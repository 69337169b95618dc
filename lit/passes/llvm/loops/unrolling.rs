// RUN: mir-opt %s --lower-to-llvm=device=cuda -t ptx | filecheck %s
use cuda_device::{kernel, thread};

// Four at a time, and a remainder.
// CHECK-LABEL: .entry any_length(
// CHECK-COUNT-5: ld.global
// CHECK-NOT: ld.global
#[kernel]
pub fn any_length(x: &[[f32; 4]], out: &mut f32) {
    let mut sum = 0.0;
    for row in x {
        sum += row[0];
    }
    *out = sum;
}

// CHECK-LABEL: .entry by_a_factor(
// CHECK-COUNT-9: ld.global
// CHECK-NOT: ld.global
#[kernel]
pub fn by_a_factor(x: &[[f32; 4]], out: &mut f32) {
    let mut sum = 0.0;
    #[unroll(8)]
    for row in x {
        sum += row[0];
    }
    *out = sum;
}

// Threads take turns over `x`, so eight loads are put in flight.
// CHECK-LABEL: .entry shared_out(
// CHECK-COUNT-9: ld.global
// CHECK-NOT: ld.global
#[kernel]
pub fn shared_out(x: &[f32; 1 << 20], n: u16, out: &mut f32) {
    let own = (thread::threadIdx_x() as usize..usize::from(n)).step_by(256);
    *out = own.map(|i| x[i]).fold(0.0, f32::max);
}

// Four at a time, which ptxas must leave so, and up to three more with no loop. The outer loop is not unrolled.
// CHECK-LABEL: .entry inner_remainder(
// CHECK-NOT: ld.global
// CHECK: nounroll
// CHECK-NOT: nounroll
// CHECK-COUNT-7: ld.global
// CHECK-NOT: {{ld.global|nounroll}}
#[kernel]
pub fn inner_remainder(x: &[[f32; 4]; 256], rows: u32, columns: u32, out: &mut f32) {
    let mut sum = 0.0;
    for row in 0..rows {
        for column in 0..columns {
            sum += x[(row * column) as usize % 256][0];
        }
    }
    *out = sum;
}

// The check on `row` allows 63 trips at most, which is no reason for 63 copies.
// CHECK-LABEL: .entry bounded_by_a_check(
// CHECK: ld.local
// CHECK-NOT: ld.local{{.*}}+128]
#[kernel]
pub fn bounded_by_a_check(word: &[u8], query: &[u8], out: &mut u32) {
    let mut row: [u32; 64] = core::array::from_fn(|j| j as u32);
    for a in word {
        for (j, b) in query.iter().enumerate() {
            row[j + 1] = row[j].min(row[j + 1]) + u32::from(a != b);
        }
    }
    *out = row[query.len()];
}

// This is past LLVM's own limit, but only unrolling puts `state` in registers.
// CHECK-LABEL: .entry over_an_array(
// CHECK-NOT: .local
// CHECK: ret;
#[kernel]
pub fn over_an_array(seed: &[u32; 16], out: &mut u32) {
    let mut state = *seed;
    for round in 0..96 {
        let (a, b) = (state[(round + 1) % 16], state[(round + 14) % 16]);
        let mixed = (a.rotate_right(7) ^ a.rotate_right(18) ^ (a >> 3)).wrapping_mul(b | 1);
        let spread = b.rotate_right(17) ^ b.rotate_right(19) ^ (b >> 10);
        state[round % 16] = state[round % 16].wrapping_add(mixed).wrapping_add(spread) ^ state[(round + 9) % 16];
    }
    *out = state[15];
}
