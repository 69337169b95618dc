// RUN: mir-opt %s --split-input-file --print-dominance -o %t 2>&1 | filecheck %s --match-full-lines
// RUN: mir-opt %s --split-input-file --print-dominance=ignore-panics=true -o %t 2>&1 \
// RUN:   | filecheck %s --match-full-lines --check-prefix=IGNORING

// CHECK:      @in_mir
// CHECK-NEXT: ^bb0: dominator none; post-dominator none; depends on none
// CHECK-NEXT: ^then: dominator ^bb0; post-dominator none; depends on ^bb0
// CHECK-NEXT: ^fail: dominator ^then; post-dominator none; depends on ^then
// CHECK-NEXT: ^merge: dominator ^bb0; post-dominator none; depends on ^bb0, ^then
// IGNORING:      @in_mir
// IGNORING-NEXT: ^bb0: dominator none; post-dominator ^merge; depends on none
// IGNORING-NEXT: ^then: dominator ^bb0; post-dominator ^merge; depends on ^bb0
// IGNORING-NEXT: ^fail: dominator ^then; post-dominator none; depends on none
// IGNORING-NEXT: ^merge: dominator ^bb0; post-dominator none; depends on none
mir.func @in_mir(%c: i1, %ok: i1) {
  mir.cond_br %c, ^then, ^merge
^then:
  mir.cond_br %ok, ^merge, ^fail
^merge:
  mir.return
^fail:
  mir.panic "no"
}

// -----

// A loop depends on its own test. An early return is no panic, so it is never ignored.
// CHECK:      @in_llvm
// CHECK-NEXT: ^bb0: dominator none; post-dominator none; depends on none
// CHECK-NEXT: ^early: dominator ^bb0; post-dominator none; depends on ^bb0
// CHECK-NEXT: ^loop: dominator ^bb0; post-dominator ^done; depends on ^bb0, ^loop
// CHECK-NEXT: ^done: dominator ^loop; post-dominator none; depends on ^bb0
// IGNORING: ^done: dominator ^loop; post-dominator none; depends on ^bb0
llvm.func @in_llvm(%c: i1, %again: i1) {
  llvm.cond_br %c, ^early, ^loop
^early:
  llvm.return
^loop:
  llvm.cond_br %again, ^loop, ^done
^done:
  llvm.return
}
