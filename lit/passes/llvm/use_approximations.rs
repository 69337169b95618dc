// RUN: mir-opt %s -t ptx --approximate-math | filecheck %s
// RUN: mir-opt %s -t ptx --approximate-math --backend libnvvm | filecheck %s
// RUN: mir-opt %s -t ptx | filecheck %s --check-prefix=EXACT
// RUN: mir-opt %s -t llvm --approximate-math --arch sm_70 | filecheck %s --check-prefix=OLD
// RUN: mir-opt %s -t llvm-cpu --approximate-math | not grep "approx\."
// RUN: mir-opt %s --lower-to-llvm --legalize-math --use-approximations | filecheck %s --check-prefix=ALONE
// ALONE: llvm.func @k(
// ALONE: llvm.inline_asm {{.*}} "sin.approx.ftz.f32 $0, $1;", "=f,f" %0
use cuda_device::kernel;

// CHECK-DAG: rcp.approx.ftz.f32
// CHECK-DAG: {{[^a-z]}}sqrt.approx.ftz.f32
// CHECK-DAG: rsqrt.approx.ftz.f32
// CHECK-DAG: ex2.approx.ftz.f32
// CHECK-DAG: lg2.approx.ftz.f32
// CHECK-DAG: sin.approx.ftz.f32
// CHECK-DAG: cos.approx.ftz.f32
// CHECK-DAG: tanh.approx.f32
// CHECK-DAG: div.rn.f64
// EXACT-DAG: div.rn.f32
// EXACT-DAG: sqrt.rn.f32
// OLD: call float @__nv_tanhf
#[kernel]
pub fn k(x: f32, y: f32, out: &mut [f32; 8], wide: &mut f64) {
    *out = [x / y, x.sqrt(), x / y.sqrt(), x.exp(), x.ln(), x.sin(), x.cos(), x.tanh()];
    *wide /= f64::from(x);
}
