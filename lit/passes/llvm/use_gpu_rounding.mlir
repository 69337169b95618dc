// RUN: mir-opt %s --use-gpu-rounding | filecheck %s

// CHECK-LABEL: @floor_to_word
// CHECK: %[[WORD:[a-zA-Z0-9_]+]] = llvm.inline_asm {{.*}}"cvt.rmi.s32.f32 $0, $1;", "=r,f" %x
// CHECK-NEXT: llvm.return %[[WORD]]
llvm.func @floor_to_word(%x: f32) -> i32 {
  %floor = llvm.intr.floor(%x) : (f32) -> f32
  %word = llvm.call_intrinsic "llvm.fptosi.sat"(%floor) : (f32) -> i32
  llvm.return %word : i32
}

// CHECK-LABEL: @wide_needs_a_test_for_nan
// CHECK: "cvt.rzi.u64.f32 $0, $1;"
// CHECK-NEXT: llvm.fcmp "uno" %x, %x
// CHECK: llvm.select
llvm.func @wide_needs_a_test_for_nan(%x: f32) -> i64 {
  %wide = llvm.call_intrinsic "llvm.fptoui.sat"(%x) : (f32) -> i64
  llvm.return %wide : i64
}

// CHECK-LABEL: @round
// CHECK: "add.rz.f64 $0, $1, $2;"
// CHECK-NEXT: "llvm.trunc"
llvm.func @round(%x: f64) -> f64 {
  %whole = llvm.intr.round(%x) : (f64) -> f64
  llvm.return %whole : f64
}

// A byte saturates at other bounds.
// CHECK-LABEL: @byte
// CHECK-NEXT: "llvm.fptoui.sat"
llvm.func @byte(%x: f32) -> i8 {
  %byte = llvm.call_intrinsic "llvm.fptoui.sat"(%x) : (f32) -> i8
  llvm.return %byte : i8
}
