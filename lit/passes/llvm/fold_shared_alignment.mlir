// RUN: mir-opt %s -p fold-shared-alignment | filecheck %s

llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<512 x i8>

// CHECK-LABEL: @low_bits
// CHECK: %[[KNOWN:[a-zA-Z0-9_]+]] = llvm.mlir.constant(8 : i64)
// CHECK-NEXT: %[[UNKNOWN:[a-zA-Z0-9_]+]] = llvm.and
// CHECK-NEXT: llvm.add %[[KNOWN]], %[[UNKNOWN]]
llvm.func @low_bits(%row: i64) -> i64 {
  %fifteen = llvm.mlir.constant(15 : i64) : i64
  %thirty_one = llvm.mlir.constant(31 : i64) : i64
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %generic = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  %place = llvm.getelementptr %generic[%row, 8] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<32 x i8>
  %address = llvm.ptrtoint %place : !llvm.ptr to i64
  %known = llvm.and %address, %fifteen : i64
  // Near miss: the static is aligned to only 16.
  %unknown = llvm.and %address, %thirty_one : i64
  %sum = llvm.add %known, %unknown : i64
  llvm.return %sum : i64
}

// LLVM writes the test of a constant address this way.
// CHECK-LABEL: @truncated
// CHECK: %[[ZERO:[a-zA-Z0-9_]+]] = llvm.mlir.constant(0 : i4)
// CHECK-NEXT: llvm.return %[[ZERO]]
llvm.func @truncated() -> i4 {
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %generic = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  %low = llvm.ptrtoint %generic : !llvm.ptr to i4
  llvm.return %low : i4
}
