// RUN: mir-opt %s --split-input-file --verify-diagnostics

mir.func @f() {
  // expected-error @+1 {{expected a value that ui8 can hold, got 256}}
  %x = mir.constant 256 : ui8
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a value that !mir.char can hold, got 55296}}
  %x = mir.constant 0xD800 : !mir.char
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a value that f16 can hold}}
  %x = mir.constant 1.0e6 : f16
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected an integer for ui8, got 1.5}}
  %x = mir.constant 1.5 : ui8
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected ':' and the constant's type}}
  %x = mir.constant 1 mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected an integer, a float, i1 or !mir.char, got i32}}
  %x = mir.constant 1 : i32
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a sized type, got !mir.str}}
  %x = mir.undef : !mir.str
  mir.return
}

// -----

mir.func @f(%x: i1) {
  // expected-error @+1 {{expected a signed or unsigned integer or a float, got i1}}
  %y = mir.add %x, %x : i1
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{expected `unchecked` only on integers, got f32}}
  %y = mir.mul unchecked %x, %x : f32
  mir.return
}

// -----

mir.func @f(%x: f32, %y: f64) {
  // expected-error @+1 {{but got f64}}
  %z = "mir.div"(%x, %y) : (f32, f64) -> f32
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{expected a signed or unsigned integer or i1, got f32}}
  %y = mir.xor %x, %x : f32
  mir.return
}

// -----

mir.func @f(%x: ui8, %n: f32) {
  // expected-error @+1 {{expected a signed or unsigned integer, got f32}}
  %y = mir.shl %x, %n : ui8, f32
  mir.return
}

// -----

mir.func @f(%x: !mir.tuple<>) {
  // expected-error @+1 {{expected a scalar or a pointer, got !mir.tuple<>}}
  %y = mir.cmp eq %x, %x : !mir.tuple<>
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{expected an integer, i1 or !mir.char, got f32}}
  %y = mir.three_way %x, %x : f32
  mir.return
}

// -----

mir.func @f(%x: ui32) {
  // expected-error @+1 {{expected a signed or unsigned result, or ui8 to !mir.char, got !mir.char}}
  %y = mir.int_cast %x : ui32 to !mir.char
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{expected a float, got ui32}}
  %y = mir.float_cast %x : f32 to ui32
  mir.return
}

// -----

mir.func @f(%x: !mir.ptr<ui8>) {
  // expected-error @+1 {{expected a raw pointer, got !mir.ref<ui8>}}
  %y = mir.ptr_cast %x : !mir.ptr<ui8> to !mir.ref<ui8>
  mir.return
}

// -----

mir.func @f(%x: !mir.ptr<ui8>) {
  // expected-error @+1 {{expected a source with the metadata of !mir.ptr<!mir.str>}}
  %y = mir.ptr_cast %x : !mir.ptr<ui8> to !mir.ptr<!mir.str>
  mir.return
}

// -----

mir.func @f(%x: !mir.ptr<!mir.str>) {
  // expected-error @+1 {{expected a thin pointer}}
  %y = mir.expose_address %x : !mir.ptr<!mir.str> to ui64
  mir.return
}

// -----

mir.func @f(%x: ui64) {
  // expected-error @+1 {{expected a thin pointer}}
  %y = mir.from_exposed %x : ui64 to !mir.ptr<!mir.str>
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{expected types of one size, got 4 and 8 bytes}}
  %y = mir.transmute %x : f32 to ui64
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{expected 2 elements, got 1}}
  %y = mir.aggregate (%x) : (f32) -> !mir.array<f32, 2>
  mir.return
}

// -----

mir.func @f(%x: f32) {
  // expected-error @+1 {{expected field #0 of type ui8, got f32}}
  %y = mir.aggregate (%x) : (f32) -> !mir.tuple<ui8>
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a type with fields, got f32}}
  %y = mir.aggregate () : () -> f32
  mir.return
}

// -----

mir.enum @Maybe [None, Some(f32)]
mir.func @f() {
  // expected-error @+1 {{expected a variant of the enum !mir.adt<@Maybe>, got none}}
  %y = mir.aggregate () : () -> !mir.adt<@Maybe>
  mir.return
}

// -----

mir.enum @Maybe [None, Some(f32)]
mir.func @f() {
  // expected-error @+1 {{expected a variant of !mir.adt<@Maybe>, got index 2}}
  %y = mir.aggregate variant 2 () : () -> !mir.adt<@Maybe>
  mir.return
}

// -----

mir.union @U (ui32, f32)
mir.func @f(%x: !mir.adt<@U>) {
  // expected-error @+1 {{expected a type other than a union}}
  %y = mir.extract %x[0] : !mir.adt<@U> -> ui32
  mir.return
}

// -----

mir.func @f(%x: !mir.tuple<ui8>) {
  // expected-error @+1 {{expected a field of !mir.tuple<ui8>, got index 1}}
  %y = mir.extract %x[1] : !mir.tuple<ui8> -> ui8
  mir.return
}

// -----

mir.func @f(%x: !mir.tuple<ui8>) {
  // expected-error @+1 {{expected a result of type ui8, got si8}}
  %y = mir.extract %x[0] : !mir.tuple<ui8> -> si8
  mir.return
}

// -----

mir.func @f(%x: ui8) {
  // expected-error @+1 {{expected an enum, got ui8}}
  %y = mir.discriminant %x : ui8 -> ui8
  mir.return
}
