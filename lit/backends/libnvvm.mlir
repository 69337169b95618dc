// RUN: mir-opt %s -t ltoir -o %t --split-input-file --verify-diagnostics=only-expected

// expected-error @below {{LTO-IR cannot hold statics that refer to each other in a cycle}}
llvm.mlir.global external @itself() : !llvm.ptr {
  %p = llvm.mlir.addressof @itself : !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// -----

// expected-error @below {{libNVVM: }}
// expected-note @unknown {{the tool did not say where}}
llvm.func @k(%x: f32) attributes {nvvm.kernel} {
  %y = llvm.call_intrinsic "llvm.canonicalize"(%x, %x) : (f32, f32) -> i32
  llvm.return
}
