// RUN: mir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{unknown op 'nothing.here'}}
nothing.here

// -----

func.func @undeclared() -> i32 {
  // expected-error @below {{use of undeclared SSA value name '%x'}}
  func.return %x : i32
}
func.func @declared_elsewhere(%x: i32) {
  func.return
}

// -----

func.func @f() {
  cf.br ^next
// expected-note @+1 {{previously defined here}}
^next:
  cf.br ^next
^next: // expected-error {{redefinition of block '^next'}}
  func.return
}

// -----

func.func @f() {
  cf.br ^nowhere
  // expected-error @above {{reference to an undefined block '^nowhere'}}
}

// -----

func.func @f() {
  // expected-error-re @+1 {{defines {{[0-9]+}} results but was provided 2 to bind}}
  %a, %b = arith.constant 1 : i32
}

// -----

func.func @f() {
  // expected-error @+1 {{out of range}}
  %a = arith.constant 300 : i8
}

// -----

// expected-error @+1 {{expected '"' to close the string}}
module attributes {a.b = "an unclosed string, long enough that a backtracking lexer would never finish} {}

// -----

// expected-error @+1 {{unknown escape in string}}
module attributes {a.b = "\q"} {}

// -----

// expected-error @+1 {{unexpected character '“'}}
module attributes {a.b = “quoted”} {}

// -----

// expected-error @+1 {{expected a name after '%'}}
% = arith.constant 1 : i32

// -----

!t = i32
// expected-error @+1 {{redefinition of alias '!t'}}
!t = i64

// -----

module {} loc(#a)
#a = loc(#b)
// expected-error @+1 {{undefined symbol alias '#a'}}
#b = loc(#a)

// -----

!a = tuple<i1, i1, i1, i1, i1, i1, i1, i1>
!b = tuple<!a, !a, !a, !a, !a, !a, !a, !a>
!c = tuple<!b, !b, !b, !b, !b, !b, !b, !b>
!d = tuple<!c, !c, !c, !c, !c, !c, !c, !c>
!e = tuple<!d, !d, !d, !d, !d, !d, !d, !d>
// expected-error @+1 {{expected aliases to expand to at most 1048576 characters}}
!f = tuple<!e, !e, !e, !e, !e, !e, !e, !e>

// -----

// expected-error @+1 {{expected mir.version 1, got 2 : i64; a newer xmir may read this}}
module attributes {mir.version = 2} {
  mir.op_of_a_later_release
}

// -----

// expected-error @+1 {{expected a float of at most 64 bits, got f128}}
module attributes {a.b = 1.0 : f128} {}

// -----

// expected-error @+1 {{expected a body without arguments}}
"builtin.module"() ({
^entry(%x: i1):
}) : () -> ()

// -----

// xDSL's check of the call reads the callee before that has been verified.
func.func @caller() {
  func.call @callee() : () -> ()
  func.return
}
// expected-error @+1 {{function_type}}
"func.func"() <{sym_name = "callee"}> ({}) : () -> ()

// -----

// expected-error @below {{expected at most 256 levels of nesting}}
#deep = [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]

// -----

// expected-error @below {{expected a number of at most 1000 digits}}
#long = 99999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999
