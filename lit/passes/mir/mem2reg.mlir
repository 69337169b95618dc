// RUN: mir-opt %s --mir-mem2reg | filecheck %s

mir.struct @Point (x: f32, y: f32)
mir.struct @Packed packed 1 (tag: ui8, count: ui32)
mir.enum @Maybe [None, Some(f32)]
mir.union @Word (bits: ui32, real: f32)
mir.func private @keep(!mir.ptr<mut f32>)

// CHECK-LABEL: @loop
// CHECK-SAME: (%[[START:[a-z_0-9]+]]: f32, %[[GO:[a-z_0-9]+]]: i1)
// CHECK-NEXT: mir.br ^head(%[[START]] : f32)
// CHECK-NEXT: ^head(%[[X:[a-z_0-9]+]]: f32):
// CHECK-NEXT: mir.cond_br %[[GO]], ^body, ^done
// CHECK-NEXT: ^body:
// CHECK-NEXT: %[[NEXT:[a-z_0-9]+]] = mir.add %[[X]], %[[X]]
// CHECK-NEXT: mir.intrinsic "sync_threads"
// CHECK-NEXT: mir.br ^head(%[[NEXT]] : f32) unroll 4
// CHECK-NEXT: ^done:
// CHECK-NEXT: mir.return %[[X]]
mir.func @loop(%start: f32, %go: i1) -> f32 {
  %slot = mir.alloca f32
  %unread = mir.alloca f32
  mir.storage_live %slot : !mir.ptr<mut f32>
  mir.store %start, %slot : !mir.ptr<mut f32>
  mir.br ^head
^head:
  mir.cond_br %go, ^body, ^done
^body:
  %x = mir.load %slot : !mir.ptr<mut f32>
  %next = mir.add %x, %x : f32
  mir.store %next, %slot : !mir.ptr<mut f32>
  mir.store %next, %unread : !mir.ptr<mut f32>
  mir.intrinsic "sync_threads"() : () -> ()
  mir.br ^head unroll 4
^done:
  %last = mir.load %slot : !mir.ptr<mut f32>
  mir.storage_dead %slot : !mir.ptr<mut f32>
  mir.return %last : f32
}

// CHECK-LABEL: @set_on_one_path
// CHECK-NEXT: %[[UNSET:[a-z_0-9]+]] = mir.undef : f32
// CHECK-NEXT: mir.cond_br %go, ^set, ^join(%[[UNSET]] : f32)
// CHECK: mir.br ^join(%x : f32)
mir.func @set_on_one_path(%x: f32, %go: i1) -> f32 {
  %slot = mir.alloca f32
  mir.cond_br %go, ^set, ^join
^set:
  mir.store %x, %slot : !mir.ptr<mut f32>
  mir.br ^join
^join:
  %y = mir.load %slot : !mir.ptr<mut f32>
  mir.return %y : f32
}

// CHECK-LABEL: @fields
// CHECK-NEXT: %[[X:[a-z_0-9]+]] = mir.extract %point[0]
// CHECK-NEXT: mir.extract %point[1]
// CHECK-NEXT: %[[MOVED:[a-z_0-9]+]] = mir.aggregate (%[[X]], %y)
// CHECK-NEXT: mir.return %[[MOVED]]
mir.func @fields(%point: !mir.adt<@Point>, %y: f32) -> !mir.adt<@Point> {
  %slot = mir.alloca !mir.adt<@Point>
  mir.store %point, %slot : !mir.ptr<mut !mir.adt<@Point>>
  %place = mir.field %slot[1] : !mir.ptr<mut !mir.adt<@Point>> -> !mir.ptr<mut f32>
  mir.store %y, %place : !mir.ptr<mut f32>
  %moved = mir.load %slot : !mir.ptr<mut !mir.adt<@Point>>
  mir.return %moved : !mir.adt<@Point>
}

// A reference kept in a second slot.
// CHECK-LABEL: @through_references
// CHECK-NEXT: mir.return %x
mir.func @through_references(%x: f32) -> f32 {
  %slot = mir.alloca f32
  %holder = mir.alloca !mir.ref<mut f32>
  %ref = mir.borrow %slot : !mir.ptr<mut f32> to !mir.ref<mut f32>
  mir.store %ref, %holder : !mir.ptr<mut !mir.ref<mut f32>>
  %same = mir.load %holder : !mir.ptr<mut !mir.ref<mut f32>>
  mir.store %x, %same : !mir.ref<mut f32>
  %y = mir.load %slot : !mir.ptr<mut f32>
  mir.return %y : f32
}

// CHECK-LABEL: @copy_from_packed
// CHECK-NOT: mir.alloca
// CHECK: mir.load %{{.*}} : !mir.ptr<ui8>
// CHECK: %[[COUNT:[a-z_0-9]+]] = mir.load align 1 %{{.*}} : !mir.ptr<ui32>
// CHECK-NEXT: mir.return %[[COUNT]]
mir.func @copy_from_packed(%from: !mir.ptr<!mir.adt<@Packed>>) -> ui32 {
  %slot = mir.alloca !mir.adt<@Packed>
  mir.copy %from to %slot : !mir.ptr<!mir.adt<@Packed>>, !mir.ptr<mut !mir.adt<@Packed>>
  %place = mir.field %slot[1] : !mir.ptr<mut !mir.adt<@Packed>> -> !mir.ptr<mut ui32>
  %count = mir.load align 1 %place : !mir.ptr<mut ui32>
  mir.return %count : ui32
}

