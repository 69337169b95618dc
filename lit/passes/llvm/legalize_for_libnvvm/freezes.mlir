// RUN: mir-opt %s -p legalize-for-libnvvm | filecheck %s

// CHECK-LABEL: @numbers
// CHECK: llvm.inline_asm {{.*}}"mov.b16 $0, $1;"
// CHECK: llvm.inline_asm {{.*}}"mov.b64 $0, $1;"
// CHECK-COUNT-8: llvm.inline_asm {{.*}}"mov.b32 $0, $1;"
// CHECK-NOT: llvm.freeze
// CHECK: llvm.return
llvm.func @numbers(%flag: i1, %real: f64, %long: i128, %words: vector<4xi32>) {
  %0 = llvm.freeze %flag : i1
  %1 = llvm.freeze %real : f64
  %2 = llvm.freeze %long : i128
  %3 = llvm.freeze %words : vector<4xi32>
  llvm.return
}

// Near miss: no race gives a pointer, and a move would hide its address space.
// CHECK-LABEL: @pointer
// CHECK-NEXT: llvm.freeze
llvm.func @pointer(%place: !llvm.ptr) {
  %0 = llvm.freeze %place : !llvm.ptr
  llvm.return
}
