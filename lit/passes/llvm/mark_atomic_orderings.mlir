// RUN: mir-opt %s --mark-atomic-orderings --split-input-file --verify-diagnostics | filecheck %s

// Every update gets a mark, whatever its width, and even where PTX's default would do.
// CHECK-LABEL: @updates
// CHECK-NEXT: llvm.inline_asm has_side_effects "xmir_order.acquire.sys;"
// CHECK-NEXT: llvm.atomicrmw _or %p, %byte acquire
// CHECK-NEXT: llvm.inline_asm has_side_effects "xmir_order.seq_cst.cta;"
// CHECK-NEXT: llvm.atomicrmw nand
// CHECK-NEXT: llvm.inline_asm has_side_effects "xmir_order.monotonic.gpu;"
// CHECK-NEXT: llvm.atomicrmw add
llvm.func @updates(%p: !llvm.ptr, %byte: i8, %word: i32) {
  %a = llvm.atomicrmw _or %p, %byte acquire : !llvm.ptr, i8
  %b = llvm.atomicrmw nand %p, %word syncscope("block") seq_cst : !llvm.ptr, i32
  %c = llvm.atomicrmw add %p, %word syncscope("device") monotonic : !llvm.ptr, i32
  llvm.return
}

// LLVM keeps the orderings of these.
// CHECK-LABEL: @others
// CHECK-NOT: llvm.inline_asm
// CHECK: llvm.return
llvm.func @others(%p: !llvm.ptr, %word: i32) {
  %a = llvm.cmpxchg %p, %word, %word acq_rel acquire : !llvm.ptr, i32
  %b = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.fence release
  llvm.return
}

// -----

llvm.func @unknown_scope(%p: !llvm.ptr, %word: i32) {
  // expected-error @+1 {{expected a syncscope among singlethread, block, cluster, device, got "agent"}}
  %a = llvm.atomicrmw add %p, %word syncscope("agent") monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

// expected-error @below {{'mark-atomic-orderings' cannot repair @still_text: why}}
llvm.func @still_text() {
  "llvm.unread"() <{reason = "why", words = ["atomicrmw"], lines = [], definitions = []}> : () -> ()
}
