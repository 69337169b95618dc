// RUN: mir-opt %s --cse | filecheck %s

mir.func private @opaque()

// CHECK-LABEL: @dominance
// CHECK-NEXT: %above = mir.add
// CHECK: ^left:
// CHECK-NEXT: %in_left = mir.mul %above, %above
// CHECK: ^right:
// CHECK-NEXT: %in_right = mir.mul %above, %above
// CHECK: ^join:
// CHECK-NEXT: %below = mir.mul %above, %above
mir.func @dominance(%x: ui32, %go: i1) -> ui32 {
  %above = mir.add %x, %x : ui32
  mir.cond_br %go, ^left, ^right
^left:
  %again = mir.add %x, %x : ui32
  %in_left = mir.mul %again, %above : ui32
  mir.br ^join
^right:
  %in_right = mir.mul %above, %above : ui32
  mir.br ^join
^join:
  %below = mir.mul %above, %above : ui32
  mir.return %below : ui32
}

// CHECK-LABEL: @differences
// CHECK-COUNT-2: mir.add
// CHECK-COUNT-4: mir.constant
// CHECK-COUNT-2: mir.borrow
// CHECK-COUNT-2: mir.alloca
// CHECK-COUNT-2: mir.intrinsic
// CHECK-COUNT-2: mir.load volatile
// CHECK-COUNT-2: mir.atomic_load
mir.func @differences(%x: ui32, %p: !mir.ptr<ui32>) {
  %0 = mir.add unchecked %x, %x : ui32
  %1 = mir.add %x, %x : ui32
  %2 = mir.constant 0.0 : f32
  %3 = mir.constant -0.0 : f32
  %4 = mir.constant 0 : ui32
  %5 = mir.constant 0 : si32
  %6 = mir.borrow %p : !mir.ptr<ui32> to !mir.ref<ui32>
  %7 = mir.borrow %p : !mir.ptr<ui32> to !mir.ref<ui32>
  %8 = mir.alloca ui32
  %9 = mir.alloca ui32
  %10 = mir.intrinsic "clock"() : () -> ui32
  %11 = mir.intrinsic "clock"() : () -> ui32
  %12 = mir.load volatile %p : !mir.ptr<ui32>
  %13 = mir.load volatile %p : !mir.ptr<ui32>
  %14 = mir.atomic_load relaxed device %p : !mir.ptr<ui32>
  %15 = mir.atomic_load relaxed device %p : !mir.ptr<ui32>
  mir.return
}

// CHECK-LABEL: @loads
// CHECK-NEXT: %first = mir.load
// CHECK-NEXT: mir.assert
// CHECK-NEXT: mir.store %first, %q
// CHECK-NEXT: %after_store = mir.load
// CHECK: %after_barrier = mir.load
// CHECK: %after_fence = mir.load
// CHECK: %after_atomic = mir.load
// CHECK: %after_volatile = mir.load
// CHECK: %after_call = mir.load
// CHECK: %in_loop = mir.load
mir.func @loads(%p: !mir.ptr<ui32>, %q: !mir.ptr<mut ui32>, %ok: i1) {
  %first = mir.load %p : !mir.ptr<ui32>
  mir.assert %ok, "fine"
  %second = mir.load %p : !mir.ptr<ui32>
  mir.store %second, %q : !mir.ptr<mut ui32>
  %after_store = mir.load %p : !mir.ptr<ui32>
  mir.intrinsic "sync_threads"() : () -> ()
  %after_barrier = mir.load %p : !mir.ptr<ui32>
  mir.fence acquire device
  %after_fence = mir.load %p : !mir.ptr<ui32>
  %flag = mir.atomic_load acquire device %q : !mir.ptr<mut ui32>
  %after_atomic = mir.load %p : !mir.ptr<ui32>
  %polled = mir.load volatile %q : !mir.ptr<mut ui32>
  %after_volatile = mir.load %p : !mir.ptr<ui32>
  mir.call @opaque() : () -> ()
  %after_call = mir.load %p : !mir.ptr<ui32>
  mir.br ^loop
^loop:
  %in_loop = mir.load %p : !mir.ptr<ui32>
  mir.store %flag, %q : !mir.ptr<mut ui32>
  mir.br ^loop
}

// The first pointer dangles once the slot has new storage.
// CHECK-LABEL: @renewed_storage
// CHECK: %new = mir.field
mir.func @renewed_storage() {
  %slot = mir.alloca !mir.tuple<f32>
  mir.storage_live %slot : !mir.ptr<mut !mir.tuple<f32>>
  %old = mir.field %slot[0] : !mir.ptr<mut !mir.tuple<f32>> -> !mir.ptr<mut f32>
  mir.storage_live %slot : !mir.ptr<mut !mir.tuple<f32>>
  %new = mir.field %slot[0] : !mir.ptr<mut !mir.tuple<f32>> -> !mir.ptr<mut f32>
  mir.return
}
