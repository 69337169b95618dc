// The option decides what is imported, whatever the level, and the module records it.
// RUN: mir-opt %s --as-written | filecheck %s --check-prefix=WRITTEN
// RUN: mir-opt %s -O0 | filecheck %s --check-prefix=WRITTEN
// RUN: mir-opt %s -O0 --no-as-written | filecheck %s

// WRITTEN: attributes {mir.as_written
// WRITTEN: mir.call @{{.*}}double

// CHECK-NOT: mir.as_written
// CHECK: mir.func kernel @k
// CHECK-NOT: mir.call

#[inline]
fn double(x: u32) -> u32 {
    x.wrapping_add(x)
}

#[cuda_device::kernel]
pub fn k(x: u32, out: &mut u32) {
    *out = double(x);
}
