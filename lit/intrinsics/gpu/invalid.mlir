// RUN: mir-opt %s --lower-to-llvm --arch sm_75 --verify-diagnostics

!p = !mir.ptr<mut ui8>
mir.func kernel @k(%x: f32, %n: ui32, %p: !p) {
  // expected-error @+1 {{`%cluster.ctarank` needs --arch sm_90 or later, got sm_75}}
  %7 = mir.intrinsic "special_register"["cluster.ctarank"]() : () -> ui32
  // expected-error @+1 {{`add.rn.bf16x2` needs --arch sm_90 or later, got sm_75}}
  %8 = mir.intrinsic "instruction"["add.rn.bf16x2"](%n, %n) : (ui32, ui32) -> ui32
  // expected-error @+1 {{`cp_async_commit` needs --arch sm_80 or later, got sm_75}}
  mir.intrinsic "cp_async_commit"() : () -> ()
  // expected-error @+1 {{`wgmma.fence.sync.aligned` needs --arch sm_90a, got sm_75}}
  mir.intrinsic "inline_ptx"["wgmma.fence.sync.aligned;", "", true, "sm_90a"]() : () -> ()

  // Near misses, which sm_75 has.
  %9 = mir.intrinsic "instruction"["add.rn.f16x2"](%n, %n) : (ui32, ui32) -> ui32
  %10 = mir.intrinsic "ldmatrix"[false](%p) : (!p) -> ui32
  mir.return
}
