// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

mir.struct @Wide align 16 (ui64, ui8)
mir.struct @Cell unsafe_cell (ui32)

// A slice's facts go on its data pointer, counted past the flattened and the zero-sized arguments before it.
// `readonly` is held back.
// CHECK-LABEL: llvm.func @facts(
// CHECK-SAME: %{{[a-z0-9_]+}}: !llvm.ptr, %{{[a-z0-9_]+}}: i64,
// CHECK-SAME: %{{[a-z0-9_]+}}: !llvm.ptr {llvm.noalias, llvm.nonnull, llvm.align = 4 : i64}, %{{[a-z0-9_]+}}: i64,
// CHECK-SAME: %{{[a-z0-9_]+}}: !llvm.ptr {llvm.noalias, llvm.nonnull, llvm.align = 8 : i64, llvm.dereferenceable = 8 : i64},
// CHECK-SAME: %{{[a-z0-9_]+}}: !llvm.ptr, %{{[a-z0-9_]+}}: !llvm.ptr) attributes {nvvm.kernel}
mir.func kernel @facts(%out: !mir.disjoint_slice<f32>, %unit: !mir.tuple<>, %x: !mir.ref<!mir.slice<f32>>, %one: !mir.ref<mut ui64>, %raw: !mir.ptr<f32>, %unstamped: !mir.ref<f32>) attributes {reference_param_validity = [
  #mir.reference_param_validity<argument = 2, nonnull, align = 4, noalias, readonly>,
  #mir.reference_param_validity<argument = 3, nonnull, align = 8, dereferenceable = 8, noalias>]} {
  mir.return
}

// CHECK-LABEL: llvm.func @by_value(
// CHECK-SAME: %[[BYTES:[a-z0-9_]+]]: !llvm.ptr {llvm.byval = !llvm.array<16 x i8>, llvm.align = 16 : i64}, %{{[a-z0-9_]+}}: i8, %{{[a-z0-9_]+}}: !llvm.ptr, %{{[a-z0-9_]+}}: i64, %{{[a-z0-9_]+}}: i32)
// CHECK-NEXT: llvm.load %[[BYTES]] {alignment = 16 : i64}
mir.func kernel @by_value(%wide: !mir.adt<@Wide>, %flag: i1, %grid: !mir.disjoint_slice<f32, rows>) {
  mir.return
}

// CHECK-LABEL: llvm.func @cells(
// CHECK-SAME: %{{[a-z0-9_]+}}: !llvm.ptr {llvm.nonnull}, %{{[a-z0-9_]+}}: i64)
mir.func kernel @cells(%x: !mir.ref<mut !mir.slice<!mir.adt<@Cell>>>) attributes {reference_param_validity = [
  #mir.reference_param_validity<argument = 0, nonnull, noalias>]} {
  mir.return
}

mir.func private @same(%p: !mir.ref<ui32>) -> !mir.ref<ui32> {
  mir.return %p : !mir.ref<ui32>
}

// Both arguments pass through one helper and one slot. Only the second reaches the atomic, and loses `noalias`.
!Both = !mir.tuple<!mir.ref<ui32>, !mir.ref<ui32>>
// CHECK-LABEL: llvm.func @reaches_atomic(
// CHECK-SAME: %{{[a-z0-9_]+}}: !llvm.ptr {llvm.noalias, llvm.nonnull}, %{{[a-z0-9_]+}}: !llvm.ptr {llvm.nonnull})
mir.func kernel @reaches_atomic(%plain: !mir.ref<ui32>, %counter: !mir.ref<ui32>) attributes {reference_param_validity = [
  #mir.reference_param_validity<argument = 0, nonnull, noalias>,
  #mir.reference_param_validity<argument = 1, nonnull, noalias>]} {
  %slot = mir.alloca !Both
  %a = mir.call @same(%plain) : (!mir.ref<ui32>) -> !mir.ref<ui32>
  %b = mir.call @same(%counter) : (!mir.ref<ui32>) -> !mir.ref<ui32>
  %both = mir.aggregate (%a, %b) : (!mir.ref<ui32>, !mir.ref<ui32>) -> !Both
  mir.store %both, %slot : !mir.ptr<mut !Both>
  %second = mir.field %slot[1] : !mir.ptr<mut !Both> -> !mir.ptr<mut !mir.ref<ui32>>
  %place = mir.load %second : !mir.ptr<mut !mir.ref<ui32>>
  %amount = mir.load %a : !mir.ref<ui32>
  %seen = mir.atomic_load relaxed device %place : !mir.ref<ui32>
  mir.return
}

// CHECK-LABEL: llvm.func @through_an_integer(
// CHECK-SAME: %{{[a-z0-9_]+}}: !llvm.ptr {llvm.nonnull})
mir.func kernel @through_an_integer(%flag: !mir.ref<ui32>) attributes {reference_param_validity = [
  #mir.reference_param_validity<argument = 0, nonnull, noalias>]} {
  %address = mir.expose_address %flag : !mir.ref<ui32> to ui64
  %place = mir.from_exposed %address : ui64 to !mir.ptr<ui32>
  %seen = mir.atomic_load acquire device %place : !mir.ptr<ui32>
  mir.return
}

// CHECK-LABEL: llvm.func @bounded(
// CHECK-SAME: nvvm.maxntid = array<i32: 256, 1, 1>
// CHECK-SAME: nvvm.minctasm = 2
mir.func kernel @bounded() attributes {launch_contract = #mir.launch_contract<max_threads = 256, min_blocks = 2>} {
  mir.return
}

// CHECK-LABEL: llvm.func @exact(
// CHECK-NOT: maxntid
// CHECK-SAME: nvvm.reqntid = array<i32: 16, 16, 1>
mir.func kernel @exact() attributes {launch_contract = #mir.launch_contract<max_threads = 256, block = [16, 16, 1]>} {
  mir.return
}
