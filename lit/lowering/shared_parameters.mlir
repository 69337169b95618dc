// RUN: mir-opt %s --lower-to-llvm --arch sm_90 | filecheck %s

// All threads share %y, so it has `noalias` only where nothing can order them. It keeps its other facts.
// Nobody writes %x, which keeps `noalias` throughout.
#input = #mir.reference_param_validity<argument = 0, noalias, readonly>
#output = #mir.reference_param_validity<argument = 1, dereferenceable = 4, noalias>
!p = !mir.ptr<mut ui32>

mir.func @elsewhere()
mir.func private @waits() {
  mir.intrinsic "sync_threads"() : () -> ()
  mir.return
}
mir.func private @idles() {
  mir.return
}

// CHECK-LABEL: llvm.func @block_barrier(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @block_barrier(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  mir.intrinsic "sync_threads"() : () -> ()
  mir.return
}

// CHECK-LABEL: llvm.func @warp_barrier(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @warp_barrier(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  mir.intrinsic "sync_warp"(%n) : (ui32) -> ()
  mir.return
}

// CHECK-LABEL: llvm.func @cluster_barrier(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @cluster_barrier(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  mir.intrinsic "cluster_barrier"["arrive"]() : () -> ()
  mir.return
}

// CHECK-LABEL: llvm.func @grid_barrier(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @grid_barrier(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  mir.intrinsic "sync_grid"() : () -> ()
  mir.return
}

// CHECK-LABEL: llvm.func @mbarrier(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @mbarrier(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  %phase = mir.intrinsic "mbarrier_arrive"["plain"](%p, %n) : (!p, ui32) -> ui64
  mir.return
}

// CHECK-LABEL: llvm.func @fence(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @fence(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  mir.fence seq_cst device
  mir.return
}

// CHECK-LABEL: llvm.func @atomic_elsewhere(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @atomic_elsewhere(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  %turn = mir.atomic_load acquire device %p : !p
  mir.return
}

// CHECK-LABEL: llvm.func @volatile_read(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @volatile_read(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  %turn = mir.load volatile %p : !p
  mir.return
}

// CHECK-LABEL: llvm.func @inline_barrier(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @inline_barrier(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  mir.intrinsic "inline_ptx"["bar.sync 0;", "", true, ""]() : () -> ()
  mir.return
}

// CHECK-LABEL: llvm.func @in_a_helper(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @in_a_helper(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  mir.call @waits() : () -> ()
  mir.return
}

// CHECK-LABEL: llvm.func @through_a_pointer(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @through_a_pointer(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  %f = mir.address_of @waits : !mir.fn<() -> ()>
  mir.call_indirect %f() : !mir.fn<() -> ()>
  mir.return
}

// CHECK-LABEL: llvm.func @external(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.dereferenceable
mir.func kernel @external(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  mir.call @elsewhere() : () -> ()
  mir.return
}

// Near misses.
// CHECK-LABEL: llvm.func @orders_nothing(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.noalias, llvm.dereferenceable
mir.func kernel @orders_nothing(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  mir.call @idles() : () -> ()
  %other = mir.intrinsic "shuffle"["idx"](%n, %n, %n, %n) : (ui32, ui32, ui32, ui32) -> ui32
  %time = mir.intrinsic "special_register"["clock"]() : () -> ui32
  %reversed = mir.intrinsic "inline_ptx"["brev.b32 $0, $1; // bar.sync", "=r,r", false, ""](%n) : (ui32) -> ui32
  mir.store volatile %n, %p : !p
  mir.return
}

// A panic claims its record atomically, but no thread goes on from there.
// CHECK-LABEL: llvm.func @panics(
// CHECK-SAME: !llvm.ptr {llvm.noalias}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.noalias, llvm.dereferenceable
mir.func kernel @panics(%x: !mir.ref<ui32>, %y: !mir.ref<mut ui32>, %p: !p, %n: ui32) attributes {reference_param_validity = [#input, #output]} {
  %same = mir.cmp eq %n, %n : ui32
  mir.assert %same, "differs"
  mir.return
}
