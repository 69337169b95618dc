// RUN: mir-opt %s --host-wrap-kernels | filecheck %s

// A near miss: it is no kernel.
// CHECK: llvm.func @helper() {
llvm.func @helper() {
  llvm.return
}

// CHECK: llvm.func internal @thread.k(%x: f32, %big: !llvm.ptr
// CHECK-NOT: nvvm.
// CHECK-LABEL: llvm.func @k(
// CHECK-SAME: %[[ADDRESS:.*]]: i64) attributes {{.*}}["xmir-shared-bytes", "8"], ["xmir-dynamic-start", "1040"]
// CHECK-NEXT: %[[TABLE:.*]] = llvm.inttoptr %[[ADDRESS]]
// CHECK-NEXT: %[[FIRST:.*]] = llvm.getelementptr %[[TABLE]][0] {{.*}}, !llvm.ptr{{$}}
// CHECK-NEXT: %[[X_BYTES:.*]] = llvm.load %[[FIRST]]
// CHECK-NEXT: %[[X:.*]] = llvm.load %[[X_BYTES]] {alignment = 1 : i64} : !llvm.ptr -> f32
// CHECK-NEXT: %[[SECOND:.*]] = llvm.getelementptr %[[TABLE]][1]
// CHECK-NEXT: %[[BIG_BYTES:.*]] = llvm.load %[[SECOND]]
// CHECK: %[[COPY:.*]] = llvm.alloca %{{.*}} x !llvm.array<5 x i64> {alignment = 32 : i64}
// CHECK-NEXT: %[[SIZE:.*]] = llvm.mlir.constant(40 : i64)
// CHECK-NEXT: "llvm.intr.memcpy"(%[[COPY]], %[[BIG_BYTES]], %[[SIZE]])
// CHECK-NEXT: llvm.br ^[[THREAD:.*]]
// CHECK-NEXT: ^[[THREAD]]:
// CHECK-NEXT: llvm.call @thread.k(%[[X]], %[[COPY]])
// CHECK-NEXT: %[[WORD:.*]] = llvm.call @xmir.advance()
// CHECK-NEXT: %[[MORE:.*]] = llvm.trunc %[[WORD]] : i64 to i1
// CHECK-NEXT: llvm.cond_br %[[MORE]], ^[[THREAD]], {{.*}}disable = true
llvm.func ptx_kernelcc @k(%x: f32, %big: !llvm.ptr {llvm.byval = !llvm.array<5 x i64>, llvm.align = 32 : i64})
    attributes {nvvm.kernel, nvvm.maxnreg = 32 : i32, passthrough = [["xmir-shared-bytes", "8"], ["xmir-dynamic-start", "1040"]]} {
  llvm.return
}
