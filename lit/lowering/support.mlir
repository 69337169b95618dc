// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

// What NVPTX lacks or gets wrong goes to a routine, and only the routines that are used are linked.

// CHECK-LABEL: @wide(
// CHECK-NOT: llvm.sdiv
// CHECK: llvm.call @__xmir_divide_u128
// CHECK: llvm.call @__xmir_divide_u128
// CHECK: llvm.mul
// CHECK: llvm.call @__xmir_u128_to_f32
// CHECK: llvm.call @__xmir_f64_to_u128
// CHECK-NOT: llvm.frem
// CHECK: llvm.call @__xmir_remainder_f64
// CHECK: llvm.call @__nv_sinf
mir.func @wide(%s: si128, %u: ui128, %x: f32, %y: f64) {
  %0 = mir.div %s, %s : si128
  %1 = mir.rem %u, %u : ui128
  %2 = mir.int_to_float %s : si128 to f32
  %3 = mir.float_to_int %x : f32 to si128
  %4 = mir.rem %y, %y : f64
  %5 = mir.intrinsic "sin"(%x) : (f32) -> f32
  mir.return
}

// CHECK: llvm.func @__nv_sinf(f32) -> f32
// CHECK: llvm.func internal @__xmir_divide_u128
// CHECK: llvm.func internal @__xmir_u128_to_f32
// CHECK: llvm.func internal @__xmir_f64_to_u128
// CHECK: llvm.func internal @__xmir_remainder_f64
// CHECK-NOT: llvm.func
