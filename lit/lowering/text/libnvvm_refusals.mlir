// RUN: mir-opt %s -t nvvm --arch sm_90 --split-input-file --verify-diagnostics

// expected-error @below {{libNVVM has no bf16 type below sm_100}}
llvm.func @f(bf16)

// -----

// libNVVM keeps to PTX's names even in what came back from LLVM.
builtin.module attributes {llvm.optimizer_rounds = 2 : i32} {
  // expected-error @below {{expected a name that PTX allows}}
  llvm.func @"two words"()
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: vector<2xi64>) {
  // expected-error @below {{expected one pointer for libNVVM, got vector<2x!llvm.ptr>}}
  %each = llvm.getelementptr %p[%i] : (!llvm.ptr, vector<2xi64>) -> vector<2x!llvm.ptr>, i8
  llvm.return
}
