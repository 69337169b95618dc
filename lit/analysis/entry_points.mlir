// A private function is described only as a part of what calls it.
// RUN: mir-opt %s --print-uniformity --print-origins -o %t 2>&1 | filecheck %s

// CHECK-NOT: @hidden
// CHECK: @public
// CHECK-NOT: @hidden
mir.func private @hidden() {
  mir.return
}
mir.func @public() {
  mir.return
}
