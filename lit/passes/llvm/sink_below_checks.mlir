// RUN: mir-opt %s --sink-below-checks --remarks 2> %t | filecheck %s
// RUN: filecheck %s --check-prefix=REMARK < %t

llvm.func @report() attributes {passthrough = ["noreturn", "xmir-fails-launch"]} {
  nvvm.exit
  llvm.unreachable
}

llvm.func @__xmir_panic_by_name_alone() attributes {passthrough = ["noreturn"]} {
  nvvm.exit
  llvm.unreachable
}

// CHECK-LABEL: @load_and_use
// CHECK-NEXT: llvm.intr.assume
// CHECK-NEXT: "llvm.sideeffect"
// CHECK-NEXT: llvm.cond_br
// CHECK-NEXT: ^passed:
// CHECK-NEXT: llvm.load
// CHECK-NEXT: llvm.add
// CHECK-NEXT: llvm.return
llvm.func @load_and_use(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.intr.assume %ok : i1
  llvm.call_intrinsic "llvm.sideeffect"() : () -> ()
  %sum = llvm.add %x, %n : i32
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @shared_store
// CHECK-NEXT: llvm.cond_br
// CHECK-NEXT: ^passed:
// CHECK-NEXT: llvm.load
// CHECK: llvm.store
llvm.func @shared_store(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  %tile = llvm.addrspacecast %shared : !llvm.ptr<3> to !llvm.ptr
  %slot = llvm.getelementptr %tile[%n] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %x, %slot : i32, !llvm.ptr
  llvm.cond_br %ok, ^failed, ^passed
^passed:
  llvm.return
^failed:
  llvm.call @report() : () -> ()
  llvm.unreachable
}

// Constants stay where they are, and hold nothing back.
// CHECK-LABEL: @constants_stay
// CHECK-NEXT: llvm.mlir.constant
// CHECK-NEXT: llvm.cond_br
llvm.func @constants_stay(%p: !llvm.ptr, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %sum = llvm.add %x, %one : i32
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// Near misses. With no load, nothing is gained.
// CHECK-LABEL: @only_computation
// CHECK-NEXT: llvm.add
llvm.func @only_computation(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %sum = llvm.add %n, %n : i32
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @global_store
// CHECK-NEXT: llvm.load
// CHECK-NEXT: llvm.store
// CHECK-NEXT: llvm.cond_br
llvm.func @global_store(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.store %n, %p : i32, !llvm.ptr
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @volatile_store
// CHECK-NEXT: llvm.load
// CHECK-NEXT: llvm.store volatile
// CHECK-NEXT: llvm.cond_br
llvm.func @volatile_store(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.store volatile %n, %shared : i32, !llvm.ptr<3>
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @atomic
// CHECK-NEXT: llvm.load
// CHECK-NEXT: llvm.atomicrmw add
// CHECK-NEXT: llvm.cond_br
llvm.func @atomic(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  %old = llvm.atomicrmw add %shared, %n monotonic : !llvm.ptr<3>, i32
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @barrier
// CHECK-NEXT: llvm.load
// CHECK-NEXT: nvvm.barrier0
// CHECK-NEXT: llvm.cond_br
llvm.func @barrier(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  nvvm.barrier0
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @volatile_load
// CHECK: llvm.load
// CHECK: llvm.cond_br
llvm.func @volatile_load(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load volatile %p : !llvm.ptr -> i32
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @tested
// CHECK: llvm.load
// CHECK: llvm.cond_br
llvm.func @tested(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  %small = llvm.icmp "ult" %x, %n : i32
  llvm.cond_br %small, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// The first load passes the second, but the store that the second may read stays.
// CHECK-LABEL: @store_before_a_tested_load
// CHECK-NEXT: llvm.store
// CHECK-NEXT: %y = llvm.load
// CHECK-NEXT: llvm.cond_br
// CHECK-NEXT: ^passed:
// CHECK-NEXT: %x = llvm.load
llvm.func @store_before_a_tested_load(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  llvm.store %n, %shared : i32, !llvm.ptr<3>
  %x = llvm.load %p : !llvm.ptr -> i32
  %y = llvm.load %shared : !llvm.ptr<3> -> i1
  llvm.cond_br %y, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @failure_reads
// CHECK: llvm.load
// CHECK: llvm.cond_br
llvm.func @failure_reads(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  %y = llvm.load %shared : !llvm.ptr<3> -> i32
  llvm.intr.trap
  llvm.unreachable
}

// CHECK-LABEL: @thread_exits
// CHECK: llvm.load
// CHECK: llvm.cond_br
llvm.func @thread_exits(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  nvvm.exit
  llvm.unreachable
}

// CHECK-LABEL: @other_routine
// CHECK: llvm.load
// CHECK: llvm.cond_br
llvm.func @other_routine(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.call @__xmir_panic_by_name_alone() : () -> ()
  llvm.unreachable
}

// CHECK-LABEL: @passed_block_has_two_entries
// CHECK: llvm.load
// CHECK-NEXT: llvm.cond_br
llvm.func @passed_block_has_two_entries(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i32, %ok: i1) {
  llvm.cond_br %ok, ^check, ^passed
^check:
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.cond_br %ok, ^passed, ^failed
^passed:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// A load crosses eight checks at most.
// CHECK-LABEL: @long_run
// CHECK: ^after8:
// CHECK-NEXT: llvm.load
llvm.func @long_run(%p: !llvm.ptr, %ok: i1) {
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.cond_br %ok, ^after1, ^failed
^after1:
  llvm.cond_br %ok, ^after2, ^failed
^after2:
  llvm.cond_br %ok, ^after3, ^failed
^after3:
  llvm.cond_br %ok, ^after4, ^failed
^after4:
  llvm.cond_br %ok, ^after5, ^failed
^after5:
  llvm.cond_br %ok, ^after6, ^failed
^after6:
  llvm.cond_br %ok, ^after7, ^failed
^after7:
  llvm.cond_br %ok, ^after8, ^failed
^after8:
  llvm.cond_br %ok, ^after9, ^failed
^after9:
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// REMARK: sink_below_checks.mlir:{{[0-9]+}}:1: remark: 'sink-below-checks' left @unread alone: why
llvm.func @unread() {
  "llvm.unread"() <{reason = "why", words = [], lines = [], definitions = []}> : () -> ()
}
