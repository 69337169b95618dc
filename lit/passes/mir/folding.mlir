// RUN: mir-opt %s --canonicalize | filecheck %s

mir.enum @Either [Left(ui8), Right(ui8)]
!slice = !mir.ptr<!mir.slice<ui8>>

// CHECK-LABEL: @neutral(
// CHECK-NEXT: mir.return %x
mir.func @neutral(%x: ui8) -> ui8 {
  %zero = mir.constant 0 : ui8
  %one = mir.constant 1 : ui8
  %ones = mir.constant 255 : ui8
  %0 = mir.sub %x, %zero : ui8
  %1 = mir.div %0, %one : ui8
  %2 = mir.or %zero, %1 : ui8
  %3 = mir.xor %zero, %2 : ui8
  %4 = mir.shl %3, %zero : ui8, ui8
  %5 = mir.shr %4, %zero : ui8, ui8
  %6 = mir.and %ones, %5 : ui8
  %7 = mir.and %6, %6 : ui8
  %8 = mir.or %7, %7 : ui8
  mir.return %8 : ui8
}

// CHECK-LABEL: @absorbing(
// CHECK: %ones = mir.constant
// CHECK-NEXT: [[ZERO:%.+]] = mir.constant 0 :
// CHECK-NEXT: "use"(%zero, %zero, %ones, [[ZERO]])
mir.func @absorbing(%x: ui8) {
  %zero = mir.constant 0 : ui8
  %ones = mir.constant 255 : ui8
  %0 = mir.mul %x, %zero : ui8
  %1 = mir.and %x, %zero : ui8
  %2 = mir.or %x, %ones : ui8
  %3 = mir.sub %x, %x : ui8
  mir.intrinsic "use"(%0, %1, %2, %3) : (ui8, ui8, ui8, ui8) -> ()
  mir.return
}

// CHECK-LABEL: @looking_through(
// CHECK-NEXT: "use"(%x, %y, %y, %n, %p, %x, %x, %p, %x)
mir.func @looking_through(%x: si8, %y: si8, %c: i1, %p: !mir.ptr<ui8>, %n: ui64) {
  %yes = mir.constant true
  %no = mir.constant false
  %zero = mir.constant 0 : ui64
  %first = mir.select %yes, %x, %y : si8
  %second = mir.select %no, %x, %y : si8
  %either = mir.select %c, %y, %y : si8
  %slice = mir.wide_ptr %p, %n : !mir.ptr<ui8>, ui64 -> !slice
  %length = mir.metadata %slice : !slice -> ui64
  %unmoved = mir.offset %p, %zero : !mir.ptr<ui8>, ui64
  %minus = mir.neg %x : si8
  %plus = mir.neg %minus : si8
  %same = mir.transmute %x : si8 to si8
  %other = mir.ptr_cast %p : !mir.ptr<ui8> to !mir.ptr<f32>
  %back = mir.ptr_cast %other : !mir.ptr<f32> to !mir.ptr<ui8>
  %unsigned = mir.int_cast %x : si8 to ui8
  %signed = mir.int_cast %unsigned : ui8 to si8
  mir.intrinsic "use"(%first, %second, %either, %length, %unmoved, %plus, %same, %back, %signed)
    : (si8, si8, si8, ui64, !mir.ptr<ui8>, si8, si8, !mir.ptr<ui8>, si8) -> ()
  mir.return
}

// CHECK-LABEL: @near_misses(
// CHECK: "use"(%sum, %chosen, %moved, %third, %wrong, %truth)
mir.func @near_misses(%x: ui8, %y: ui8, %c: i1, %p: !mir.ptr<ui8>) {
  %one = mir.constant 1 : ui64
  %two = mir.constant 2 : ui8
  %sum = mir.add %x, %x : ui8
  %chosen = mir.select %c, %x, %y : ui8
  %moved = mir.offset %p, %one : !mir.ptr<ui8>, ui64
  %second = mir.ptr_cast %p : !mir.ptr<ui8> to !mir.ptr<f32>
  %third = mir.ptr_cast %second : !mir.ptr<f32> to !mir.ptr<f64>
  %left = mir.aggregate variant 0 (%x) : (ui8) -> !mir.adt<@Either>
  %wrong = mir.extract variant 1 %left[0] : !mir.adt<@Either> -> ui8
  %truth = mir.transmute %two : ui8 to i1
  mir.intrinsic "use"(%sum, %chosen, %moved, %third, %wrong, %truth) : (ui8, ui8, !mir.ptr<ui8>, !mir.ptr<f64>, ui8, i1) -> ()
  mir.return
}

// Negation changes only the sign, even of a NaN.
// CHECK-LABEL: @constants(
// CHECK-NEXT: mir.constant 3.0 : f32
// CHECK-NEXT: mir.constant 0xFFC00001 : f32
// CHECK-NEXT: mir.constant -1.5 : f32
// CHECK-NEXT: mir.constant -1077936128 : si32
// CHECK-NEXT: mir.constant 144 : ui8
// CHECK-NEXT: mir.constant true
// CHECK-NEXT: "use"
mir.func @constants() {
  %x = mir.constant 1.5 : f32
  %nan = mir.constant 0x7FC00001 : f32
  %bits = mir.constant 0xBFC00000 : ui32
  %byte = mir.constant 200 : ui8
  %0 = mir.add %x, %x : f32
  %1 = mir.neg %nan : f32
  %2 = mir.transmute %bits : ui32 to f32
  %3 = mir.transmute %bits : ui32 to si32
  %4, %5 = mir.add_overflow %byte, %byte : ui8
  mir.intrinsic "use"(%0, %1, %2, %3, %4, %5) : (f32, f32, f32, si32, ui8, i1) -> ()
  mir.return
}
