// RUN: mir-opt %s --host-map-large-statics | filecheck %s
// RUN: python %S/Inputs/mapped.py %s | filecheck %s --check-prefix=LOADER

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

// LOADER: zeros MappedStatic(size=1048576, align=1, pieces=[])
// LOADER-NEXT: header MappedStatic(size=1048578, align=1, pieces=[(0, '0102')])
// LOADER-NEXT: footer MappedStatic(size=1048577, align=64, pieces=[(1048576, '07')])
// LOADER-NOT: MappedStatic
!footer = !llvm.struct<packed (array<1048576 x i8>, array<1 x i8>)>
llvm.mlir.global internal @footer() {alignment = 64 : i64} : !footer {
  %zeros = llvm.mlir.zero : !llvm.array<1048576 x i8>
  %end = llvm.mlir.constant(dense<7> : tensor<1xi8>) : !llvm.array<1 x i8>
  %none = llvm.mlir.poison : !footer
  %half = llvm.insertvalue %zeros, %none[0] : !footer
  %whole = llvm.insertvalue %end, %half[1] : !footer
  llvm.return %whole : !footer
}

// More near misses: fields in another order, a field of unknown bytes, and no bytes at all.
llvm.mlir.global internal @backwards() : !footer {
  %zeros = llvm.mlir.zero : !llvm.array<1048576 x i8>
  %end = llvm.mlir.zero : !llvm.array<1 x i8>
  %none = llvm.mlir.poison : !footer
  %half = llvm.insertvalue %end, %none[1] : !footer
  %whole = llvm.insertvalue %zeros, %half[0] : !footer
  llvm.return %whole : !footer
}
llvm.mlir.global internal @unknown() : !footer {
  %zeros = llvm.mlir.zero : !llvm.array<1048576 x i8>
  %end = llvm.mlir.undef : !llvm.array<1 x i8>
  %none = llvm.mlir.poison : !footer
  %half = llvm.insertvalue %zeros, %none[0] : !footer
  %whole = llvm.insertvalue %end, %half[1] : !footer
  llvm.return %whole : !footer
}
llvm.mlir.global internal @words() : !llvm.array<1048576 x i32> {
  %zeros = llvm.mlir.zero : !llvm.array<1048576 x i32>
  llvm.return %zeros : !llvm.array<1048576 x i32>
}
llvm.mlir.global external @declared() : i32
