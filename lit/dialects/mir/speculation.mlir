// RUN: python %S/Inputs/hoist.py %s > %t.mlir
// RUN: filecheck %s --input-file %t.mlir
// With no turn of the loop, any op with UB that left it would be reported.
// RUN: mir-run %t.mlir k '[0, 0]' 0 --device check | filecheck %s --check-prefix=NO-TURN
// RUN: mir-run %t.mlir k '[0, 0]' 2 --device check | filecheck %s --check-prefix=TWO-TURNS
// NO-TURN: x = [0, 0]
// TWO-TURNS: x = [0, 1]

mir.enum @Maybe [None = 0, Some(ui64) = 1]
mir.struct @Positive size 8 align 8 valid 1 to 100 (ui64 at 0)
mir.struct @Any (ui64)

// CHECK: %wrapped = mir.sub
// CHECK-NEXT: %real = mir.int_to_float
// CHECK-NEXT: %ratio = mir.div
// CHECK-NEXT: %root = mir.intrinsic "sqrt"
// CHECK-NEXT: %bits = mir.transmute
// CHECK-NEXT: %far = mir.offset wrapping
// CHECK-NEXT: %any = mir.aggregate
// CHECK-NEXT: %doubled = mir.add
// CHECK-NEXT: mir.br
// CHECK: ^body:
// CHECK-NEXT: %last = mir.sub unchecked
// CHECK-NEXT: %outside = mir.index
// CHECK-NEXT: %before = mir.offset
// CHECK-NEXT: %quotient = mir.div
// CHECK-NEXT: %zeros = mir.intrinsic "ctlz_nonzero"
// CHECK-NEXT: %payload = mir.extract
// CHECK-NEXT: %reference = mir.transmute
// CHECK-NEXT: %positive = mir.aggregate
// CHECK-NEXT: %late = mir.add
// CHECK-NEXT: mir.storage_live
// CHECK-NEXT: %place = mir.ptr_cast
mir.func kernel @k(%x: !mir.ref<mut !mir.slice<ui64>>, %n: ui64) {
  %unset = mir.undef : ui64
  %slot = mir.alloca ui64
  %zero = mir.constant 0 : ui64
  %one = mir.constant 1 : ui64
  %none = mir.aggregate variant 0 () : () -> !mir.adt<@Maybe>
  %data = mir.ptr_cast %x : !mir.ref<mut !mir.slice<ui64>> to !mir.ptr<ui64>
  %has_any = mir.cmp gt %n, %zero : ui64
  %set_if_any = mir.select %has_any, %n, %unset : ui64
  %always_set = mir.select %has_any, %n, %one : ui64
  mir.br ^head(%zero : ui64)
^head(%i: ui64):
  %more = mir.cmp lt %i, %n : ui64
  mir.cond_br %more, ^body, ^done
^body:
  %wrapped = mir.sub %n, %one : ui64
  %real = mir.int_to_float %n : ui64 to f32
  %ratio = mir.div %real, %real : f32
  %root = mir.intrinsic "sqrt"(%ratio) : (f32) -> f32
  %bits = mir.transmute %root : f32 to ui32
  %far = mir.offset wrapping %data, %wrapped : !mir.ptr<ui64>, ui64
  %any = mir.aggregate (%n) : (ui64) -> !mir.adt<@Any>
  %doubled = mir.add %always_set, %always_set : ui64

  %last = mir.sub unchecked %n, %one : ui64
  %outside = mir.index %x[%wrapped] : !mir.ref<mut !mir.slice<ui64>> -> !mir.ptr<mut ui64>
  %before = mir.offset %data, %wrapped : !mir.ptr<ui64>, ui64
  %quotient = mir.div %one, %n : ui64
  %zeros = mir.intrinsic "ctlz_nonzero"(%n) : (ui64) -> ui32
  %payload = mir.extract variant 1 %none[0] : !mir.adt<@Maybe> -> ui64
  %reference = mir.transmute %n : ui64 to !mir.ref<!mir.tuple<>>
  %positive = mir.aggregate (%n) : (ui64) -> !mir.adt<@Positive>
  %late = mir.add %set_if_any, %one : ui64
  mir.storage_live %slot : !mir.ptr<mut ui64>
  %place = mir.ptr_cast %slot : !mir.ptr<mut ui64> to !mir.ptr<mut ui64>
  mir.store %i, %place : !mir.ptr<mut ui64>
  mir.store %i, %outside : !mir.ptr<mut ui64>
  %next = mir.add %i, %one : ui64
  mir.br ^head(%next : ui64)
^done:
  mir.return
}
