// Arithmetic that is UB for some operands. The first launch of each kernel is the nearest that is not.
// RUN: mir-run %s --device check --verify-diagnostics

// launch: divide -127 -1
// launch: divide -128 -1
mir.func kernel @divide(%a: si8, %b: si8) {
  %quotient = mir.div %a, %b : si8 // expected-error {{overflow in the division of -128 by -1}}
  mir.return
}

// launch: remainder 1 1
// launch: remainder 1 0
mir.func kernel @remainder(%a: ui8, %b: ui8) {
  %rest = mir.rem %a, %b : ui8 // expected-error {{division by zero}}
  mir.return
}

// launch: exact_division 6 3
// launch: exact_division 7 3
mir.func kernel @exact_division(%a: ui8, %b: ui8) {
  // expected-error @below {{`exact_div`: 7 / 3 is not exact, or overflows}}
  %quotient = mir.intrinsic "exact_div"(%a, %b) : (ui8, ui8) -> ui8
  mir.return
}

// launch: leading_zeros 1
// launch: leading_zeros 0
mir.func kernel @leading_zeros(%a: ui8) {
  %count = mir.intrinsic "ctlz_nonzero"(%a) : (ui8) -> ui32 // expected-error {{`ctlz_nonzero` of zero}}
  mir.return
}

// launch: assume true
// launch: assume false
mir.func kernel @assume(%condition: i1) {
  mir.intrinsic "assume"(%condition) : (i1) -> () // expected-error {{`assume` of a condition that is false}}
  mir.return
}

// An undefined value may be moved and taken apart, but not computed with.
// launch: undefined false
// launch: undefined true
mir.func kernel @undefined(%use: i1) {
  %pair = mir.undef : !mir.tuple<ui8, f32>
  %x = mir.extract %pair[1] : !mir.tuple<ui8, f32> -> f32
  mir.cond_br %use, ^add, ^done
^add:
  %sum = mir.add %x, %x : f32 // expected-error {{use of an uninitialised value}}
  mir.br ^done
^done:
  mir.return
}

// launch: unreachable
mir.func kernel @unreachable() {
  mir.unreachable // expected-error {{entering unreachable code}}
}

// launch: panic 1
// launch: panic 0 --block 2
mir.func kernel @panic(%limit: ui32) {
  %thread = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %fits = mir.cmp le %thread, %limit : ui32
  mir.assert %fits, "too many" // expected-error {{panicked in block (0, 0, 0), thread (1, 0, 0): too many}}
  mir.return
}
