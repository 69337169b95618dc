// RUN: mir-opt %s --host-list-constants | filecheck %s

// CHECK-LABEL: llvm.mlir.global external constant @xmir.constant_table() {{.*}}alignment = 8 : i64{{.*}} !llvm.struct<(i64, i64, i64)>
// CHECK-NEXT: %[[POINTER:.*]] = llvm.mlir.addressof @weights
// CHECK-NEXT: %[[ADDRESS:.*]] = llvm.ptrtoint %[[POINTER]]
// CHECK-NEXT: %[[SIZE:.*]] = llvm.mlir.constant(48 : i64)
// CHECK-NEXT: %[[END:.*]] = llvm.mlir.constant(0 : i64)
// CHECK: llvm.insertvalue %[[ADDRESS]], %{{.*}}[0]
// CHECK-NEXT: llvm.insertvalue %[[SIZE]], %{{.*}}[1]
// CHECK-NEXT: llvm.insertvalue %[[END]], %{{.*}}[2]
llvm.mlir.global internal constant @weights() {addr_space = 4 : i32} : !llvm.array<2 x struct<(i8, ptr, i16)>>

// A near miss: it is constant, but not in constant memory.
llvm.mlir.global external constant @global(1 : i32) {addr_space = 1 : i32} : i32
