// RUN: mir-opt %s --host-export-symbols | filecheck %s

// CHECK: llvm.mlir.global external @export.weights(1 : i32) {addr_space = 4 : i32}
llvm.mlir.global internal constant @weights(1 : i32) {addr_space = 4 : i32} : i32
// CHECK: llvm.mlir.global external @export.counter()
// CHECK-NEXT: llvm.mlir.undef : i32
llvm.mlir.global internal @counter() : i32
// CHECK: llvm.mlir.global external constant @export.table()
// CHECK-NEXT: llvm.mlir.addressof @local.sin
llvm.mlir.global external constant @table() : !llvm.ptr {
  %f = llvm.mlir.addressof @sin : !llvm.ptr
  llvm.return %f : !llvm.ptr
}

// Near misses: Python sees none of these, and a declaration keeps its name.
// CHECK: llvm.mlir.global internal constant @local.text("hi")
// CHECK: llvm.mlir.global internal @local.tile()
// CHECK: llvm.func @vprintf
// CHECK: llvm.func internal @local.sin
llvm.mlir.global private constant @text("hi")
llvm.mlir.global internal @tile() {addr_space = 3 : i32} : i32
llvm.func @vprintf(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @sin() {
  llvm.return
}

// CHECK: llvm.func @export.k
// CHECK-NEXT: llvm.call @local.sin()
// CHECK-NEXT: llvm.call @vprintf(
llvm.func @k(%p: !llvm.ptr) attributes {nvvm.kernel} {
  llvm.call @sin() : () -> ()
  %n = llvm.call @vprintf(%p, %p) : (!llvm.ptr, !llvm.ptr) -> i32
  llvm.return
}
