// RUN: mir-opt %s --legalize-math | filecheck %s

// CHECK-LABEL: @f
// CHECK-NEXT: llvm.call @__nv_fmod(%d, %d)
// CHECK-NEXT: %[[WIDE:.*]] = llvm.fpext %h : f16 to f32
// CHECK-NEXT: %[[SINE:.*]] = llvm.call @__nv_sinf(%[[WIDE]])
// CHECK-NEXT: llvm.fptrunc %[[SINE]] : f32 to f16
// CHECK-NEXT: llvm.call @__nv_powi(%d, %n)
// CHECK: llvm.call @__nv_sinf
// CHECK: llvm.call @__nv_sinf
// Near misses: PTX has these.
// CHECK: llvm.intr.sqrt(%d)
// CHECK-NEXT: llvm.fdiv %d, %d
// CHECK: llvm.func @__nv_sinf(f32) -> f32
llvm.func @f(%d: f64, %h: f16, %n: i32, %v: vector<2xf32>) {
  %remainder = llvm.frem %d, %d : f64
  %sine = llvm.intr.sin(%h) : (f16) -> f16
  %power = llvm.call_intrinsic "llvm.powi.f64.i32"(%d, %n) : (f64, i32) -> f64
  %sines = llvm.intr.sin(%v) : (vector<2xf32>) -> vector<2xf32>
  %root = llvm.intr.sqrt(%d) : (f64) -> f64
  %quotient = llvm.fdiv %d, %d : f64
  llvm.return
}
