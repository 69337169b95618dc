// RUN: mir-opt %s --hoist-checks | filecheck %s

// `x[first + i]` for `i` in `0..n` needs `first + n <= len`.
// CHECK-LABEL: @affine
// CHECK: %[[LEN:[0-9]+]] = llvm.freeze %len
// CHECK-NEXT: %[[FIRST:[0-9]+]] = llvm.freeze %first
// CHECK-NEXT: %[[ROOM:[0-9]+]] = llvm.sub %[[LEN]], %[[FIRST]]
// CHECK-NEXT: %[[N:[0-9]+]] = llvm.freeze %n
// CHECK-NEXT: %[[LEFT:[0-9]+]] = llvm.sub %[[ROOM]], %[[N]]
// CHECK-NEXT: %[[ZERO:[0-9]+]] = llvm.mlir.constant(0 : i64)
// CHECK-NEXT: llvm.icmp "sge" %[[LEFT]], %[[ZERO]]
// CHECK: llvm.cond_br {{.*}} weights([2000, 1])
// CHECK: ^loop(
// CHECK: llvm.intr.assume %ok
// CHECK-NEXT: llvm.br ^body
// The value that leaves comes from whichever loop ran.
// CHECK: ^done(%[[LAST:[0-9]+]]: i64):
// CHECK-NEXT: llvm.return %[[LAST]]
// CHECK: llvm.cond_br {{.*}}, ^fail
// CHECK: "xmir.loop.fallback"
llvm.func @affine(%len: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483648>},
                  %first: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483648>},
                  %n: i64 {llvm.range = #llvm.constant_range<i64, 1, 2147483648>}) -> i64 {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %at = llvm.add %first, %i : i64
  %ok = llvm.icmp "ult" %at, %len : i64
  llvm.cond_br %ok, ^body, ^fail
^body:
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next : i64)
^done:
  llvm.return %at : i64
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// What the ranges prove needs neither a test nor a copy.
// CHECK-LABEL: @proven
// CHECK-NOT: llvm.freeze
// CHECK: llvm.intr.assume %ok
// CHECK-NOT: llvm.intr.trap
llvm.func @proven() {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %three = llvm.mlir.constant(3 : i32) : i32
  %size = llvm.mlir.constant(64 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  %at = llvm.add %i, %three : i32
  %ok = llvm.icmp "ult" %at, %size : i32
  llvm.cond_br %ok, ^body, ^fail
^body:
  %next = llvm.add %i, %four : i32
  %more = llvm.icmp "ult" %next, %size : i32
  llvm.cond_br %more, ^loop(%next : i32), ^done
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @one_too_far
// CHECK: llvm.cond_br %ok, ^body, ^fail
llvm.func @one_too_far() {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %size = llvm.mlir.constant(64 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  %at = llvm.add %i, %four : i32
  %ok = llvm.icmp "ult" %at, %size : i32
  llvm.cond_br %ok, ^body, ^fail
^body:
  %more = llvm.icmp "ult" %at, %size : i32
  llvm.cond_br %more, ^loop(%at : i32), ^done
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}

// Threads that took different copies would not meet.
// CHECK-LABEL: @barrier
// CHECK: llvm.cond_br %ok, ^body, ^fail
// CHECK-NOT: fallback
llvm.func @barrier(%len: i64, %n: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^loop(%zero : i64)
^loop(%i: i64):
  %ok = llvm.icmp "ult" %i, %len : i64
  llvm.cond_br %ok, ^body, ^fail
^body:
  nvvm.barrier0
  %next = llvm.add %i, %one : i64
  %end = llvm.icmp "eq" %next, %n : i64
  llvm.cond_br %end, ^done, ^loop(%next : i64)
^done:
  llvm.return
^fail:
  llvm.intr.trap
  llvm.unreachable
}
