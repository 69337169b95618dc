// `mir-run --verify-diagnostics` fails on each kind of mismatch. `lit/checker/` has the files on which it passes.
// RUN: not mir-run %S/Inputs/mismatched_launches.mlir --device check --verify-diagnostics 2> %t
// RUN: filecheck %s --input-file %t
// RUN: not mir-run %s --device check --verify-diagnostics 2>&1 | filecheck %s --check-prefix=NONE

// CHECK: mlir:1:4: error: expected error "before any launch" was not produced
// CHECK: mlir:6:15: error: unexpected error: undefined behaviour: division by zero
// CHECK: mlir:6:39: error: expected error "division by zero" was not produced
// CHECK: mlir:10:1: error: unexpected error: unrecognized arguments: --blocks
// CHECK: mlir:11:1: error: unexpected error: expected words as in a shell

// NONE: error: expected a `// launch:` comment, got none

mir.func kernel @nothing() {
  mir.return
}
