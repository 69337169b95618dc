// RUN: mir-opt %s --index-merged-pointers | filecheck %s

// CHECK-LABEL: @halves
// CHECK: ^loop(%part: !llvm.ptr, %[[OFFSET:[a-zA-Z0-9_]+]]: i64):
// CHECK-NEXT: %[[ZERO:[a-zA-Z0-9_]+]] = llvm.mlir.constant(0 : i64)
// CHECK-NEXT: llvm.icmp "eq" %[[OFFSET]], %[[ZERO]]
// CHECK-NEXT: llvm.mlir.constant(48 : i64)
llvm.func @halves(%base: !llvm.ptr) {
  %second = llvm.getelementptr %base[48] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.br ^loop(%base : !llvm.ptr)
^loop(%part: !llvm.ptr):
  %is_first = llvm.icmp "eq" %part, %base : !llvm.ptr
  llvm.cond_br %is_first, ^loop(%second : !llvm.ptr), ^done
^done:
  llvm.return
}

// CHECK-LABEL: @two_arrays
// CHECK: llvm.icmp "eq" %part, %base
llvm.func @two_arrays(%base: !llvm.ptr, %other: !llvm.ptr) {
  llvm.br ^loop(%base : !llvm.ptr)
^loop(%part: !llvm.ptr):
  %is_first = llvm.icmp "eq" %part, %base : !llvm.ptr
  llvm.cond_br %is_first, ^loop(%other : !llvm.ptr), ^done
^done:
  llvm.return
}
