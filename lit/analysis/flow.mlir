// RUN: mir-opt %s --split-input-file --print-flow -o %t 2>&1 | filecheck %s --match-full-lines

// A block that nothing reaches is left out, and is no predecessor. `^late` follows `^early`, whatever the text's order.
// CHECK:      @in_mir
// CHECK-NEXT: ^bb0: from none
// CHECK-NEXT: to ^late(%x) if %x is 255
// CHECK-NEXT: to ^fail if %x is 1
// CHECK-NEXT: to ^early if %x is other
// CHECK-NEXT: ^fail: from ^bb0, doomed
// CHECK-NEXT: to ^panic
// CHECK-NEXT: ^early: from ^bb0
// CHECK-NEXT: to ^late(%y) if %c is 1
// CHECK-NEXT: to ^panic if %c is 0
// CHECK-NEXT: ^late: from ^bb0, ^early
// CHECK-NEXT: ^panic: from ^fail, ^early, doomed
// CHECK-NOT:  {{.*}}orphan{{.*}}
mir.func @in_mir(%x: si8, %y: si8, %c: i1) {
  mir.switch %x : si8 [-1: ^late(%x : si8), 1: ^fail, default: ^early]
^late(%z: si8):
  mir.return
^early:
  mir.cond_br %c, ^late(%y : si8), ^panic
^orphan:
  mir.br ^late(%y : si8)
^fail:
  mir.br ^panic
^panic:
  mir.panic "no"
}

// -----

// A cycle that may go on for ever is not doomed.
// CHECK:      @in_llvm
// CHECK-NEXT: ^bb0: from none
// CHECK-NEXT: to ^spin if %x is other
// CHECK-NEXT: to ^done(%x) if %x is 255
// CHECK-NEXT: ^spin: from ^bb0, ^spin
// CHECK-NEXT: to ^spin if %c is 1
// CHECK-NEXT: to ^never if %c is 0
// CHECK-NEXT: ^never: from ^spin, doomed
// CHECK-NEXT: ^done: from ^bb0
llvm.func @in_llvm(%x: i8, %c: i1) {
  llvm.switch %x : i8, ^spin [-1: ^done(%x : i8)]
^spin:
  llvm.cond_br %c, ^spin, ^never
^never:
  llvm.unreachable
^done(%y: i8):
  llvm.return
}
