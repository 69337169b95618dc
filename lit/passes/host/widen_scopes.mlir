// RUN: mir-opt %s --host-widen-scopes | filecheck %s

// Each loses its scope, and nothing else.
// CHECK-LABEL: llvm.func @scoped
// CHECK-NEXT: llvm.load %p atomic acquire
// CHECK-NEXT: llvm.store %x, %p atomic release
// CHECK-NEXT: llvm.atomicrmw add %p, %x monotonic
// CHECK-NEXT: llvm.cmpxchg %p, %x, %y acq_rel acquire
// CHECK-NEXT: llvm.fence seq_cst
// A near miss: it has no scope, and does not become atomic.
// CHECK-NEXT: llvm.load volatile %p : !llvm.ptr -> i32
llvm.func @scoped(%p: !llvm.ptr) {
  %x = llvm.load %p atomic syncscope("block") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %x, %p atomic syncscope("device") release {alignment = 4 : i64} : i32, !llvm.ptr
  %y = llvm.atomicrmw add %p, %x syncscope("cluster") monotonic : !llvm.ptr, i32
  %z = llvm.cmpxchg %p, %x, %y syncscope("singlethread") acq_rel acquire : !llvm.ptr, i32
  llvm.fence syncscope("block") seq_cst
  %w = llvm.load volatile %p : !llvm.ptr -> i32
  llvm.return
}
