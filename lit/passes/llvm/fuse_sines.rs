// RUN: mir-opt %s --llvm-simplify --fuse-sines | filecheck %s
// RUN: mir-opt %s --lower-to-llvm --legalize-math --hold-sines | filecheck %s --check-prefix=HELD
// HELD-DAG: llvm.func @__nv_sinf({{.*}}memory_effects{{.*}}"xmir-
// HELD-DAG: llvm.func @__nv_cosf({{.*}}memory_effects{{.*}}"xmir-
use cuda_device::kernel;

fn height(angle: f64) -> f64 {
    (2.0 * angle).sin()
}

// CHECK-LABEL: @together(
// CHECK-NOT: @__nv_
// CHECK: llvm.call @__xmir_sincosf(
// CHECK-NOT: llvm.call
#[kernel]
pub fn together(angle: f32, out: &mut (f32, f32)) {
    *out = angle.sin_cos();
}

// CHECK-LABEL: @written_apart(
// CHECK-NOT: @__nv_
// CHECK: llvm.call @__xmir_sincos(
// CHECK-NOT: llvm.call
#[kernel]
pub fn written_apart(angle: &f64, out: &mut [f64; 2]) {
    out[0] = height(*angle);
    out[1] = (2.0 * *angle).cos();
}

// CHECK-LABEL: @two_angles(
// CHECK: llvm.call {{.*}}@__nv_sinf(
// CHECK: llvm.call {{.*}}@__nv_cosf(
#[kernel]
pub fn two_angles(a: f32, b: f32, out: &mut f32) {
    *out = a.sin() * b.cos();
}

// CHECK-LABEL: @one_or_the_other(
// CHECK-DAG: llvm.call {{.*}}@__nv_sinf(
// CHECK-DAG: llvm.call {{.*}}@__nv_cosf(
#[kernel]
pub fn one_or_the_other(angle: f32, is_sine: bool, out: &mut f32) {
    *out = if is_sine { angle.sin() } else { angle.cos() };
}
