// A callee's size counts what is inlined into it.
// RUN: mir-opt %s --mir-inline | filecheck %s

mir.func private @four() {
  mir.fence acquire block
  mir.fence acquire block
  mir.fence acquire block
  mir.return
}
mir.func private @thirty() {
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.fence acquire block
  mir.fence acquire block
  mir.fence acquire block
  mir.fence acquire block
  mir.return
}
mir.func private @thirty_one() {
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.fence acquire block
  mir.fence acquire block
  mir.fence acquire block
  mir.fence acquire block
  mir.fence acquire block
  mir.return
}
mir.func private @used_once() {
  mir.call @thirty() : () -> ()
  mir.return
}
mir.func @public_used_once() {
  mir.call @thirty() : () -> ()
  mir.return
}
mir.func private @ninety_four() attributes {inline_intent = #mir.inline_intent<hint>} {
  mir.call @thirty() : () -> ()
  mir.call @thirty() : () -> ()
  mir.call @thirty() : () -> ()
  mir.return
}
mir.func private @three_hundred() attributes {inline_intent = #mir.inline_intent<hint>} {
  mir.call @ninety_four() : () -> ()
  mir.call @ninety_four() : () -> ()
  mir.call @ninety_four() : () -> ()
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.fence acquire block
  mir.fence acquire block
  mir.fence acquire block
  mir.fence acquire block
  mir.return
}
mir.func private @three_hundred_one() attributes {inline_intent = #mir.inline_intent<hint>} {
  mir.call @ninety_four() : () -> ()
  mir.call @ninety_four() : () -> ()
  mir.call @ninety_four() : () -> ()
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.call @four() : () -> ()
  mir.return
}
mir.func private @recursive() {
  mir.call @recursive() : () -> ()
  mir.return
}
mir.func private @unused() {
  mir.return
}

// CHECK: mir.func private @unused()
// CHECK-LABEL: @caller(
// CHECK-NOT: @{{(four|thirty|used_once|ninety_four|three_hundred)\(}}
// CHECK: mir.call @thirty_one()
// CHECK-NEXT: mir.call @thirty_one()
// CHECK-NEXT: mir.call @three_hundred_one()
// CHECK-NEXT: mir.call @three_hundred_one()
// CHECK-NEXT: mir.call @public_used_once()
// CHECK-NEXT: mir.call @recursive()
// CHECK-NEXT: mir.return
mir.func @caller() {
  mir.call @thirty() : () -> ()
  mir.call @used_once() : () -> ()
  mir.call @three_hundred() : () -> ()
  mir.call @three_hundred() : () -> ()
  mir.call @thirty_one() : () -> ()
  mir.call @thirty_one() : () -> ()
  mir.call @three_hundred_one() : () -> ()
  mir.call @three_hundred_one() : () -> ()
  mir.call @public_used_once() : () -> ()
  mir.call @recursive() : () -> ()
  mir.return
}
