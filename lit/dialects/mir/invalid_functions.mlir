// RUN: mir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected a name that is not empty and has no NUL}}
mir.func @""()

// -----

// expected-error @+1 {{expected named arguments if there is a body, and bare types if not}}
mir.func @f(ui8) {
  mir.return
}

// -----

// expected-error @+1 {{expected entry block argument #0 of type ui8, got f32}}
"mir.func"() <{sym_name = "f", function_type = (ui8) -> ()}> ({
^entry(%x: f32):
  mir.return
}) : () -> ()

// -----

// expected-error @+1 {{expected a sized type, got !mir.str}}
mir.func @f(!mir.str)

// -----

// expected-error @+1 {{expected a kernel to have a body and no result, and not to be private}}
mir.func kernel @k()

// -----

// expected-error @+1 {{expected 0 parameter names, got 1}}
mir.func kernel @k() attributes {parameter_names = ["x"]} {
  mir.return
}

// -----

// expected-error @+1 {{expected source_name to be a string attribute, got 1 : i64}}
mir.func kernel @k() attributes {source_name = 1} {
  mir.return
}

// -----

// expected-error @+1 {{expected to be inside a mir.func}}
%x = mir.constant true

// -----

mir.func @f() {
  // expected-error @+1 {{expected @g to be a function, got no such symbol}}
  mir.call @g() : () -> ()
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a symbol of this module, got @m::@g}}
  mir.call @m::@g() : () -> ()
  mir.return
}

// -----

mir.func kernel @k() {
  mir.return
}
mir.func @f() {
  // expected-error @+1 {{expected a function that can be called, got the kernel @k}}
  mir.call @k() : () -> ()
  mir.return
}

// -----

mir.func private @g(f32)
mir.func @f(%x: ui8) {
  // expected-error @+1 {{expected argument #0 of type f32, got ui8}}
  mir.call @g(%x) : (ui8) -> ()
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected 0 results, got 1}}
  %x = mir.call @f() : () -> ui8
  mir.return
}

// -----

mir.func @f(%g: !mir.fn<(ui8) -> ()>) {
  // expected-error @+1 {{expected 1 argument, got 0}}
  "mir.call_indirect"(%g) : (!mir.fn<(ui8) -> ()>) -> ()
  mir.return
}

// -----

mir.func @f(%g: !mir.fn<() -> ()>) {
  // expected-error @+1 {{expected 0 results, got 1}}
  %x = "mir.call_indirect"(%g) : (!mir.fn<() -> ()>) -> ui8
  mir.return
}

// -----

mir.func @f(%g: ui8) {
  // expected-error @+1 {{expected a !mir.fn type, got ui8}}
  mir.call_indirect %g() : ui8
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a type of the mir dialect, got i7}}
  mir.intrinsic "any"[i7]() : () -> ()
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected UTF-8 text}}
  mir.intrinsic "\FF"() : () -> ()
  mir.return
}
