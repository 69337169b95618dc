// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

mir.struct @Packed packed 1 (ui8, ui32)
mir.struct @Tailed (ui8, !mir.dyn<"Any">)
mir.enum @Maybe size 8 align 4 tag ui8 at 4 [None, Some(f32 at 0)]

// CHECK-LABEL: @slots(
// CHECK: %[[SLOT:[a-z0-9_]+]] = llvm.alloca {{.*}} !llvm.array<32 x i8> {alignment = 4 : i64}
// A zero-sized slot has an address and no storage.
// CHECK-NOT: llvm.alloca
// CHECK: llvm.inttoptr
// CHECK: llvm.intr.lifetime.start %[[SLOT]]
// CHECK: llvm.intr.memset"(%[[SLOT]],
// CHECK: ^[[LOOP:[a-z0-9_]+]](%[[I:[a-z0-9_]+]]: i64):
// CHECK: llvm.getelementptr inbounds %[[SLOT]][%[[I]]]
// CHECK: llvm.cond_br %{{[a-z0-9_]+}}, ^[[LOOP]]
// CHECK: llvm.intr.memcpy"(%{{[a-z0-9_]+}}, %[[SLOT]],
// CHECK: llvm.intr.lifetime.end %[[SLOT]]
mir.func @slots(%x: f32, %out: !mir.ptr<mut !mir.array<f32, 8>>) {
  %slot = mir.alloca !mir.array<f32, 8>
  %unit = mir.alloca !mir.tuple<>
  mir.storage_live %slot : !mir.ptr<mut !mir.array<f32, 8>>
  %zero = mir.constant 0.0 : f32
  mir.fill %zero, %slot : f32, !mir.ptr<mut !mir.array<f32, 8>>
  mir.fill %x, %slot : f32, !mir.ptr<mut !mir.array<f32, 8>>
  mir.copy %slot to %out : !mir.ptr<mut !mir.array<f32, 8>>, !mir.ptr<mut !mir.array<f32, 8>>
  mir.storage_dead %slot : !mir.ptr<mut !mir.array<f32, 8>>
  mir.return
}

// CHECK-LABEL: @packed(
// CHECK-NEXT: %[[FIELD:[a-z0-9_]+]] = llvm.getelementptr inbounds %{{[a-z0-9_]+}}[1]
// CHECK-NEXT: llvm.load %[[FIELD]] {alignment = 1 : i64}
mir.func @packed(%p: !mir.ref<!mir.adt<@Packed>>) -> ui32 {
  %field = mir.field %p[1] : !mir.ref<!mir.adt<@Packed>> -> !mir.ptr<ui32>
  %value = mir.load align 1 %field : !mir.ptr<ui32>
  mir.return %value : ui32
}

// CHECK-LABEL: @bool_is_a_byte(
// CHECK: llvm.load volatile {{.*}} -> i8
// CHECK: llvm.trunc
// CHECK: llvm.zext
// CHECK: llvm.store %{{.*}} : i8, !llvm.ptr
mir.func @bool_is_a_byte(%p: !mir.ptr<mut i1>) {
  %flag = mir.load volatile %p : !mir.ptr<mut i1>
  mir.store %flag, %p : !mir.ptr<mut i1>
  mir.return
}

// CHECK-LABEL: @promised_space(
// CHECK-NEXT: %[[SHARED:[a-z0-9_]+]] = llvm.addrspacecast %{{[a-z0-9_]+}} : !llvm.ptr to !llvm.ptr<3>
// CHECK-NEXT: llvm.store %{{[a-z0-9_]+}}, %[[SHARED]]
mir.func @promised_space(%p: !mir.ptr<mut f32, shared>, %x: f32) {
  mir.store %x, %p : !mir.ptr<mut f32, shared>
  mir.return
}

