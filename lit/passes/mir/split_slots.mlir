// RUN: mir-opt %s --mir-mem2reg | filecheck %s

!pair = !mir.tuple<ui32, ui16>
!slot = !mir.ptr<mut !pair>
mir.enum @Maybe [None, Some(f32)]
!maybe = !mir.ptr<mut !mir.adt<@Maybe>>

// The fields of what was just assembled, or is undefined, need no extraction.
// CHECK-LABEL: @known_fields(
// CHECK-NOT: {{mir.extract|mir.alloca|mir.storage}}
// CHECK: [[ANY:%.+]] = mir.undef : ui16
// CHECK-NEXT: "use"(%y, [[ANY]])
mir.func @known_fields(%x: ui32, %y: ui16) {
  %slot = mir.alloca !pair
  %place = mir.field %slot[1] : !slot -> !mir.ptr<mut ui16>
  mir.storage_live %slot : !slot
  %pair = mir.aggregate (%x, %y) : (ui32, ui16) -> !pair
  mir.store %pair, %slot : !slot
  %first = mir.load %place : !mir.ptr<mut ui16>
  %any = mir.undef : !pair
  mir.store %any, %slot : !slot
  %second = mir.load %place : !mir.ptr<mut ui16>
  mir.intrinsic "use"(%first, %second) : (ui16, ui16) -> ()
  mir.return
}

// A copy goes field by field, and says so only where the other side is less aligned than the field.
// CHECK-LABEL: @copied_out(
// CHECK: [[FIRST:%.+]] = mir.field %out[0]
// CHECK-NEXT: mir.store align 2 %{{.+}}, [[FIRST]]
// CHECK: [[SECOND:%.+]] = mir.field %out[1]
// CHECK-NEXT: mir.store %{{[a-z0-9_]+}}, [[SECOND]]
// CHECK-NEXT: mir.return
mir.func @copied_out(%pair: !pair, %out: !slot) {
  %slot = mir.alloca !pair
  mir.store %pair, %slot : !slot
  mir.copy align 2 %slot to %out : !slot, !slot
  mir.return
}

// A field that stays in memory keeps its markers.
// CHECK-LABEL: @markers(
// CHECK-NEXT: [[PART:%.+]] = mir.alloca !mir.adt<@Maybe>
// CHECK-NEXT: mir.storage_live [[PART]]
// CHECK: mir.set_variant align 4
mir.func @markers() {
  %slot = mir.alloca !mir.tuple<!mir.adt<@Maybe>, ui64>
  mir.storage_live %slot : !mir.ptr<mut !mir.tuple<!mir.adt<@Maybe>, ui64>>
  %enum = mir.field %slot[0] : !mir.ptr<mut !mir.tuple<!mir.adt<@Maybe>, ui64>> -> !maybe
  mir.set_variant align 4 %enum[0] : !maybe
  mir.return
}

// CHECK-LABEL: @elements(
// CHECK-NOT: mir.alloca
// CHECK: "use"(%x, %y)
mir.func @elements(%x: ui8, %y: ui8) {
  %slot = mir.alloca !mir.array<ui8, 32>
  %zero = mir.constant 0 : ui64
  %one = mir.constant 1 : ui64
  %first = mir.index %slot[%zero] : !mir.ptr<mut !mir.array<ui8, 32>> -> !mir.ptr<mut ui8>
  %second = mir.index %slot[%one] : !mir.ptr<mut !mir.array<ui8, 32>> -> !mir.ptr<mut ui8>
  mir.store %x, %first : !mir.ptr<mut ui8>
  mir.store %y, %second : !mir.ptr<mut ui8>
  %a = mir.load %first : !mir.ptr<mut ui8>
  %b = mir.load %second : !mir.ptr<mut ui8>
  mir.intrinsic "use"(%a, %b) : (ui8, ui8) -> ()
  mir.return
}

// An array that is too long to split is still promoted, if it is only written whole.
!long = !mir.array<ui8, 256>
// CHECK-LABEL: @long_copy(
// CHECK-NEXT: [[WHOLE:%.+]] = mir.load align 1 %from
// CHECK: mir.extract [[WHOLE]]{{\[}}0]
mir.func @long_copy(%from: !mir.ptr<!long>) -> ui8 {
  %slot = mir.alloca !long
  mir.copy align 1 %from to %slot : !mir.ptr<!long>, !mir.ptr<mut !long>
  %zero = mir.constant 0 : ui64
  %first = mir.index %slot[%zero] : !mir.ptr<mut !long> -> !mir.ptr<mut ui8>
  %x = mir.load %first : !mir.ptr<mut ui8>
  mir.return %x : ui8
}

!large = !mir.tuple<!long, ui8>
// CHECK-LABEL: @near_misses(
// CHECK-NEXT: %too_long = mir.alloca
// CHECK-NEXT: %past_the_end = mir.alloca
// CHECK-NEXT: %too_large = mir.alloca
mir.func @near_misses(%x: ui8, %from: !mir.ptr<!large>) {
  %too_long = mir.alloca !mir.array<ui8, 33>
  %past_the_end = mir.alloca !mir.array<ui8, 2>
  %too_large = mir.alloca !large
  %two = mir.constant 2 : ui64
  %inside = mir.index %too_long[%two] : !mir.ptr<mut !mir.array<ui8, 33>> -> !mir.ptr<mut ui8>
  mir.store %x, %inside : !mir.ptr<mut ui8>
  %outside = mir.index %past_the_end[%two] : !mir.ptr<mut !mir.array<ui8, 2>> -> !mir.ptr<mut ui8>
  %y = mir.load %outside : !mir.ptr<mut ui8>
  mir.copy %from to %too_large : !mir.ptr<!large>, !mir.ptr<mut !large>
  mir.return
}

// CHECK-LABEL: @unreachable_store(
// CHECK-NEXT: mir.return %x
// CHECK-NEXT: }
mir.func @unreachable_store(%x: f32) -> f32 {
  %slot = mir.alloca f32
  mir.store %x, %slot : !mir.ptr<mut f32>
  %y = mir.load %slot : !mir.ptr<mut f32>
  mir.return %y : f32
^never:
  mir.store %x, %slot : !mir.ptr<mut f32>
  mir.unreachable
}

// The field at offset 6 is aligned to 2, as its type is.
!uneven = !mir.tuple<ui32 at 0, ui16 at 6, ui32 at 12>
// CHECK-LABEL: @field_offsets(
// CHECK: mir.load align 2 %{{.+}} : !mir.ptr<ui32>
// CHECK: mir.load %{{[a-z0-9_]+}} : !mir.ptr<ui16>
// CHECK: mir.load align 2 %{{.+}} : !mir.ptr<ui32>
mir.func @field_offsets(%from: !mir.ptr<!uneven>) {
  %slot = mir.alloca !uneven
  mir.copy align 2 %from to %slot : !mir.ptr<!uneven>, !mir.ptr<mut !uneven>
  mir.return
}
