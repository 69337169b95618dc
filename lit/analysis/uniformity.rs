// RUN: mir-opt %s --print-uniformity -o %t 2>&1 | filecheck %s
// RUN: mir-opt %s -O0 --print-uniformity -o %t 2>&1 | filecheck %s

use cuda_device::{kernel, thread};

#[inline(never)]
fn split(common: u32) -> (u32, u32) {
    (common + 1, thread::threadIdx_x())
}

// The first and the last loop call the same `next`, each on its own slot. Only the last ends on different trips.
// CHECK-LABEL: @iterators
// CHECK-DAG: %after_range{{(_[0-9]+)?}}: block
// CHECK-DAG: %after_adapters{{(_[0-9]+)?}}: block
// CHECK-DAG: %after_own{{(_[0-9]+)?}}: thread
#[kernel]
pub fn iterators(x: &[u32], n: u32, out: *mut u32) {
    let (common, own) = split(n);
    let mut total = thread::blockIdx_x();
    for i in 0..common {
        // A check that only some threads fail is no exit.
        assert!(x[own as usize] != i);
        total += i;
    }
    let after_range = total * 3;
    for (i, item) in x.iter().step_by(2).enumerate() {
        total += item ^ i as u32;
    }
    let after_adapters = total * 5;
    for i in 0..own {
        total += i;
    }
    let after_own = total * 7;
    unsafe { *out = after_range ^ after_adapters ^ after_own };
}
