// Each op that a rule makes has the location of the op that it lowers.
// RUN: mir-opt %s --lower-to-llvm --mlir-print-debuginfo | filecheck %s

builtin.module attributes {other.note} {

// CHECK: attributes {other.note}
// CHECK: llvm.mlir.global {{.*}}loc("k.rs":1:1)
mir.static @COUNT : ui8 = dense<"0x01"> loc("k.rs":1:1)

// CHECK: llvm.alloca {{.*}}loc("k.rs":3:5)
// CHECK: llvm.fneg {{.*}}loc("k.rs":4:5)
// CHECK: } loc("k.rs":2:1)
// CHECK-NEXT: } loc("k.rs":9:9)
mir.func @f(%x: f32) {
  %slot = mir.alloca f32 loc("k.rs":3:5)
  %y = mir.neg %x : f32 loc("k.rs":4:5)
  mir.return
} loc("k.rs":2:1)

} loc("k.rs":9:9)
