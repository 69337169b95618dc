// RUN: mir-opt %s --host-drop-unreached | filecheck %s
// RUN: mir-opt %s --host-drop-unreached | not grep dropped

llvm.mlir.global internal constant @dropped_table(1 : i32) : i32
llvm.mlir.global internal @dropped_tile() {addr_space = 3 : i32} : i32
llvm.func @dropped_function() {
  llvm.return
}

// Near misses: Python may use these three, and one of them points to a function.
// CHECK: llvm.mlir.global external constant @external
// CHECK: llvm.mlir.global internal constant @in_constant_memory
// CHECK: llvm.mlir.global internal @mutable
// CHECK: llvm.func internal @pointed_to
llvm.mlir.global external constant @external(1 : i32) : i32
llvm.mlir.global internal constant @in_constant_memory(1 : i32) {addr_space = 4 : i32} : i32
llvm.mlir.global internal @mutable() : !llvm.ptr {
  %f = llvm.mlir.addressof @pointed_to : !llvm.ptr
  llvm.return %f : !llvm.ptr
}
llvm.func internal @pointed_to() {
  llvm.return
}

// CHECK: llvm.func internal @called
// CHECK: llvm.func @k
// CHECK-NEXT: llvm.br ^live
// CHECK-NEXT: ^live:
llvm.func internal @called() {
  llvm.return
}
llvm.func @k() attributes {nvvm.kernel} {
  llvm.br ^live
^dead:
  llvm.call @dropped_function() : () -> ()
  llvm.br ^live
^live:
  llvm.call @called() : () -> ()
  llvm.return
}
