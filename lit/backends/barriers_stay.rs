// RUN: mir-opt %s --lower-to-llvm=device=cuda -t ptx | filecheck %s
// The same test stands on both sides of the barrier. Threading one into the other would give each path its own.
// CHECK: bar.sync
// CHECK-NOT: bar.sync
use cuda_device::{kernel, thread};

#[kernel]
pub fn first_thread_twice(out: &mut [u32; 3]) {
    let is_first = thread::threadIdx_x() == 0;
    if is_first {
        out[0] = 1;
    }
    thread::sync_threads();
    if is_first {
        out[1] = out[2];
    }
}
