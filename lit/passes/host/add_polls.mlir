// RUN: mir-opt %s --host-add-polls | filecheck %s

// CHECK-LABEL: llvm.func @may_wait
// CHECK-NEXT: llvm.call @xmir.poll()
// CHECK-NEXT: llvm.load volatile
// CHECK-NEXT: llvm.call @xmir.poll()
// CHECK-NEXT: llvm.load %p atomic
// CHECK-NEXT: llvm.call @xmir.poll()
// CHECK-NEXT: llvm.atomicrmw
// CHECK-NEXT: llvm.call @xmir.poll()
// CHECK-NEXT: llvm.cmpxchg
// CHECK-NEXT: llvm.call @xmir.poll()
// CHECK-NEXT: llvm.intr.memcpy
llvm.func @may_wait(%p: !llvm.ptr, %q: !llvm.ptr) -> !llvm.struct<(i32, i1)> {
  %a = llvm.load volatile %p : !llvm.ptr -> i32
  %b = llvm.load %p atomic monotonic {alignment = 4 : i64} : !llvm.ptr -> i32
  %c = llvm.atomicrmw add %p, %a monotonic : !llvm.ptr, i32
  %d = llvm.cmpxchg %p, %b, %c monotonic monotonic : !llvm.ptr, i32
  "llvm.intr.memcpy"(%q, %p, %a) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.return %d : !llvm.struct<(i32, i1)>
}

// Near misses: none of these lets the thread see another's write.
// CHECK-LABEL: llvm.func @cannot_wait
// CHECK-NOT: llvm.call @xmir.poll
// CHECK: llvm.return
llvm.func @cannot_wait(%p: !llvm.ptr, %q: !llvm.ptr) {
  %a = llvm.load %p : !llvm.ptr -> i32
  %ignored = llvm.atomicrmw add %p, %a monotonic : !llvm.ptr, i32
  llvm.store volatile %a, %p : i32, !llvm.ptr
  llvm.fence seq_cst
  "llvm.intr.memcpy"(%q, %p, %a) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.call_intrinsic "llvm.nvvm.griddepcontrol.wait"() : () -> ()
  llvm.return
}
