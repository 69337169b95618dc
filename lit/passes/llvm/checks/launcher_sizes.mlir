// RUN: mir-opt %s --leave-checks-to-launcher --narrow-integers | filecheck %s
// RUN: mir-opt %s -p 'leave-checks-to-launcher{keep=0},narrow-integers' | filecheck %s --check-prefix=KEPT

// The launcher tests that `side - window` has not wrapped. A hash is no size, and memory is out of its sight.
// CHECK: xmir.launch_tests = "{\220\22:
// CHECK-NOT: \221\22:
// CHECK: llvm.udiv {{.*}} : i32
// CHECK: llvm.urem {{.*}} : i64
// CHECK: llvm.udiv {{.*}} : i64

// KEPT-NOT: launch_tests
// KEPT-NOT: llvm.udiv {{.*}} : i32
llvm.func @k(%out: !llvm.ptr,
             %side: i64 {llvm.range = #llvm.constant_range<i64, 0, 2147483648>},
             %window: i64 {llvm.range = #llvm.constant_range<i64, 1, 2147483648>}) attributes {nvvm.kernel} {
  %room = llvm.sub %side, %window : i64
  %steps = llvm.udiv %room, %window : i64
  llvm.store %steps, %out : i64, !llvm.ptr
  %odd = llvm.mlir.constant(2654435761 : i64) : i64
  %hash = llvm.mul %side, %odd : i64
  %bucket = llvm.urem %hash, %window : i64
  llvm.store %bucket, %out : i64, !llvm.ptr
  %data = llvm.load %out : !llvm.ptr -> i64
  %share = llvm.udiv %data, %window : i64
  llvm.store %share, %out : i64, !llvm.ptr
  llvm.return
}
