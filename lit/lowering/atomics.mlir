// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: %if mlir-translate %{ mir-opt %s --lower-to-llvm | %mlir-translate --mlir-to-llvmir -o %t.ll %}

!word = !mir.ptr<mut ui32>

// CHECK-LABEL: @orderings_and_scopes(
mir.func kernel @orderings_and_scopes(%p: !word, %x: ui32, %y: ui32) {
  // CHECK: load atomic i32, ptr %a0 syncscope("device") acquire, align 4
  %0 = mir.atomic_load acquire device %p : !word
  // CHECK-NEXT: load atomic i32, ptr %a0 monotonic, align 4
  %1 = mir.atomic_load relaxed system %p : !word
  // PTX has no scope below a block.
  // CHECK-NEXT: store atomic i32 %a1, ptr %a0 syncscope("block") release, align 4
  mir.atomic_store release thread %x, %p : !word
  // CHECK-NEXT: store atomic i32 %a1, ptr %a0 syncscope("block") seq_cst, align 4
  mir.atomic_store seq_cst block %x, %p : !word
  // CHECK-NEXT: [[PAIR:%.+]] = cmpxchg ptr %a0, i32 %a1, i32 %a2 syncscope("cluster") acq_rel acquire, align 4
  // CHECK-NEXT: [[FOUND:%.+]] = extractvalue { i32, i1 } [[PAIR]], 0
  // CHECK-NEXT: [[WON:%.+]] = extractvalue { i32, i1 } [[PAIR]], 1
  %found, %won = mir.atomic_cmpxchg acq_rel acquire cluster %p, %x, %y : !word
  // CHECK-NEXT: select i1 [[WON]], i32 [[FOUND]],
  %2 = mir.select %won, %found, %x : ui32
  // CHECK-NEXT: fence syncscope("device") seq_cst
  mir.fence seq_cst device
  // CHECK-NEXT: fence release
  mir.fence release system
  // CHECK-NEXT: asm sideeffect "", "~{memory}"
  mir.fence acquire thread
  mir.return
}

// CHECK-LABEL: @unsigned(
mir.func kernel @unsigned(%p: !word, %x: ui32) {
  // CHECK: atomicrmw umin ptr %a0, i32 %a1 syncscope("device") acq_rel, align 4
  %0 = mir.atomic_rmw min acq_rel device %p, %x : !word, ui32
  // CHECK-NEXT: atomicrmw umax ptr %a0, i32 %a1 monotonic, align 4
  %1 = mir.atomic_rmw max relaxed system %p, %x : !word, ui32
  // CHECK-NEXT: atomicrmw add ptr %a0, i32 %a1
  %2 = mir.atomic_rmw add relaxed system %p, %x : !word, ui32
  // CHECK-NEXT: atomicrmw sub ptr %a0, i32 %a1
  %3 = mir.atomic_rmw sub relaxed system %p, %x : !word, ui32
  // CHECK-NEXT: atomicrmw and ptr %a0, i32 %a1
  %4 = mir.atomic_rmw and relaxed system %p, %x : !word, ui32
  // CHECK-NEXT: atomicrmw nand ptr %a0, i32 %a1
  %5 = mir.atomic_rmw nand relaxed system %p, %x : !word, ui32
  // CHECK-NEXT: atomicrmw or ptr %a0, i32 %a1
  %6 = mir.atomic_rmw or relaxed system %p, %x : !word, ui32
  // CHECK-NEXT: atomicrmw xor ptr %a0, i32 %a1
  %7 = mir.atomic_rmw xor relaxed system %p, %x : !word, ui32
  // CHECK-NEXT: atomicrmw xchg ptr %a0, i32 %a1
  %8 = mir.atomic_rmw xchg relaxed system %p, %x : !word, ui32
  mir.return
}

// CHECK-LABEL: @signed(
mir.func kernel @signed(%p: !mir.ptr<mut si16>, %x: si16) {
  // CHECK: atomicrmw min ptr %a0, i16 %a1 monotonic, align 2
  %0 = mir.atomic_rmw min relaxed system %p, %x : !mir.ptr<mut si16>, si16
  // CHECK-NEXT: atomicrmw max ptr %a0, i16 %a1 monotonic, align 2
  %1 = mir.atomic_rmw max relaxed system %p, %x : !mir.ptr<mut si16>, si16
  mir.return
}

// Floats and pointers are exchanged as their bits.
// CHECK-LABEL: @floats(
mir.func kernel @floats(%p: !mir.ptr<mut f32>, %x: f32) {
  // CHECK: atomicrmw fadd ptr %a0, float %a1
  %0 = mir.atomic_rmw add relaxed device %p, %x : !mir.ptr<mut f32>, f32
  // CHECK-NEXT: [[BITS:%.+]] = bitcast float %a1 to i32
  // CHECK-NEXT: [[OLD:%.+]] = atomicrmw xchg ptr %a0, i32 [[BITS]]
  // CHECK-NEXT: bitcast i32 [[OLD]] to float
  %1 = mir.atomic_rmw xchg relaxed device %p, %x : !mir.ptr<mut f32>, f32
  // CHECK: [[PAIR:%.+]] = cmpxchg ptr %a0, i32 %{{.+}}, i32
  // CHECK-NEXT: [[OLD:%.+]] = extractvalue { i32, i1 } [[PAIR]], 0
  // CHECK-NEXT: bitcast i32 [[OLD]] to float
  %2, %3 = mir.atomic_cmpxchg relaxed relaxed device %p, %x, %x : !mir.ptr<mut f32>
  mir.return
}

!pointer = !mir.ptr<mut !mir.ptr<ui8>>
// CHECK-LABEL: @pointers(
mir.func kernel @pointers(%p: !pointer, %bytes: ui64, %new: !mir.ptr<ui8>) {
  // CHECK: [[OLD:%.+]] = atomicrmw add ptr %a0, i64 %a1 monotonic, align 8
  // CHECK-NEXT: inttoptr i64 [[OLD]] to ptr
  %0 = mir.atomic_rmw add relaxed system %p, %bytes : !pointer, ui64
  // CHECK-NEXT: [[BITS:%.+]] = ptrtoint ptr %a2 to i64
  // CHECK-NEXT: atomicrmw xchg ptr %a0, i64 [[BITS]]
  %1 = mir.atomic_rmw xchg relaxed system %p, %new : !pointer, !mir.ptr<ui8>
  mir.return
}
