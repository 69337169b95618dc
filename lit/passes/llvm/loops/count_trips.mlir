// RUN: mir-opt %s --count-trips | filecheck %s

// The lesser of two counts ends the loop. The latch's own test follows, and may lead into the copy.
// CHECK-LABEL: @two_ends
// CHECK: ^loop(%i: i64, %[[COUNTER:[0-9]+]]: i32):
// CHECK-NOT: llvm.cond_br
// CHECK: %[[DONE:[0-9]+]] = llvm.add %[[COUNTER]],
// CHECK-NEXT: %[[AGAIN:[0-9]+]] = llvm.icmp "ne" %[[DONE]],
// CHECK-NEXT: llvm.cond_br %[[AGAIN]], ^loop(%next, %[[DONE]] : i64, i32)
// CHECK: llvm.cond_br %end, ^done, ^bb
// CHECK: "xmir.loop.fallback"
llvm.func @two_ends(%x: !llvm.ptr, %n: i64, %m: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %address = llvm.getelementptr %x[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %value = llvm.load %address : !llvm.ptr -> i64
  %more = llvm.icmp "ult" %i, %m : i64
  llvm.cond_br %more, ^body, ^done
^body:
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next : i64)
^done:
  llvm.return
}

// No count says when the memory will end it.
// CHECK-LABEL: @searches
// CHECK: llvm.cond_br %more, ^body, ^done
// CHECK-NOT: fallback
llvm.func @searches(%x: !llvm.ptr, %n: i64, %m: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %address = llvm.getelementptr %x[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %value = llvm.load %address : !llvm.ptr -> i64
  %more = llvm.icmp "ult" %value, %m : i64
  llvm.cond_br %more, ^body, ^done
^body:
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next : i64)
^done:
  llvm.return
}

// Threads that took different copies could not meet.
// CHECK-LABEL: @meets
// CHECK: llvm.cond_br %more, ^body, ^done
// CHECK-NOT: fallback
llvm.func @meets(%x: !llvm.ptr, %n: i64, %m: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %address = llvm.getelementptr %x[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %value = llvm.load %address : !llvm.ptr -> i64
  %more = llvm.icmp "ult" %i, %m : i64
  llvm.cond_br %more, ^body, ^done
^body:
  nvvm.barrier0
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next : i64)
^done:
  llvm.return
}

// Only whole chunks are counted.
// CHECK-LABEL: @chunks
// CHECK: llvm.udiv {{.*}} : i32
// CHECK: llvm.icmp "ule"
// CHECK: %onward = llvm.getelementptr %at[%m]
// CHECK: %rest = llvm.sub %left, %m
// CHECK: "xmir.loop.fallback"
llvm.func @chunks(%x: !llvm.ptr, %n: i64, %m: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%x, %n : !llvm.ptr, i64)
^loop(%at: !llvm.ptr, %left: i64):
  %size = llvm.intr.umin(%left, %m) : (i64, i64) -> i64
  %value = llvm.load %at : !llvm.ptr -> i64
  %onward = llvm.getelementptr %at[%size] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %rest = llvm.sub %left, %size : i64
  %end = llvm.icmp "eq" %rest, %zero : i64
  llvm.cond_br %end, ^done, ^loop(%onward, %rest : !llvm.ptr, i64)
^done:
  llvm.return
}

// CHECK-LABEL: @no_chunks
// CHECK: %rest = llvm.sub %left, %size
// CHECK-NOT: fallback
llvm.func @no_chunks(%x: !llvm.ptr, %n: i64, %m: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%x, %n : !llvm.ptr, i64)
^loop(%at: !llvm.ptr, %left: i64):
  %size = llvm.intr.umax(%left, %m) : (i64, i64) -> i64
  %value = llvm.load %at : !llvm.ptr -> i64
  %onward = llvm.getelementptr %at[%size] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %rest = llvm.sub %left, %size : i64
  %end = llvm.icmp "eq" %rest, %zero : i64
  llvm.cond_br %end, ^done, ^loop(%onward, %rest : !llvm.ptr, i64)
^done:
  llvm.return
}

// CHECK-LABEL: @stepped
// CHECK: llvm.udiv {{.*}} : i32
// CHECK: "xmir.loop.counted"
// CHECK: "xmir.loop.fallback"
llvm.func @stepped(%x: !llvm.ptr, %end: !llvm.ptr, %m: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %last = llvm.ptrtoint %end : !llvm.ptr to i64
  %two = llvm.mlir.constant(2 : i64) : i64
  %skipped = llvm.sub %m, %one : i64
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i32
  %onward = llvm.getelementptr %at[%m] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %here = llvm.ptrtoint %onward : !llvm.ptr to i64
  %bytes = llvm.sub %last, %here : i64
  %left = llvm.lshr %bytes, %two : i64
  %more = llvm.icmp "ult" %skipped, %left : i64
  llvm.cond_br %more, ^loop(%onward : !llvm.ptr), ^done
^done:
  llvm.return
}

// A step of bytes is no whole number of the items that are left.
// CHECK-LABEL: @stepped_by_bytes
// CHECK: llvm.cond_br %more, ^loop(%onward : !llvm.ptr), ^done
// CHECK-NOT: fallback
llvm.func @stepped_by_bytes(%x: !llvm.ptr, %end: !llvm.ptr, %m: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %last = llvm.ptrtoint %end : !llvm.ptr to i64
  %two = llvm.mlir.constant(2 : i64) : i64
  %skipped = llvm.sub %m, %one : i64
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i32
  %onward = llvm.getelementptr %at[%m] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %here = llvm.ptrtoint %onward : !llvm.ptr to i64
  %bytes = llvm.sub %last, %here : i64
  %left = llvm.lshr %bytes, %two : i64
  %more = llvm.icmp "ult" %skipped, %left : i64
  llvm.cond_br %more, ^loop(%onward : !llvm.ptr), ^done
^done:
  llvm.return
}
