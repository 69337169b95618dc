// RUN: mir-opt %s --mlir-print-debuginfo=false | filecheck %s
use cuda_device::{SharedArray, kernel, launch_bounds};

// CHECK: mir.static private mut shared @{{.*}}TILE{{.*}}SharedArray<u32, 4>"> attributes
static mut TILE: SharedArray<u32, 4> = SharedArray::UNINIT;

// CHECK-LABEL: @bounded(
// CHECK-SAME: launch_contract = #mir.launch_contract<max_threads = 256, min_blocks = 2>
// CHECK-NOT: launch_fact
#[kernel]
#[launch_bounds(256, 2)]
pub fn bounded(out: &mut u32) {
    *out = unsafe { TILE[0] };
}

// Only the inner loop's back edge has the hint.
// CHECK-LABEL: @unrolled(
// CHECK-NOT: launch_contract
// CHECK: mir.br {{.*}} unroll 4
// CHECK-NOT: unroll 4
#[kernel]
pub fn unrolled(n: u32, out: &mut u32) {
    while *out < n {
        let mut i = 0;
        #[unroll(4)]
        while i < n {
            *out += i;
            i += 1;
        }
    }
}
