// RUN: mir-opt %s --end-waits-on-panic --verify-each | filecheck %s

llvm.mlir.global internal @slot() {addr_space = 3 : i32} : i32

// One look serves both barriers. It is tested only after the load, whose address is sound.
// CHECK-LABEL: @index(
// CHECK: nvvm.barrier0
// CHECK-NEXT: nvvm.barrier0
// CHECK: llvm.load {{.*}} atomic syncscope("block") monotonic
// CHECK: %value = llvm.load
// CHECK: %gridid
// CHECK: llvm.store %n, %at
llvm.func @index(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  nvvm.barrier0
  nvvm.barrier0
  %shared = llvm.mlir.addressof @slot : !llvm.ptr<3>
  %value = llvm.load %shared : !llvm.ptr<3> -> i32
  %at = llvm.getelementptr %p[%value] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %n, %at : i32, !llvm.ptr
  llvm.return
}

// The test waits past what only computes with garbage, and comes before the first load through it.
// CHECK-LABEL: @late_test(
// CHECK: %sound = llvm.udiv
// CHECK-NEXT: %at = llvm.getelementptr
// CHECK-NEXT: %gridid
// CHECK: %risky = llvm.load %at
llvm.func @late_test(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  nvvm.barrier0
  %shared = llvm.mlir.addressof @slot : !llvm.ptr<3>
  %value = llvm.load %shared : !llvm.ptr<3> -> i32
  %sound = llvm.udiv %n, %n : i32
  %at = llvm.getelementptr %p[%value] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %risky = llvm.load %at : !llvm.ptr -> i32
  llvm.store %risky, %p : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @bound(
// CHECK: %gridid
// CHECK: ^loop(
llvm.func @bound(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  nvvm.barrier0
  %shared = llvm.mlir.addressof @slot : !llvm.ptr<3>
  %value = llvm.load %shared : !llvm.ptr<3> -> i32
  llvm.br ^loop(%n : i32)
^loop(%i: i32):
  %next = llvm.add %i, %n : i32
  %more = llvm.icmp "ult" %next, %value : i32
  llvm.cond_br %more, ^loop(%next : i32), ^done
^done:
  llvm.return
}

// The value is the limit of an access to global memory.
// CHECK-LABEL: @condition(
// CHECK: %gridid
// CHECK: ^store:
llvm.func @condition(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  nvvm.barrier0
  %shared = llvm.mlir.addressof @slot : !llvm.ptr<3>
  %value = llvm.load %shared : !llvm.ptr<3> -> i32
  %fits = llvm.icmp "ult" %n, %value : i32
  llvm.cond_br %fits, ^store, ^done
^store:
  llvm.store %n, %p : i32, !llvm.ptr
  llvm.br ^done
^done:
  llvm.return
}

// CHECK-LABEL: @shuffled_index(
// CHECK: nvvm.shfl.sync
// CHECK-NEXT: bar.warp.sync
// CHECK: %gridid
// CHECK: llvm.store
llvm.func @shuffled_index(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  %value = nvvm.shfl.sync idx %n, %n, %n, %n : i32 -> i32
  %at = llvm.getelementptr %p[%value] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %n, %at : i32, !llvm.ptr
  llvm.return
}

// Near miss: garbage would only be stored.
// CHECK-LABEL: @only_stored(
// CHECK-NOT: %gridid
llvm.func @only_stored(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  nvvm.barrier0
  %shared = llvm.mlir.addressof @slot : !llvm.ptr<3>
  %value = llvm.load %shared : !llvm.ptr<3> -> i32
  llvm.store %value, %p : i32, !llvm.ptr
  llvm.return
}

// Near miss: the same.
// CHECK-LABEL: @shuffled_and_stored(
// CHECK-NOT: %gridid
llvm.func @shuffled_and_stored(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  %value = nvvm.shfl.sync idx %n, %n, %n, %n : i32 -> i32
  llvm.store %value, %p : i32, !llvm.ptr
  llvm.return
}

// Near miss: garbage would fail its bounds check.
// CHECK-LABEL: @checked_index(
// CHECK-NOT: %gridid
llvm.func @checked_index(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  nvvm.barrier0
  %shared = llvm.mlir.addressof @slot : !llvm.ptr<3>
  %value = llvm.load %shared : !llvm.ptr<3> -> i32
  %fits = llvm.icmp "ult" %value, %n : i32
  llvm.cond_br %fits, ^store, ^failed
^store:
  %at = llvm.getelementptr %p[%value] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %n, %at : i32, !llvm.ptr
  llvm.return
}

// Near miss: no thread can miss the barrier.
// CHECK-LABEL: @panics_later(
// CHECK-NOT: %gridid
llvm.func @panics_later(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  nvvm.barrier0
  %shared = llvm.mlir.addressof @slot : !llvm.ptr<3>
  %value = llvm.load %shared : !llvm.ptr<3> -> i32
  %at = llvm.getelementptr %p[%value] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.store %n, %at : i32, !llvm.ptr
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  llvm.return
}

// Every thread counts itself out, so that the last of a failed block can stay. The look overlaps the wait.
// CHECK-LABEL: @cluster(
// CHECK: llvm.mlir.addressof @__xmir_departures
// CHECK-NEXT: llvm.store volatile
// CHECK-NEXT: nvvm.barrier0
// CHECK: llvm.call @report_to_cluster(
// CHECK: llvm.load {{.*}} atomic syncscope("device")
// CHECK-NEXT: "barrier.cluster.wait;"
// CHECK-NEXT: %gridid
// CHECK: llvm.atomicrmw add
// CHECK: llvm.mlir.constant(256 : i32)
// CHECK: "barrier.cluster.arrive;"
// CHECK: llvm.return
llvm.func @cluster(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 2, 1, 1>, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  llvm.br ^loop
^loop:
  llvm.inline_asm has_side_effects {passthrough = ["xmir-waits-for-cluster"]} "barrier.cluster.wait;", "~{memory}" : () -> ()
  llvm.cond_br %ok, ^loop, ^done
^done:
  llvm.return
}

// Near miss for the look: a failed block outstays a barrier that comes only once.
// CHECK-LABEL: @cluster_meets_once(
// CHECK: llvm.call @report_to_cluster(
// CHECK-NOT: %gridid
llvm.func @cluster_meets_once(%ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 2, 1, 1>, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  llvm.inline_asm has_side_effects {passthrough = ["xmir-waits-for-cluster"]} "barrier.cluster.wait;", "~{memory}" : () -> ()
  llvm.return
}

// Near miss: there is no other block.
// CHECK-LABEL: @cluster_of_one(
// CHECK-NOT: __xmir_departures
// CHECK-NOT: %gridid
llvm.func @cluster_of_one(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 1, 1, 1>, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  llvm.inline_asm has_side_effects {passthrough = ["xmir-waits-for-cluster"]} "barrier.cluster.wait;", "~{memory}" : () -> ()
  llvm.return
}

// CHECK-LABEL: @among_products(
// CHECK: llvm.mlir.constant(4095 : i32)
// CHECK: "wgmma.wait_group.sync.aligned 0; // exit 0", "~{memory}"
llvm.func @among_products(%p: !llvm.ptr, %n: i32, %ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  %sum = llvm.inline_asm has_side_effects {passthrough = ["xmir-starts-product"]} "", "=f,~{memory}" : () -> f32
  llvm.br ^loop
^loop:
  %is_set = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.cond_br %is_set, ^done, ^loop
^done:
  llvm.return
}

// The block agrees on what it saw, so that no product runs without one of its warps.
// CHECK-LABEL: @product_after_barrier(
// CHECK: nvvm.barrier0
// CHECK: bar.red.or.pred
// CHECK: xmir-starts-product
llvm.func @product_after_barrier(%ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  nvvm.barrier0
  %sum = llvm.inline_asm has_side_effects {passthrough = ["xmir-starts-product"]} "", "=f,~{memory}" : () -> f32
  llvm.return
}

// Near miss: nothing follows the barrier.
// CHECK-LABEL: @product_before_barrier(
// CHECK-NOT: bar.red
llvm.func @product_before_barrier(%ok: i1, %record: !llvm.ptr) attributes {nvvm.kernel, passthrough = ["xmir-may-wait"]} {
  %sum = llvm.inline_asm has_side_effects {passthrough = ["xmir-starts-product"]} "", "=f,~{memory}" : () -> f32
  llvm.cond_br %ok, ^passed, ^failed
^failed:
  llvm.call @report(%record) : (!llvm.ptr) -> ()
  llvm.unreachable
^passed:
  nvvm.barrier0
  llvm.return
}

// CHECK-LABEL: llvm.func internal @report(
llvm.func internal @report(%record: !llvm.ptr) attributes {passthrough = ["noreturn", "xmir-fails-launch"]} {
  nvvm.exit
  llvm.unreachable
}
