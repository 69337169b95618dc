// Each report speaks of its own subject alone.
// RUN: mir-opt %s --llvm-simplify -o %t.mlir
// RUN: mir-opt %t.mlir --report-checks --remarks -o %t 2>&1 | grep remark: | filecheck %s --check-prefixes=CHECKS,ONLY
// RUN: mir-opt %t.mlir --report-rolled-loops --remarks -o %t 2>&1 | grep remark: | filecheck %s --check-prefixes=LOOPS,ONLY
// RUN: mir-opt %t.mlir --remark-local-memory --remarks -o %t 2>&1 | grep remark: | filecheck %s --check-prefixes=MEMORY,ONLY
use cuda_device::kernel;

#[kernel]
pub fn counts(keys: &[u32], out: &mut [u32; 100]) {
    // MEMORY: reports.rs:11:{{.*}} of 400 bytes is in local memory
    let mut counts = [0; 100];
    // LOOPS: reports.rs:13:{{.*}} this loop is not unrolled: a check in it may panic
    for &key in keys {
        // CHECKS: reports.rs:15:{{.*}} this check is made on every trip
        counts[key as usize] += 1;
    }
    *out = counts;
}
// ONLY-NOT: remark:
