// The last value that each rule of the verifiers allows.
// RUN: mir-opt %s | filecheck %s

llvm.mlir.global @far(1 : i8) {addr_space = 16777215 : i32, alignment = 4294967296 : i64} : i8
llvm.func @facts(!llvm.ptr {llvm.dereferenceable = 1 : i64}, !llvm.ptr {llvm.dereferenceable = 9223372036854775807 : i64})

// CHECK: @values(
llvm.func @values(%p: !llvm.ptr, %bit: i1, %real: f32, %bits: vector<1xi1>, %row: !llvm.array<1 x i8>) attributes {nvvm.kernel, nvvm.maxntid = array<i32: 2147483647>} {
  %least = llvm.mlir.constant(-128 : i32) : i8
  %most = llvm.mlir.constant(255 : i32) : i8
  %0 = llvm.bitcast %bit : i1 to vector<1xi1>
  %1 = llvm.bitcast %p : !llvm.ptr to !llvm.ptr
  %2 = llvm.select %bits, %bits, %bits : vector<1xi1>, vector<1xi1>
  %3 = llvm.atomicrmw xchg %p, %real monotonic {llvm.noalias_addrspace = array<i32: 0, 16777216>} : !llvm.ptr, f32
  %4 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, vector<2xi8>
  %field = llvm.getelementptr %p[0, 1, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x struct<(i8)>>
  %5 = llvm.extractvalue %row[0] : !llvm.array<1 x i8>
  llvm.inline_asm "$000000000", "=*m" %p : (!llvm.ptr) -> ()
  llvm.switch %bit : i1, ^done []
^done:
  llvm.return
}
