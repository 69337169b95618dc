// A diagnostic that is not expected, or is expected and missing, fails the run.
// RUN: not mir-opt %s --split-input-file --verify-diagnostics 2> %t
// RUN: filecheck %s --input-file %t
// RUN: not mir-opt %s --split-input-file --verify-diagnostics=only-expected 2> %t
// RUN: filecheck %s --input-file %t --check-prefix=ONLY

// ONLY-NOT: unexpected
// ONLY: "nothing" was not produced
// ONLY-NOT: unexpected

// CHECK: verify_diagnostics.mlir:14:1: error: unexpected error: unknown op 'first.op'
// CHECK-NEXT: first.op
// CHECK-NEXT: ^
first.op

// -----

// CHECK: :19:4: error: expected error "nothing" was not produced
// expected-error @+1 {{nothing}}
module {}

// -----

// The right text on the wrong line.
// CHECK: error: unexpected error: unknown op 'second.op'
// CHECK: error: expected error "second.op" was not produced
// expected-error {{second.op}}
second.op

// -----

// The right text with the wrong severity.
// CHECK: error: unexpected error: unknown op 'third.op'
// CHECK: error: expected warning "third.op" was not produced
third.op // expected-warning {{third.op}}

// -----

// Outside its own braces, a pattern is plain text.
// CHECK: error: unexpected error: unknown op 'fourth.op'
fourth.op // expected-error-re {{unk.own {{op}}}}

// -----

// CHECK: error: unexpected note: previously defined here
func.func @f() {
  cf.br ^next
^next:
  cf.br ^next
^next: // expected-error {{redefinition}}
  func.return
}
