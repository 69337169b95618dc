// RUN: mir-opt %s --print-uniformity -o %t 2>&1 | filecheck %s

use cuda_device::prelude::*;

// CHECK-LABEL: @phases
// CHECK-DAG: %beside_a_write{{(_[0-9]+)?}}: thread
// CHECK-DAG: %after_a_barrier{{(_[0-9]+)?}}: block
// CHECK-DAG: %before_the_next_trip{{(_[0-9]+)?}}: thread
// CHECK-DAG: %reduced{{(_[0-9]+)?}}: block
// CHECK-DAG: %in_warp{{(_[0-9]+)?}}: warp
// CHECK-DAG: %never_written{{(_[0-9]+)?}}: block
// CHECK-DAG: %by_any_block{{(_[0-9]+)?}}: thread
// CHECK-DAG: %read_only{{(_[0-9]+)?}}: block
#[kernel]
pub fn phases(x: Tensor<u32, 1>, quiet: TensorMut<u32, 1>, out: TensorMut<u32, 1>, trips: u32) {
    if block::x() > 9 {
        return;
    }
    let (flag, other) = (shared!(u32; 1), shared!(u32; 1));
    flag.set([0], 1);
    let beside_a_write = flag.get([0]) * 3;
    block::sync();
    let after_a_barrier = flag.get([0]) * 5;
    let mut sum = beside_a_write + after_a_barrier;
    for trip in 0..trips {
        other.set([0], trip);
        block::sync();
        let reduced = block::reduce(sum, |a, b| a + b) * 9;
        let before_the_next_trip = other.get([0]) * 7;
        sum += before_the_next_trip + reduced;
    }
    let in_warp = warp::reduce(sum, |a, b| a + b) * 11;
    let never_written = quiet.get([0]) * 13;
    let by_any_block = out.get([0]) * 15;
    block::sync();
    out.atomic_store([1], in_warp + never_written + by_any_block);
    let read_only = x[[0]] * 17;
    out.set([2], read_only);
}
