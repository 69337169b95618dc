// RUN: mir-opt %s --inline-slot-users | filecheck %s

// CHECK: @of_a_library({{.*}} attributes {always_inline}
llvm.func internal @of_a_library(%p: !llvm.ptr) attributes {no_inline} {
  llvm.return
} loc("/rustc/core/src/slice.rs":1:1)

// CHECK: @of_the_user({{.*}} attributes {no_inline}
llvm.func internal @of_the_user(%p: !llvm.ptr) attributes {no_inline} {
  llvm.return
} loc("kernel.rs":1:1)

// CHECK: @recursive({{.*}} attributes {no_inline}
llvm.func internal @recursive(%p: !llvm.ptr) attributes {no_inline} {
  llvm.call @recursive(%p) : (!llvm.ptr) -> ()
  llvm.return
} loc("/rustc/core/src/slice.rs":2:1)

// CHECK: @of_a_large_slot({{.*}} attributes {no_inline}
llvm.func internal @of_a_large_slot(%p: !llvm.ptr) attributes {no_inline} {
  llvm.return
} loc("/rustc/core/src/slice.rs":3:1)

llvm.func @k() attributes {nvvm.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %small = llvm.alloca %one x !llvm.array<100 x i8> : (i32) -> !llvm.ptr
  %large = llvm.alloca %one x !llvm.array<1000 x i8> : (i32) -> !llvm.ptr
  llvm.call @of_a_library(%small) : (!llvm.ptr) -> ()
  llvm.call @of_the_user(%small) : (!llvm.ptr) -> ()
  llvm.call @recursive(%small) : (!llvm.ptr) -> ()
  llvm.call @of_a_large_slot(%large) : (!llvm.ptr) -> ()
  llvm.return
}
