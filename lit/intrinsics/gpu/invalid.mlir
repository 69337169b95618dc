// RUN: mir-opt %s --lower-to-llvm --arch sm_75 --verify-diagnostics

!p = !mir.ptr<mut ui8>
mir.func kernel @k(%x: f32, %n: ui32, %p: !p) {
  // expected-error @+1 {{takes the name of a special register, got ['tid.q']}}
  %0 = mir.intrinsic "special_register"["tid.q"]() : () -> ui32
  // expected-error @+1 {{takes the registers () -> (b64), got () -> (b32)}}
  %1 = mir.intrinsic "special_register"["clock64"]() : () -> ui32
  // expected-error @+1 {{takes the opcode of an arithmetic instruction}}
  %2 = mir.intrinsic "instruction"["sin.f32 %f1; exit"](%x) : (f32) -> f32
  // expected-error @+1 {{takes the registers (f32, f32) -> (f32), got (f32) -> (f32)}}
  %3 = mir.intrinsic "instruction"["add.rz.f32"](%x) : (f32) -> f32
  // expected-error @+1 {{takes a shape and types as `mma.sync` spells them}}
  %4 = mir.intrinsic "mma"["m3n3k3"](%n) : (ui32) -> ui32
  // expected-error @+1 {{takes the registers (ptr) -> (b32, b32, b32, b32), got (ptr) -> (b32, b32, b32)}}
  %5:3 = mir.intrinsic "ldmatrix"[false](%p) : (!p) -> (ui32, ui32, ui32)
  // expected-error @+1 {{takes the registers (b32, b32) -> (b32), got (b32, f32) -> (b32)}}
  %6 = mir.intrinsic "match_any"(%n, %x) : (ui32, f32) -> ui32
  // expected-error @+1 {{takes its text, its constraints}}
  mir.intrinsic "inline_ptx"["exit;"]() : () -> ()
  // expected-error @+1 {{has 2 constraints for 1 values}}
  mir.intrinsic "inline_ptx"["exit;", "r,r", true, ""](%n) : (ui32) -> ()
  // expected-error @+1 {{cannot hold a f32 in the register "l"}}
  mir.intrinsic "inline_ptx"["exit;", "l", true, ""](%x) : (f32) -> ()
  // expected-error @+1 {{has no operand 1}}
  mir.intrinsic "inline_ptx"["nanosleep.u32 $1;", "r", true, ""](%n) : (ui32) -> ()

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