// CHECK-LABEL: @references_are_erased(
// CHECK-SAME: %[[P:[a-z0-9_]+]]: !llvm.ptr)
// CHECK-NEXT: llvm.return %[[P]]
mir.func @references_are_erased(%p: !mir.ptr<f32>) -> !mir.ref<f32> {
  %made = mir.borrow %p : !mir.ptr<f32> to !mir.ref<f32>
  %again = mir.retag protect %made : !mir.ref<f32>
  mir.return %again : !mir.ref<f32>
}

// CHECK-LABEL: @elements(
// CHECK-SAME: %[[DATA:[a-z0-9_]+]]: !llvm.ptr, %[[LENGTH:[a-z0-9_]+]]: i64, %[[I:[a-z0-9_]+]]: i64, %[[BACK:[a-z0-9_]+]]: i64)
// CHECK: %[[AT:[a-z0-9_]+]] = llvm.getelementptr inbounds|nuw %[[DATA]][%[[I]]] {{.*}} !llvm.array<4 x i8>
// CHECK: llvm.getelementptr inbounds %[[AT]][%[[BACK]]]
// CHECK: llvm.getelementptr %[[AT]][%[[I]]]
// CHECK: llvm.mlir.constant(4 : i64)
// CHECK: %[[STRIDE:[a-z0-9_]+]] = llvm.mlir.constant(4 : i64)
// CHECK: llvm.mul %[[LENGTH]], %[[STRIDE]]
mir.func @elements(%x: !mir.ref<!mir.slice<f32>>, %i: ui64, %back: si64) {
  %at = mir.index %x[%i] : !mir.ref<!mir.slice<f32>> -> !mir.ptr<f32>
  %near = mir.offset %at, %back : !mir.ptr<f32>, si64
  %anywhere = mir.offset wrapping %at, %i : !mir.ptr<f32>, ui64
  %length = mir.metadata %x : !mir.ref<!mir.slice<f32>> -> ui64
  %moved = mir.wide_ptr %near, %length : !mir.ptr<f32>, ui64 -> !mir.ptr<!mir.slice<f32>>
  %size = mir.size_of_val %moved : !mir.ptr<!mir.slice<f32>>
  mir.return
}

// The tail's offset depends on the alignment in its vtable.
// CHECK-LABEL: @dyn_tail(
// CHECK-SAME: %[[DATA:[a-z0-9_]+]]: !llvm.ptr, %[[VTABLE:[a-z0-9_]+]]: !llvm.ptr)
// CHECK: llvm.getelementptr inbounds %[[VTABLE]][16]
// CHECK: %[[OFFSET:[a-z0-9_]+]] = llvm.and
// CHECK: llvm.getelementptr inbounds %[[DATA]][%[[OFFSET]]]
// CHECK: %[[ENTRY:[a-z0-9_]+]] = llvm.getelementptr inbounds %[[VTABLE]][16]
// CHECK: %[[ALIGN:[a-z0-9_]+]] = llvm.load %[[ENTRY]]
// CHECK: llvm.return %[[ALIGN]]
mir.func @dyn_tail(%p: !mir.ref<!mir.adt<@Tailed>>) -> ui64 {
  %tail = mir.field %p[1] : !mir.ref<!mir.adt<@Tailed>> -> !mir.ptr<!mir.dyn<"Any">>
  %align = mir.align_of_val %tail : !mir.ptr<!mir.dyn<"Any">>
  mir.return %align : ui64
}

// CHECK-LABEL: @tags(
// CHECK: %[[ONE:[a-z0-9_]+]] = llvm.mlir.constant(1 : i8)
// CHECK: %[[TAG:[a-z0-9_]+]] = llvm.getelementptr inbounds %{{[a-z0-9_]+}}[4]
// CHECK: llvm.store %[[ONE]], %[[TAG]]
// CHECK: llvm.load {{.*}} -> i8
// CHECK: llvm.zext
mir.func @tags(%p: !mir.ptr<mut !mir.adt<@Maybe>>) -> si64 {
  mir.set_variant %p[1] : !mir.ptr<mut !mir.adt<@Maybe>>
  %which = mir.load_discriminant %p : !mir.ptr<mut !mir.adt<@Maybe>> -> si64
  mir.return %which : si64
}
