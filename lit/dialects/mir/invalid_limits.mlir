// The first value past each limit, and rules that an op has from its base. `limits.mlir` has the last that pass.
// RUN: mir-opt %s --split-input-file --verify-diagnostics -o %t

mir.func @f() {
  // expected-error @below {{that !mir.char can hold, got 57343}}
  %r = mir.constant 57343 : !mir.char
  mir.return
}

// -----

mir.func @f() {
  // expected-error @below {{that !mir.char can hold, got 1114112}}
  %r = mir.constant 1114112 : !mir.char
  mir.return
}

// -----

mir.func @f() {
  // expected-error @below {{that !mir.char can hold, got -1}}
  %r = mir.constant -1 : !mir.char
  mir.return
}

// -----

mir.union @Word (ui32)
mir.func @f(%x: ui32) {
  // expected-error @below {{expected a type other than a union}}
  %r = mir.aggregate (%x) : (ui32) -> !mir.adt<@Word>
  mir.return
}

// -----

!row = !mir.ptr<!mir.array<ui8, 2>>
mir.func @f(%p: !row) {
// expected-error @below {{expected a field of !mir.array<ui8, 2>, got index 2}}
  %r = mir.field %p[2] : !row -> !mir.ptr<ui8>
  mir.return
}

// -----

mir.func @f(%x: ui32, %fixed: !mir.ptr<mut ui32, constant>) {
  // expected-error @below {{expected memory that a kernel can write}}
  mir.atomic_store relaxed device %x, %fixed : !mir.ptr<mut ui32, constant>
  mir.return
}

// -----

mir.enum @Maybe [None, Some(f32)]
mir.func @f(%maybe: !mir.ptr<mut !mir.adt<@Maybe>>) {
  // expected-error @below {{up to 2^29, got 3}}
  %r = mir.load_discriminant align 3 %maybe : !mir.ptr<mut !mir.adt<@Maybe>> -> si64
  mir.return
}

// -----

mir.enum @Maybe [None, Some(f32)]
mir.func @f(%maybe: !mir.ptr<mut !mir.adt<@Maybe>>) {
  // expected-error @below {{up to 2^29, got 1073741824}}
  mir.set_variant align 1073741824 %maybe[0] : !mir.ptr<mut !mir.adt<@Maybe>>
  mir.return
}

// -----

mir.func @f(%text: !mir.ptr<!mir.str>, %n: ui64) {
// expected-error @below {{expected a thin pointer}}
  %r = mir.wide_ptr %text, %n : !mir.ptr<!mir.str>, ui64 -> !mir.ptr<!mir.str>
  mir.return
}

// -----

mir.static @S : ui8 = zero
mir.func @f() {
  // expected-error @below {{expected a type of the mir dialect, got i7}}
  %r = mir.address_of @S : !mir.ptr<i7>
  mir.return
}

// -----

mir.func @f(%x: ui32) {
  // expected-error @below {{expected 1 block argument, got 0}}
  mir.switch %x : ui32 [default: ^next]
^next(%y: ui32):
  mir.return
}

// -----

mir.func @f() {
  // expected-error @below {{expected an unroll count below 2^31, got 2147483648}}
  mir.br ^next unroll 2147483648
^next:
  mir.return
}

// -----

mir.func @f(%x: ui32, %c: i1) {
  // expected-error @below {{then a thin pointer to a location}}
  mir.assert %c, "why"(%x : ui32)
  mir.return
}

// -----

mir.func @f(%text: !mir.ptr<!mir.str>, %c: i1) {
  // expected-error @below {{then a thin pointer to a location}}
  mir.assert %c, "why"(%text, %text : !mir.ptr<!mir.str>, !mir.ptr<!mir.str>)
  mir.return
}

// -----

// expected-error @below {{expected a type of the mir dialect, got i7}}
mir.func @f() {
  mir.return
^never(%x: i7):
  mir.return
}

// -----

// expected-error @below {{expected a type of the mir dialect, got i7}}
mir.func @f() {
  %x = arith.constant 1 : i7
  mir.return
}

// -----

// expected-error @below {{expected a sized type, got !mir.str}}
mir.static @S : !mir.str = zero

// -----

// expected-error @below {{expected a type of the mir dialect, got i7}}
mir.func private @f(!mir.tuple<!mir.ptr<i7>>)

// -----

// expected-error @below {{expected a type of the mir dialect, got i7}}
mir.func private @f(!mir.array<!mir.ptr<i7>, 1>)

// -----

// expected-error @below {{expected a type of the mir dialect, got i7}}
mir.func private @f(!mir.fn<(!mir.ptr<i7>) -> ()>)

// -----

// expected-error @below {{expected a type of the mir dialect, got i7}}
mir.struct @S (!mir.ptr<i7>)

// -----

// expected-error @below {{expected a sized type, got !mir.str}}
mir.func private @f(!mir.disjoint_slice<!mir.str>)

// -----

// expected-error @below {{expected a sized type, got !mir.str}}
mir.union @U (!mir.str)

// -----

// expected-error @below {{expected a name that is not empty and has no NUL}}
mir.func private @"a\00b"()

// -----

// expected-error @below {{expected index_1d only on a kernel}}
mir.func private @f() attributes {index_1d = loc("k.rs":1:1)}

// -----

// expected-error @below {{expected index_2d only on a kernel}}
mir.func private @f() attributes {index_2d = loc("k.rs":1:1)}

// -----

// expected-error @below {{expected a kernel to have a body}}
mir.func kernel @k()

// -----

// expected-error @below {{expected fields that do not overlap, got two at offset 0}}
mir.enum @E size 4 align 4 tag ui8 at 0 [A(ui32 at 0)]

// -----

// expected-error @below {{to be aligned to 4}}
mir.struct @S size 4 align 2 (ui32 at 0)

// -----

// expected-error @below {{up to 2^29, got 3}}
mir.struct @S packed 3 (ui32)

// -----

// expected-error @below {{expected a value that the tag can hold, got -1}}
mir.enum @E size 1 align 1 tag ui8 at 0 [A tag -1, B]

// -----

// expected-error @below {{expected a shared static to be `mut`}}
mir.static shared @S : ui8

// -----

// expected-error @below {{expected an initial value beside}}
mir.static mut shared @S : ui8 uninit [0 to 1]

// -----

// expected-error @below {{expected separate ranges within 4 bytes, got 2 to 2}}
mir.static @S : ui32 = zero uninit [2 to 2]

// -----

// expected-error @below {{expected separate ranges within 4 bytes, got 0 to 2}}
mir.static @S : ui32 = zero uninit [0 to 2, 1 to 3]

// -----

// expected-error @below {{expected max_threads from 1 to 1024, got 0}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<max_threads = 0>} {
  mir.return
}

// -----

// expected-error @below {{expected min_blocks from 1 to 65536, got 65537}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<min_blocks = 65537>} {
  mir.return
}

// -----

// expected-error @below {{expected blocks in a cluster from 1 to 65536, got 65537}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<cluster = [65537, 1, 1]>} {
  mir.return
}

// -----

// expected-error @below {{expected threads in a block from 1 to 1024, got 1025}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<block = [1025, 1, 1]>} {
  mir.return
}

// -----

// expected-error @below {{up to 2^29, got 3}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<dynamic_shared_align = 3>} {
  mir.return
}

// -----

// expected-error @below {{expected the tag to end by byte 0}}
mir.enum @E size 0 align 1 tag ui8 at 0 []

// -----

mir.func @f() {
  // expected-error @below {{expected a value that f64 can hold}}
  %r = mir.constant 1.8e308 : f64
  mir.return
}
