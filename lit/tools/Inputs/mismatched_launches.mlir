// expected-error {{before any launch}}

// launch: divide 0
// launch: divide 1
mir.func kernel @divide(%n: ui8) {
  %quotient = mir.div %n, %n : ui8 // expected-error {{division by zero}}
  mir.return
}

// launch: divide 1 --blocks
// launch: divide '1
