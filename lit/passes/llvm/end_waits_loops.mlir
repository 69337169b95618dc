// RUN: mir-opt %s --split-input-file --end-waits-on-panic --verify-each | filecheck %s

// CHECK-LABEL: @spin(
// CHECK-NOT: xmir-may-wait
// CHECK: llvm.call @report_to_waiters(%record)
// CHECK: ^loop(%[[TRIPS:[a-zA-Z0-9_]+]]: i32):
// CHECK-NEXT: llvm.load %p atomic
// CHECK: %[[NEXT:[a-zA-Z0-9_]+]] = llvm.add %[[TRIPS]],
// CHECK-NEXT: llvm.mlir.constant(255 : i32)
// CHECK: llvm.mlir.addressof @__xmir_failed_launches
// CHECK: llvm.load {{.*}} atomic syncscope("device") monotonic
// CHECK-NEXT: %gridid
// CHECK: llvm.load volatile
// CHECK: llvm.br ^loop(%[[NEXT]] : i32)
// CHECK: llvm.fence
// CHECK-NEXT: nvvm.exit
llvm.func @spin(%p: !llvm.ptr, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^loop, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^loop:
  %flag = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
  %is_set = llvm.trunc %flag : i32 to i1
  llvm.cond_br %is_set, ^done, ^loop
^done:
  llvm.return
}

// The poll decides only which value the test gets.
// CHECK-LABEL: @through_a_branch(
// CHECK: %gridid
llvm.func @through_a_branch(%p: !llvm.ptr, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  %yes = llvm.mlir.constant(true) : i1
  %no = llvm.mlir.constant(false) : i1
  llvm.cond_br %ok, ^loop, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^loop:
  %is_set = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.cond_br %is_set, ^set, ^test(%no : i1)
^set:
  llvm.br ^test(%yes : i1)
^test(%stop: i1):
  llvm.cond_br %stop, ^done, ^loop
^done:
  llvm.return
}

// CHECK-LABEL: @two_entries(
// CHECK-NOT: llvm.mlir.constant(255
// CHECK: %gridid
llvm.func @two_entries(%p: !llvm.ptr, %ok: i1, %way: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^choose, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^choose:
  llvm.cond_br %way, ^first, ^second
^first:
  llvm.br ^second
^second:
  %is_set = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.cond_br %is_set, ^done, ^first
^done:
  llvm.return
}

// Near miss: the loop ends by a plain load, and drops the atomic's result.
// CHECK-LABEL: @counts(
// CHECK: llvm.call @report(
// CHECK-NOT: %gridid
llvm.func @counts(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^loop(%p : !llvm.ptr), ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^loop(%at: !llvm.ptr):
  %old = llvm.atomicrmw add %p, %n monotonic : !llvm.ptr, i32
  %is_last = llvm.load %at : !llvm.ptr -> i1
  %next = llvm.getelementptr %at[1] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.cond_br %is_last, ^done, ^loop(%next : !llvm.ptr)
^done:
  llvm.return
}

// Near miss: the result is used, but has no say in when the loop ends.
// CHECK-LABEL: @takes_tickets(
// CHECK: llvm.call @report(
// CHECK-NOT: %gridid
llvm.func @takes_tickets(%p: !llvm.ptr, %q: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^loop(%n : i32), ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^loop(%left: i32):
  %ticket = llvm.atomicrmw add %p, %n monotonic : !llvm.ptr, i32
  llvm.store %ticket, %q : i32, !llvm.ptr
  %next = llvm.mul %left, %left : i32
  %is_odd = llvm.trunc %next : i32 to i1
  llvm.cond_br %is_odd, ^done, ^loop(%next : i32)
^done:
  llvm.return
}

// Near miss: the optimiser has removed every check.
// CHECK-LABEL: @cannot_panic(
// CHECK-NOT: %gridid
llvm.func @cannot_panic(%p: !llvm.ptr, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.br ^loop
^loop:
  %is_set = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.cond_br %is_set, ^done, ^loop
^done:
  llvm.return
}

// CHECK-LABEL: llvm.func internal @report(
// CHECK-NEXT: nvvm.exit
// CHECK-LABEL: llvm.func internal @report_to_waiters(
// CHECK-NEXT: llvm.fence
// CHECK: llvm.atomicrmw umax
// CHECK-NEXT: llvm.fence
// CHECK: nvvm.exit
llvm.func internal @report(%record: !llvm.ptr) attributes {passthrough = ["noreturn", "xmir-fails-launch"]} {
  nvvm.exit
  llvm.unreachable
}

// -----

// A helper that only returns a poll stays as it is. Those that wait get the record, as does all that a pointer may name.
// CHECK-LABEL: @peek(%p: !llvm.ptr) ->
// CHECK-NEXT: llvm.load
// CHECK-NEXT: llvm.return
llvm.func internal @peek(%p: !llvm.ptr) -> i1 {
  %is_set = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.return %is_set : i1
}

// CHECK-LABEL: @wait(%p: !llvm.ptr, %{{[a-zA-Z0-9_]+}}: !llvm.ptr)
// CHECK: llvm.mlir.constant(255
// CHECK: llvm.mlir.zero : !llvm.ptr
// CHECK: %gridid
llvm.func internal @wait(%p: !llvm.ptr) {
  llvm.br ^loop
^loop:
  %is_set = llvm.call @peek(%p) : (!llvm.ptr) -> i1
  llvm.cond_br %is_set, ^done, ^loop
^done:
  llvm.return
}

// CHECK-LABEL: @idle(%p: !llvm.ptr, %{{[a-zA-Z0-9_]+}}: !llvm.ptr)
// CHECK-NEXT: llvm.return
llvm.func internal @idle(%p: !llvm.ptr) {
  llvm.return
}

// CHECK-LABEL: @recurse(
// CHECK-SAME: %p: !llvm.ptr, %[[RECORD:[a-zA-Z0-9_]+]]: !llvm.ptr)
// CHECK: %gridid
// CHECK: llvm.call @peek(%p)
// CHECK: llvm.call @recurse(%p, %[[RECORD]])
llvm.func internal @recurse(%p: !llvm.ptr) {
  %is_set = llvm.call @peek(%p) : (!llvm.ptr) -> i1
  llvm.cond_br %is_set, ^done, ^again
^again:
  llvm.call @recurse(%p) : (!llvm.ptr) -> ()
  llvm.return
^done:
  llvm.return
}

// CHECK-LABEL: @calls(
// CHECK: llvm.call %chosen(%p, %record)
// CHECK-NEXT: llvm.call @recurse(%p, %record)
llvm.func @calls(%p: !llvm.ptr, %ok: i1, %way: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  %waiting = llvm.mlir.addressof @wait : !llvm.ptr
  %idling = llvm.mlir.addressof @idle : !llvm.ptr
  %chosen = llvm.select %way, %waiting, %idling : i1, !llvm.ptr
  llvm.call %chosen(%p) : !llvm.ptr, (!llvm.ptr) -> ()
  llvm.call @recurse(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @has_no_record(
// CHECK-NEXT: %[[NONE:[a-zA-Z0-9_]+]] = llvm.mlir.zero
// CHECK-NEXT: llvm.call @wait(%p, %[[NONE]])
llvm.func @has_no_record(%p: !llvm.ptr) attributes {nvvm.kernel} {
  llvm.call @wait(%p) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func internal @report(%record: !llvm.ptr) attributes {passthrough = ["noreturn", "xmir-fails-launch"]} {
  nvvm.exit
  llvm.unreachable
}
