// RUN: mir-opt %s -O0 --host-optimize --remarks 2>&1 | filecheck %s

// No checkpoint could be added to a function that stayed text, so the module stays as it was.
// CHECK: remark: the code for cpu is not optimised, since LLVM's result cannot be read: a vector of indices into
// CHECK-NOT: llvm.optimizer_rounds
// CHECK: %each = llvm.getelementptr
llvm.func @fields(%p: !llvm.ptr, %i: vector<4xi64>) -> vector<4x!llvm.ptr> {
  %each = llvm.getelementptr %p[0, 1, %i]
    : (!llvm.ptr, vector<4xi64>) -> vector<4x!llvm.ptr>, !llvm.struct<(i8, array<9 x f32>)>
  llvm.return %each : vector<4x!llvm.ptr>
}
