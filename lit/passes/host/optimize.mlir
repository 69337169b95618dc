// RUN: mir-opt %s --host-optimize | filecheck %s

// CHECK: llvm.optimizer_rounds = 1
// CHECK-LABEL: @folds(
// CHECK-NEXT: llvm.return %
llvm.func @folds(%x: i32) -> i32 {
  %zero = llvm.sub %x, %x : i32
  %same = llvm.add %x, %zero : i32
  llvm.return %same : i32
}

// Only the scheduler's inline functions are linked.
// CHECK-LABEL: @asks(
// CHECK-NOT: llvm.call @xmir.thread_rank
// CHECK: llvm.call {{.*}}@xmir.worker_number
llvm.func @xmir.thread_rank() -> i64
llvm.func @xmir.worker_number() -> i64
llvm.func @asks() -> i64 {
  %rank = llvm.call @xmir.thread_rank() : () -> i64
  %worker = llvm.call @xmir.worker_number() : () -> i64
  %sum = llvm.add %rank, %worker : i64
  llvm.return %sum : i64
}

// The vectoriser makes these.
// CHECK-LABEL: @addresses(
// CHECK-NEXT: llvm.getelementptr {{.*}} : (!llvm.ptr, vector<4xi64>) -> vector<4x!llvm.ptr>
llvm.func @addresses(%p: !llvm.ptr, %i: vector<4xi64>) -> vector<4x!llvm.ptr> {
  %each = llvm.getelementptr %p[%i] : (!llvm.ptr, vector<4xi64>) -> vector<4x!llvm.ptr>, f32
  llvm.return %each : vector<4x!llvm.ptr>
}

// LLVM notes what this call may reach, which does not stop the reader.
// CHECK-LABEL: @either(
// CHECK: llvm.call tail %{{.*}}()
llvm.func internal @one() -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.return %one : i32
}
llvm.func internal @two() -> i32 {
  %two = llvm.mlir.constant(2 : i32) : i32
  llvm.return %two : i32
}
llvm.func @either(%c: i1) -> i32 {
  %one = llvm.mlir.addressof @one : !llvm.ptr
  %two = llvm.mlir.addressof @two : !llvm.ptr
  %f = llvm.select %c, %one, %two : i1, !llvm.ptr
  %result = llvm.call %f() : !llvm.ptr, () -> i32
  llvm.return %result : i32
}
