// RUN: mir-opt %s --split-input-file --verify-diagnostics

mir.func @f(%x: f32) {
  // expected-error @+1 {{the intrinsic `ctpop` has the signature `int -> ui32`, got (f32) -> ui32}}
  %count = mir.intrinsic "ctpop"(%x) : (f32) -> ui32
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{the intrinsic `sqrt` takes 0 constants, got 1}}
  %root = mir.intrinsic "sqrt"[1](%x) : (f32) -> f32
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{takes the name of a special register, got ['tid.q']}}
  %result = mir.intrinsic "special_register"["tid.q"]() : () -> ui32
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{takes the registers () -> (b64), got () -> (b32)}}
  %result = mir.intrinsic "special_register"["clock64"]() : () -> ui32
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{takes the opcode of an arithmetic instruction}}
  %result = mir.intrinsic "instruction"["sin.f32 %f1; exit"](%x) : (f32) -> f32
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{takes the registers (f32, f32) -> (f32), got (f32) -> (f32)}}
  %result = mir.intrinsic "instruction"["add.rz.f32"](%x) : (f32) -> f32
  mir.return
}

// -----

mir.func @f(%n: ui32) {
  // expected-error @+1 {{takes a shape and types as `mma.sync` spells them}}
  %result = mir.intrinsic "mma"["m3n3k3"](%n) : (ui32) -> ui32
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui8>) {
  // expected-error @+1 {{takes the registers (ptr) -> (b32, b32, b32, b32), got (ptr) -> (b32, b32, b32)}}
  %result:3 = mir.intrinsic "ldmatrix"[false](%p) : (!mir.ptr<mut ui8>) -> (ui32, ui32, ui32)
  mir.return
}

// -----

mir.func @f(%x: f32, %n: ui32) {
  // expected-error @+1 {{takes the registers (b32, b32) -> (b32), got (b32, f32) -> (b32)}}
  %result = mir.intrinsic "match_any"(%n, %x) : (ui32, f32) -> ui32
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{takes its text, its constraints}}
  mir.intrinsic "inline_ptx"["exit;"]() : () -> ()
  mir.return
}

// -----

mir.func @f(%n: ui32) {
  // expected-error @+1 {{has 2 constraints for 1 values}}
  mir.intrinsic "inline_ptx"["exit;", "r,r", true, ""](%n) : (ui32) -> ()
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{cannot hold a f32 in the register "l"}}
  mir.intrinsic "inline_ptx"["exit;", "l", true, ""](%x) : (f32) -> ()
  mir.return
}

// -----

mir.func @f(%n: ui32) {
  // expected-error @+1 {{has no operand 1}}
  mir.intrinsic "inline_ptx"["nanosleep.u32 $1;", "r", true, ""](%n) : (ui32) -> ()
  mir.return
}

// -----

mir.func @f(%n: ui32, %c: i1) {
  // expected-error @+1 {{takes one of ('all', 'any', 'uni'), got 'most'}}
  %yes = mir.intrinsic "vote"["most"](%n, %c) : (ui32, i1) -> i1
  mir.return
}

// -----

mir.func @f(%c: i1) {
  // expected-error @+1 {{takes a constant of type str, got 7}}
  mir.intrinsic "require"[7](%c) : (i1) -> ()
  mir.return
}

// -----

mir.func @f(%n: ui32, %p: !mir.ptr<mut ui8>) {
  // expected-error @+1 {{takes whether to transpose, got []}}
  mir.intrinsic "stmatrix"(%p, %n) : (!mir.ptr<mut ui8>, ui32) -> ()
  mir.return
}

// -----

// Near misses: an embedder may supply this name, and the architecture is not the verifier's concern.
mir.func @f(%x: f32) {
  %far = mir.intrinsic "teleport"[1](%x) : (f32) -> ui8
  %rank = mir.intrinsic "special_register"["cluster.ctarank"]() : () -> ui32
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui8>, %at: !mir.array<si32, 6>) {
  // expected-error @+1 {{takes (ptr, ptr, an array of 1 to 5 coordinates) and no constants}}
  mir.intrinsic "tensor_store"(%p, %p, %at) : (!mir.ptr<mut ui8>, !mir.ptr<mut ui8>, !mir.array<si32, 6>) -> ()
  mir.return
}
