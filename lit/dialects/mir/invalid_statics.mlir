// RUN: mir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected 4 bytes, got 1}}
mir.static @S : ui32 = dense<"0x01">

// -----

// expected-error @+1 {{expected bytes in hexadecimal}}
mir.static @S : ui8 = dense<"0xZZ">

// -----

// expected-error @+1 {{expected an alignment that is a power of two up to 2^29, got 0}}
mir.static @S : ui8 align 0 = zero

// -----

// expected-error @+1 {{expected a shared static to be `mut` and to have no initial value}}
mir.static mut shared @S : ui32 = zero

// -----

// expected-error @+1 {{expected an initial value beside relocations or uninitialised ranges}}
mir.static @S : ui64 relocations [0 = @S]

// -----

// expected-error @+1 {{expected separate ranges within 8 bytes, got 4 to 12}}
mir.static @S : ui64 = zero relocations [4 = @S]

// -----

// expected-error @+1 {{expected @T to be a static, or a function that is not a kernel, got no such symbol}}
mir.static @S : ui64 = zero relocations [0 = @T]

// -----

mir.static mut shared @T : ui8
// expected-error @+1 {{expected an address that all blocks share, got the shared @T}}
mir.static @S : ui64 = zero relocations [0 = @T]

// -----

mir.static @S : ui8 = zero
mir.func @f() {
  // expected-error @+1 {{expected a pointer to global memory, got !mir.ptr<ui8, shared>}}
  %p = mir.address_of @S : !mir.ptr<ui8, shared>
  mir.return
}

// -----

mir.static @S : ui8 = zero
mir.func @f() {
  // expected-error @+1 {{expected a thin pointer}}
  %p = mir.address_of @S : !mir.ptr<!mir.str>
  mir.return
}

// -----

mir.static @S : ui8 = zero
mir.func @f() {
  // expected-error @+1 {{expected a data pointer to the static @S}}
  %p = mir.address_of @S : !mir.fn<() -> ()>
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a result of type !mir.fn<() -> ()>, got !mir.fn<(ui8) -> ()>}}
  %p = mir.address_of @f : !mir.fn<(ui8) -> ()>
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a pointer, got ui64}}
  %p = mir.address_of @f : ui64
  mir.return
}

// -----

// expected-error @+1 {{expected separate ranges within 4 bytes, got 3 to 5}}
mir.static @S : ui32 = zero except [3 = dense<"0x0102">]
