// A fault on the cpu device names its kernel.
// RUN: not mir-run %s endless --device cpu -O0 2>&1 | filecheck %s
// CHECK: error: kernel endless: {{.*}}stack

mir.func @deeper() {
  mir.call @deeper() : () -> ()
  mir.call @deeper() : () -> ()
  mir.return
}

mir.func kernel @endless() {
  mir.call @deeper() : () -> ()
  mir.return
}
