// RUN: mir-opt %s --split-input-file --verify-diagnostics

mir.func @f(%c: i1) -> ui8 {
  mir.cond_br %c, ^defines, ^uses
^defines:
  // expected-note @+1 {{operand defined here}}
  %x = mir.constant 1 : ui8
  mir.br ^uses
^uses:
  // expected-error @+1 {{operand #0 does not dominate this use}}
  mir.return %x : ui8
}

// -----

mir.func @f() {
  // expected-error @+1 {{operand #0 does not dominate this use}}
  %y = mir.not %x : i1
  // expected-note @+1 {{operand defined here}}
  %x = mir.constant true
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{ends a block, but is not a terminator}}
  %x = mir.constant true
}

// -----

mir.func @f() {
  // expected-error @+1 {{must be the last operation in its block}}
  mir.return
  mir.return
}

// -----

// expected-error @+1 {{expected a terminator, got an empty block}}
mir.func @f() {
}

// -----

"mir.func"() <{sym_name = "f", function_type = () -> ()}> ({
^entry:
  // expected-error @+1 {{branches to the entry block}}
  mir.br ^entry
}) : () -> ()

// -----

mir.func @f() {
  // expected-error @+1 {{expected 1 block argument, got 0}}
  mir.br ^next
^next(%x: ui8):
  mir.return
}

// -----

mir.func @f(%y: f32) {
  // expected-error @+1 {{expected block argument #0 of type ui8, got f32}}
  mir.br ^next(%y : f32)
^next(%x: ui8):
  mir.return
}

// -----

mir.func @f(%y: ui8) {
  // expected-error @+1 {{expected argument_counts to share out the operands among the successors}}
  "mir.br"(%y)[^next] : (ui8) -> ()
^next(%x: ui8):
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected an unroll count below 2^31}}
  mir.br ^next unroll 2147483648
^next:
  mir.return
}

// -----

mir.func @f(%c: i1) {
  // expected-error @+1 {{expected 2 successors, got 1}}
  mir.cond_br %c, ^next
^next:
  mir.return
}

// -----

mir.func @f(%c: ui8) {
  // expected-error @+1 {{expected a condition of type i1, got ui8}}
  "mir.cond_br"(%c)[^next, ^next] : (ui8) -> ()
^next:
  mir.return
}

// -----

mir.func @f(%x: ui8) {
  // expected-error @+1 {{expected cases that are distinct integers}}
  mir.switch %x : ui8 [1: ^next, 1: ^next, default: ^next]
^next:
  mir.return
}

// -----

mir.func @f(%x: ui8) {
  // expected-error @+1 {{expected a case that ui8 can hold, got -1}}
  mir.switch %x : ui8 [-1: ^next, default: ^next]
^next:
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{expected an integer, i1 or !mir.char, got f32}}
  mir.switch %x : f32 [default: ^next]
^next:
  mir.return
}

// -----

mir.func @f(%x: f32) -> ui8 {
  // expected-error @+1 {{expected returned value #0 of type ui8, got f32}}
  mir.return %x : f32
}

// -----

mir.func @f(%x: ui8) {
  // expected-error @+1 {{expected at most a pointer to !mir.str, then a thin pointer to a location}}
  mir.panic "stop"(%x : ui8)
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected 1 condition, got 0}}
  "mir.assert"() <{message = "stop"}> : () -> ()
  mir.return
}
