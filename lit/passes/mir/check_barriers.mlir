// RUN: mir-opt %s -t ptx 2>/dev/null | filecheck %s
// RUN: mir-opt %s -t ptx -O0 2>/dev/null | filecheck %s
// RUN: mir-opt %s --mir-check-barriers --verify-diagnostics -o /dev/null

// Those who skip the first barrier pair the second with it, so neither may promise that whole warps run it.
// CHECK-LABEL: .entry some_threads
// CHECK-NOT: bar.sync
// CHECK: barrier.sync 0;
// CHECK-NOT: bar.sync
// CHECK: barrier.sync 0;
// CHECK-NOT: bar.sync
mir.func kernel @some_threads(%n: ui32) {
  // expected-note @below {{because this value may differ between them}}
  %i = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %early = mir.cmp lt %i, %n : ui32
  // expected-note @below {{threads may go different ways here}}
  mir.cond_br %early, ^some, ^all
^some:
  // expected-warning @below {{possibly divergent barrier}}
  mir.intrinsic "sync_threads"() : () -> ()
  mir.br ^all
^all:
  mir.intrinsic "sync_threads"() : () -> ()
  mir.return
}

// A near miss: whole blocks take the branch.
// CHECK-LABEL: .entry some_blocks
// CHECK-NOT: barrier.sync
// CHECK: bar.sync 0;
// CHECK-NOT: barrier.sync
mir.func kernel @some_blocks(%n: ui32) {
  %i = mir.intrinsic "special_register"["ctaid.x"]() : () -> ui32
  %early = mir.cmp lt %i, %n : ui32
  mir.cond_br %early, ^some, ^all
^some:
  mir.intrinsic "sync_threads"() : () -> ()
  mir.br ^all
^all:
  mir.return
}

// What is only expected spares the warning, and proves nothing.
// CHECK-LABEL: .entry expected
// CHECK-NOT: bar.sync
// CHECK: barrier.sync 0;
mir.func kernel @expected(%n: ui32) {
  %i = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %agreed = mir.intrinsic "expect_uniform"["block"](%i) : (ui32) -> ui32
  %early = mir.cmp lt %agreed, %n : ui32
  mir.cond_br %early, ^some, ^all
^some:
  mir.intrinsic "sync_threads"() : () -> ()
  mir.br ^all
^all:
  mir.return
}