// CHECK-LABEL: @constant_index
// CHECK-NEXT: mir.constant
// CHECK-NEXT: mir.return %x
mir.func @constant_index(%x: f32) -> f32 {
  %slot = mir.alloca !mir.array<f32, 4>
  mir.fill %x, %slot : f32, !mir.ptr<mut !mir.array<f32, 4>>
  %i = mir.constant 3 : ui64
  %place = mir.index %slot[%i] : !mir.ptr<mut !mir.array<f32, 4>> -> !mir.ptr<mut f32>
  %y = mir.load %place : !mir.ptr<mut f32>
  mir.return %y : f32
}

// CHECK-LABEL: @enum_read_by_field
// CHECK-NEXT: mir.discriminant %maybe
// CHECK-NEXT: mir.extract variant 1 %maybe[0]
mir.func @enum_read_by_field(%maybe: !mir.adt<@Maybe>) -> f32 {
  %slot = mir.alloca !mir.adt<@Maybe>
  mir.store %maybe, %slot : !mir.ptr<mut !mir.adt<@Maybe>>
  %which = mir.load_discriminant %slot : !mir.ptr<mut !mir.adt<@Maybe>> -> si64
  %place = mir.field variant 1 %slot[0] : !mir.ptr<mut !mir.adt<@Maybe>> -> !mir.ptr<mut f32>
  %x = mir.load %place : !mir.ptr<mut f32>
  mir.return %x : f32
}

// The enum stays in memory, and is no longer aligned as the tuple was.
// CHECK-LABEL: @overaligned
// CHECK-NEXT: %[[PART:[a-z_0-9]+]] = mir.alloca !mir.adt<@Maybe>
// CHECK-NEXT: mir.set_variant %[[PART]][0]
mir.func @overaligned() {
  %slot = mir.alloca !mir.tuple<!mir.adt<@Maybe>, ui64>
  %enum = mir.field %slot[0] : !mir.ptr<mut !mir.tuple<!mir.adt<@Maybe>, ui64>> -> !mir.ptr<mut !mir.adt<@Maybe>>
  mir.set_variant align 8 %enum[0] : !mir.ptr<mut !mir.adt<@Maybe>>
  mir.return
}

// Each of these slots stays.
// CHECK-LABEL: @near_misses
// CHECK-NEXT: %volatile = mir.alloca
// CHECK-NEXT: %atomic = mir.alloca
// CHECK-NEXT: %passed = mir.alloca
// CHECK-NEXT: %to_intrinsic = mir.alloca
// CHECK-NEXT: %stored = mir.alloca
// CHECK-NEXT: %punned = mir.alloca
// CHECK-NEXT: %indexed = mir.alloca !mir.array<f32, 4>
// CHECK-NEXT: %union = mir.alloca !mir.adt<@Word>
// CHECK-NEXT: %enum = mir.alloca !mir.adt<@Maybe>
// CHECK-NEXT: %neighbours = mir.alloca !mir.adt<@Point>
mir.func @near_misses(%x: f32, %i: ui64, %word: !mir.adt<@Word>, %out: !mir.ptr<mut !mir.ptr<mut f32>>) {
  %volatile = mir.alloca f32
  %atomic = mir.alloca f32
  %passed = mir.alloca f32
  %to_intrinsic = mir.alloca f32
  %stored = mir.alloca f32
  %punned = mir.alloca f32
  %indexed = mir.alloca !mir.array<f32, 4>
  %union = mir.alloca !mir.adt<@Word>
  %enum = mir.alloca !mir.adt<@Maybe>
  %neighbours = mir.alloca !mir.adt<@Point>
  mir.store volatile %x, %volatile : !mir.ptr<mut f32>
  mir.atomic_store relaxed device %x, %atomic : !mir.ptr<mut f32>
  mir.call @keep(%passed) : (!mir.ptr<mut f32>) -> ()
  %hidden = mir.intrinsic "black_box"(%to_intrinsic) : (!mir.ptr<mut f32>) -> !mir.ptr<mut f32>
  mir.store %stored, %out : !mir.ptr<mut !mir.ptr<mut f32>>
  %as_bits = mir.ptr_cast %punned : !mir.ptr<mut f32> to !mir.ptr<ui32>
  %bits = mir.load %as_bits : !mir.ptr<ui32>
  %element = mir.index %indexed[%i] : !mir.ptr<mut !mir.array<f32, 4>> -> !mir.ptr<mut f32>
  %y = mir.load %element : !mir.ptr<mut f32>
  mir.store %word, %union : !mir.ptr<mut !mir.adt<@Word>>
  %real = mir.field %union[1] : !mir.ptr<mut !mir.adt<@Word>> -> !mir.ptr<mut f32>
  %z = mir.load %real : !mir.ptr<mut f32>
  mir.set_variant %enum[0] : !mir.ptr<mut !mir.adt<@Maybe>>
  // A pointer to one field can be moved to the next.
  %first = mir.field %neighbours[0] : !mir.ptr<mut !mir.adt<@Point>> -> !mir.ptr<mut f32>
  %second = mir.offset %first, %i : !mir.ptr<mut f32>, ui64
  mir.return
}

// A copy that is split into fields keeps the alignment that its source really has.
// CHECK-LABEL: @from_unaligned(
// CHECK: mir.load align 1
mir.func @from_unaligned(%from: !mir.ptr<!mir.tuple<ui32, ui32>>) -> ui32 {
  %slot = mir.alloca !mir.tuple<ui32, ui32>
  mir.copy align 1 %from to %slot : !mir.ptr<!mir.tuple<ui32, ui32>>, !mir.ptr<mut !mir.tuple<ui32, ui32>>
  %first = mir.field %slot[0] : !mir.ptr<mut !mir.tuple<ui32, ui32>> -> !mir.ptr<mut ui32>
  %value = mir.load %first : !mir.ptr<mut ui32>
  mir.return %value : ui32
}
