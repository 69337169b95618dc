// LLVM knows sm_103, but only ptxas knows sm_107.
// RUN: mir-opt %s -t ptx --arch sm_107a | filecheck %s --check-prefix NEWER
// RUN: mir-opt %s -t ptx --arch sm_103a | filecheck %s --check-prefix KNOWN

// NEWER:      .version 9.{{[1-9]}}
// NEWER-NEXT: .target sm_107a

// KNOWN:      .version 8.8
// KNOWN-NEXT: .target sm_103a
llvm.func @f() {
  llvm.return
}
