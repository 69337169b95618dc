// What holds for the ops of every dialect.
// RUN: mir-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect -o %t

func.func @outer(%x: i32) {
  %y = arith.addi %x, %x : i32
  // expected-error @below {{using value defined out of its IsolatedFromAbove parent}}
  builtin.module {
    "other.use"(%y) : (i32) -> ()
  }
  func.return
}

// -----

func.func @itself() {
  // expected-note @below {{operand defined here}}
  // expected-error @below {{operand #0 does not dominate this use}}
  %x = arith.addi %x, %x : i32
  func.return
}

// -----

// A region that is not isolated sees the values around it, and an unknown op needs no terminator.
func.func @nested(%x: i32, %c: i1) {
  %y = arith.addi %x, %x : i32
  cf.br ^next
^next:
  "other.region"() ({
    %z = arith.addi %y, %x : i32
  }) : () -> ()
  "other.end"() : () -> ()
}

// -----

"other.region"() ({
  // expected-error @below {{ends a block, but is not a terminator}}
  %x = arith.constant 1 : i32
^second:
  "other.end"() : () -> ()
}) : () -> ()

// -----

func.func @after_a_jump() {
  // expected-error @below {{must be the last operation in its block}}
  "other.jump"() [^next] : () -> ()
  func.return
^next:
  func.return
}

// -----

// expected-error @below {{expected a body without arguments}}
"builtin.module"() ({
^entry(%x: i32):
}) : () -> ()
