// RUN: mir-opt %s --host-map-large-statics | filecheck %s

// CHECK: llvm.mlir.global external @zeros() : !llvm.array<1048576 x i8>{{$}}
llvm.mlir.global internal @zeros() {externally_initialized} : !llvm.array<1048576 x i8> {
  %zeros = llvm.mlir.zero : !llvm.array<1048576 x i8>
  llvm.return %zeros : !llvm.array<1048576 x i8>
}

// CHECK: llvm.mlir.global external @header() : !llvm.struct<packed (array<2 x i8>, array<1048576 x i8>)>{{$}}
llvm.mlir.global internal @header() : !llvm.struct<packed (array<2 x i8>, array<1048576 x i8>)> {
  %start = llvm.mlir.constant(dense<[1, 2]> : tensor<2xi8>) : !llvm.array<2 x i8>
  %zeros = llvm.mlir.zero : !llvm.array<1048576 x i8>
  %none = llvm.mlir.poison : !llvm.struct<packed (array<2 x i8>, array<1048576 x i8>)>
  %half = llvm.insertvalue %start, %none[0] : !llvm.struct<packed (array<2 x i8>, array<1048576 x i8>)>
  %whole = llvm.insertvalue %zeros, %half[1] : !llvm.struct<packed (array<2 x i8>, array<1048576 x i8>)>
  llvm.return %whole : !llvm.struct<packed (array<2 x i8>, array<1048576 x i8>)>
}

// Near misses: a byte too few, and constant memory.
// CHECK: llvm.mlir.global internal @smaller()
// CHECK-NEXT: llvm.mlir.zero
llvm.mlir.global internal @smaller() : !llvm.array<1048575 x i8> {
  %zeros = llvm.mlir.zero : !llvm.array<1048575 x i8>
  llvm.return %zeros : !llvm.array<1048575 x i8>
}
// CHECK: llvm.mlir.global internal @constants()
// CHECK-NEXT: llvm.mlir.zero
llvm.mlir.global internal @constants() {addr_space = 4 : i32} : !llvm.array<1048576 x i8> {
  %zeros = llvm.mlir.zero : !llvm.array<1048576 x i8>
  llvm.return %zeros : !llvm.array<1048576 x i8>
}
