// Only rustc's optimiser sees that the branch is dead. We do not run what it gives, so the branch ends in a panic.
// RUN: mir-opt %s | filecheck %s
// RUN: mir-run %s k 0 --device cpu | filecheck %s --check-prefix=RESULT
// RUN: not mir-opt %s --cfg logging 2>&1 | filecheck %s --check-prefix=LIVE

#[cfg(not(logging))]
const WATCHED: &[u32] = &[];
#[cfg(logging)]
const WATCHED: &[u32] = &[3];

// CHECK: mir.panic "reached what rustc took for dead:
// RESULT: out = 7
#[cuda_device::kernel]
pub fn k(out: &mut u32) {
    if !WATCHED.is_empty() {
        // LIVE: dead_by_folding.rs:17:9: error: input and output
        println!("{out}");
    }
    *out = 7;
}
