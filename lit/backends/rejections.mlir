// RUN: mir-opt %s -t cubin -o %t --split-input-file --verify-diagnostics

llvm.func @f() {
  // expected-error @+1 {{LLVM: unknown intrinsic 'llvm.nvvm.unheard.of'}}
  llvm.call_intrinsic "llvm.nvvm.unheard.of"() : () -> ()
  llvm.return
}

// -----

llvm.func @f(%f: f32) {
  // expected-error @+1 {{LLVM: invalid intrinsic signature}}
  %r = llvm.call_intrinsic "llvm.ctpop"(%f) : (f32) -> f32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{the code generator stopped: LLVM ERROR: Cannot select: intrinsic %llvm.nvvm.tcgen05.wait.ld}}
  llvm.call_intrinsic "llvm.nvvm.tcgen05.wait.ld"() : () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{ptxas: Unknown modifier '.of'}}
  llvm.inline_asm has_side_effects "unheard.of;", "" : () -> ()
  llvm.return
}

// -----

llvm.func @elsewhere()
llvm.func @f() {
  // expected-error @+1 {{ptxas: Unresolved extern function 'elsewhere'}}
  llvm.call @elsewhere() : () -> ()
  llvm.return
}

// -----

llvm.func @__nv_unheard_of()
llvm.func @f() {
  // expected-error @+1 {{ptxas: Unresolved extern function '__nv_unheard_of'}}
  llvm.call @__nv_unheard_of() : () -> ()
  llvm.return
}

// -----

// expected-error @+1 {{expected @__nv_sinf, which the compiler calls, to be !llvm.func<f32 (f32)>}}
llvm.func @__nv_sinf(i8)
llvm.func @f(%f: f32) {
  %r = llvm.intr.sin(%f) : (f32) -> f32
  llvm.return
}
