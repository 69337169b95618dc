// RUN: mir-opt %s --legalize-for-libnvvm | filecheck %s

// CHECK: %source = llvm.alloca %one x !llvm.array<2 x i64>
// CHECK: %target = llvm.alloca %one x !llvm.array<2 x i64>
// Near misses: one cannot hold a pointer, one is not whole words, one is never copied, and one may hold an i128.
// CHECK: %packed = llvm.alloca %one x !llvm.array<16 x i8>
// CHECK: %longer = llvm.alloca %one x !llvm.array<20 x i8>
// CHECK: %alone = llvm.alloca %one x !llvm.array<16 x i8>
// CHECK: %wide = llvm.alloca %one x !llvm.array<16 x i8>
llvm.func @copied() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(16 : i64) : i64
  %source = llvm.alloca %one x !llvm.array<16 x i8> {alignment = 8 : i64} : (i32) -> !llvm.ptr
  %target = llvm.alloca %one x !llvm.array<16 x i8> {alignment = 8 : i64} : (i32) -> !llvm.ptr
  %packed = llvm.alloca %one x !llvm.array<16 x i8> {alignment = 4 : i64} : (i32) -> !llvm.ptr
  %longer = llvm.alloca %one x !llvm.array<20 x i8> {alignment = 8 : i64} : (i32) -> !llvm.ptr
  %alone = llvm.alloca %one x !llvm.array<16 x i8> {alignment = 8 : i64} : (i32) -> !llvm.ptr
  %wide = llvm.alloca %one x !llvm.array<16 x i8> {alignment = 16 : i64} : (i32) -> !llvm.ptr
  "llvm.intr.memcpy"(%wide, %source, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memcpy"(%target, %source, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memcpy"(%packed, %longer, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}
