// RUN: mir-opt %s --llvm-inline | filecheck %s
use cuda_device::kernel;

#[inline(never)]
fn middle(values: &[u8], at: usize) -> u8 {
    values[at]
}

// `core` marks its sort `#[inline(never)]` too.
// CHECK-NOT: ipnsort
// CHECK: llvm.call {{.*}}middle
// CHECK-NOT: ipnsort
#[kernel]
pub fn median(window: &[u8; 25], at: usize, out: &mut u8) {
    let mut sorted = *window;
    sorted.sort_unstable();
    *out = middle(&sorted, at);
}
