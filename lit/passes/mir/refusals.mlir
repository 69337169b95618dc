// RUN: mir-opt %s --mir-check-supported --lower-to-llvm --split-input-file --verify-diagnostics

// Everything is reported in one run, with the calls that reach it. What nothing reaches is not.
mir.func private @helper() {
  // expected-error @+1 {{the heap is not supported}}
  mir.unsupported "the heap is not supported"
}
mir.func private @unreached() {
  mir.unsupported "never reported"
}
mir.func kernel @k(%x: f32) {
  // expected-note @+1 {{`helper` is called from `k`}}
  mir.call @helper() : () -> ()
  // expected-error @+1 {{the intrinsic `teleport` is not supported}}
  mir.intrinsic "teleport"() : () -> ()
  mir.return
}

// -----

// A fault inside a library is reported at each of the user's lines that lead to it.
mir.func private @library() {
  mir.unsupported "no files here" loc("/rustc/std/fs.rs":1:1)
}
mir.func kernel @k() {
  // expected-error @+1 {{no files here}}
  mir.call @library() : () -> ()
  // expected-error @+1 {{no files here}}
  mir.call @library() : () -> ()
  mir.return
}

// -----

// expected-error @+1 {{PTX cannot name 'a.b'}}
mir.func kernel @a.b() {
  // expected-error @+1 {{a stack slot of 2147483648 bytes is too large}}
  %slot = mir.alloca !mir.array<ui8, 2147483648>
  %pair = mir.undef : !mir.tuple<ui8, ui8>
  // expected-error @+1 {{the external function `outside` passes !mir.tuple<ui8, ui8> by value}}
  mir.call @outside(%pair) : (!mir.tuple<ui8, ui8>) -> ()
  mir.return
}
mir.func private @outside(!mir.tuple<ui8, ui8>)

mir.static constant @FITS : !mir.array<ui8, 65536> = zero
// expected-error @+1 {{constant memory holds 65536 bytes, and this needs 65537}}
mir.static constant @TOO_MANY : ui8 = zero
// expected-error @+1 {{a static of 4294967296 bytes is too large}}
mir.static @HUGE : !mir.array<ui8, 4294967296> = zero

// -----

// expected-error @+1 {{the name @__xmir_remainder_f64 is needed for a routine of the compiler's}}
mir.func @__xmir_remainder_f64(%x: f64) -> f64 {
  %rest = mir.rem %x, %x : f64
  mir.return %rest : f64
}

// -----

// expected-error @below {{cannot compile 'llvm.func' in a mir module}}
llvm.func @foreign()
mir.func @f(%x: f32) {
  // expected-error @below {{cannot compile 'arith.negf' in a mir.func}}
  %y = arith.negf %x : f32
  mir.return
}

// -----

// Constant memory is counted with its padding, and only the static that overflows it is blamed.
mir.static constant @BYTE : ui8 = zero
// expected-error @below {{constant memory holds 65536 bytes, and this needs 65537}}
mir.static constant @PADDED : !mir.array<ui8, 65533> align 4 = zero
mir.static constant @LATER : ui8 = zero

// -----

// Near misses: the largest slot, an argument of no bytes, and a name that only this module sees.
mir.func private @outside(!mir.tuple<>)
mir.func private @a.b(%pair: !mir.tuple<ui8, ui8>) {
  mir.return
}
mir.func @f(%unit: !mir.tuple<>, %pair: !mir.tuple<ui8, ui8>) {
  %slot = mir.alloca !mir.array<ui8, 2147483647>
  mir.call @outside(%unit) : (!mir.tuple<>) -> ()
  mir.call @a.b(%pair) : (!mir.tuple<ui8, ui8>) -> ()
  mir.return
}
