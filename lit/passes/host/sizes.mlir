// The sizes of types, as the table of constant memory shows them. They follow LLVM's default data layout.
// RUN: mir-opt %s --host-list-constants | filecheck %s

// CHECK-LABEL: @xmir.constant_table(
// CHECK: llvm.ptrtoint
// CHECK-NEXT: llvm.mlir.constant(1 : i64)
llvm.mlir.global internal @bit() {addr_space = 4 : i32} : i1
// CHECK: llvm.ptrtoint
// CHECK-NEXT: llvm.mlir.constant(1 : i64)
llvm.mlir.global internal @byte() {addr_space = 4 : i32} : i8
// CHECK: llvm.ptrtoint
// CHECK-NEXT: llvm.mlir.constant(4 : i64)
llvm.mlir.global internal @odd() {addr_space = 4 : i32} : i17
// CHECK: llvm.ptrtoint
// CHECK-NEXT: llvm.mlir.constant(16 : i64)
llvm.mlir.global internal @lanes() {addr_space = 4 : i32} : vector<3xf32>
// CHECK: llvm.ptrtoint
// CHECK-NEXT: llvm.mlir.constant(2 : i64)
llvm.mlir.global internal @bits() {addr_space = 4 : i32} : vector<9xi1>
// CHECK: llvm.ptrtoint
// CHECK-NEXT: llvm.mlir.constant(8 : i64)
llvm.mlir.global internal @pointer() {addr_space = 4 : i32} : !llvm.ptr<3>
// CHECK: llvm.ptrtoint
// CHECK-NEXT: llvm.mlir.constant(0 : i64)
llvm.mlir.global internal @empty() {addr_space = 4 : i32} : !llvm.struct<()>
// CHECK: llvm.ptrtoint
// CHECK-NEXT: llvm.mlir.constant(3 : i64)
llvm.mlir.global internal @bytes() {addr_space = 4 : i32} : !llvm.struct<(i8, struct<()>, i8, i8)>
// CHECK: llvm.ptrtoint
// CHECK-NEXT: llvm.mlir.constant(5 : i64)
llvm.mlir.global internal @packed() {addr_space = 4 : i32} : !llvm.struct<packed (i8, i32)>
