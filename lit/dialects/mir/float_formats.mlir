// RUN: mir-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: mir.struct @Brain float bf16 (ui16)
// CHECK: mir.struct @Tiny size 1 align 1 float f8e4m3 (ui8 at 0)
mir.struct @Brain float bf16 (ui16)
mir.struct @Tiny size 1 align 1 float f8e4m3 (ui8 at 0)

// -----

// expected-error @below {{expected a float format among f16, bf16, f8e4m3, f8e5m2, got tf32}}
mir.struct @Unknown float tf32 (ui32)

// -----

// expected-error @below {{expected a `float bf16` to be a struct of any ui16 and nothing else}}
mir.struct @Halves float bf16 (ui8, ui8)

// -----

// expected-error @below {{expected a `float f8e5m2` to be a struct of any ui8 and nothing else}}
mir.struct @Limited valid 1 to 255 float f8e5m2 (ui8)
