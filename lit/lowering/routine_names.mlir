// RUN: mir-opt %s --lower-to-llvm --split-input-file --verify-diagnostics | filecheck %s

// The source may itself declare what the compiler needs.
// CHECK: llvm.func @__nv_sinf(f32) -> f32
// CHECK-NOT: llvm.func @__nv_sinf
mir.func private @__nv_sinf(f32) -> f32
mir.func @same(%x: f32) {
  %0 = mir.call @__nv_sinf(%x) : (f32) -> f32
  %1 = mir.intrinsic "sin"(%x) : (f32) -> f32
  mir.return
}

// -----

// expected-error @below {{the name @__nv_sinf is needed for a routine of the compiler's: choose another}}
mir.func private @__nv_sinf(f64) -> f64
mir.func @other_type(%x: f32, %y: f64) {
  %0 = mir.call @__nv_sinf(%y) : (f64) -> f64
  %1 = mir.intrinsic "sin"(%x) : (f32) -> f32
  mir.return
}

// -----

// expected-error @below {{the name @__nv_sinf is needed for a routine of the compiler's}}
mir.func @__nv_sinf(%x: f32) -> f32 {
  %sine = mir.intrinsic "sin"(%x) : (f32) -> f32
  mir.return %sine : f32
}
