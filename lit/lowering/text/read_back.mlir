// What came back from LLVM is printed as it stands.
// RUN: mir-opt %s -t llvm --no-line-info --fp-contract fast | filecheck %s

builtin.module attributes {llvm.optimizer_rounds = 2 : i32} {
  // CHECK: define void @not.renamed(float %a0) {
  // CHECK: fmul float
  // CHECK-NEXT: {{^}}  call void @not.renamed(float %a0){{$}}
  llvm.func @not.renamed(%x: f32) {
    %y = llvm.fmul %x, %x : f32
    "llvm.call"(%x) <{callee = @not.renamed, TailCallKind = #llvm.tailcallkind<none>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0>}> : (f32) -> ()
    llvm.return
  }
}
