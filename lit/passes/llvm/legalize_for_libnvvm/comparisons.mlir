// RUN: mir-opt %s --legalize-for-libnvvm | filecheck %s

// CHECK-LABEL: @hidden(
llvm.func @hidden(%x: f32, %y: f32, %h: f16, %d: f64) {
  // CHECK-NEXT: [[BITS:%.+]] = llvm.bitcast %y : f32 to i32
  // CHECK-NEXT: [[MOVED:%.+]] = llvm.inline_asm {xmir.exact} "mov.b32 $0, $1;", "=r,r" [[BITS]]
  // CHECK-NEXT: [[HIDDEN:%.+]] = llvm.bitcast [[MOVED]] : i32 to f32
  // CHECK-NEXT: llvm.fcmp "oeq" %x, [[HIDDEN]]
  %0 = llvm.fcmp "oeq" %x, %y : f32
  // CHECK: "mov.b16 $0, $1;", "=h,h"
  %1 = llvm.fcmp "une" %h, %h : f16
  // CHECK: "mov.b64 $0, $1;", "=l,l"
  %2 = llvm.fcmp "olt" %d, %d : f64
  llvm.return
}

// CHECK-LABEL: @near_misses(
// CHECK-NOT: llvm.inline_asm
llvm.func @near_misses(%x: f32, %v: vector<2xf32>) {
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %0 = llvm.fcmp "oeq" %x, %one : f32
  %1 = llvm.fcmp "oeq" %one, %x : f32
  %2 = llvm.fcmp "oeq" %v, %v : vector<2xf32>
  llvm.return
}
