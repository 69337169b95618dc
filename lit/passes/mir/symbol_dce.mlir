// RUN: mir-opt %s --symbol-dce -o %t
// RUN: filecheck %s --input-file %t
// RUN: not grep unused %t

// CHECK: mir.struct @Inner
// CHECK: mir.struct @Outer
// CHECK: mir.struct @Parameter
mir.struct @Inner (f32)
mir.struct @Outer (!mir.ptr<!mir.array<!mir.adt<@Inner>, 2>>)
mir.struct @Parameter (ui8)
mir.struct @unused_list (!mir.ptr<!mir.adt<@unused_list>>)

// CHECK: mir.static private @VTABLE
// CHECK: mir.static mut @SET_BY_THE_HOST
mir.static private @VTABLE : !mir.fn<() -> ()> = zero relocations [0 = @method]
mir.static mut @SET_BY_THE_HOST : ui32 = zero
mir.static private @unused_table : !mir.fn<() -> ()> = zero relocations [0 = @unused_ping]

// CHECK: mir.func private @method
// CHECK: mir.func private @called
// CHECK: mir.func @public
mir.func private @method() {
  mir.return
}
mir.func private @called()
mir.func @public(%x: !mir.adt<@Outer>) {
  mir.return
}
mir.func private @unused_declaration()
mir.func private @unused_ping() {
  mir.call @unused_pong() : () -> ()
  mir.return
}
mir.func private @unused_pong() {
  mir.call @unused_ping() : () -> ()
  mir.return
}

// CHECK: mir.func kernel @entry
mir.func kernel @entry() {
  %table = mir.address_of @VTABLE : !mir.ptr<ui8>
  mir.call @called() : () -> ()
  mir.intrinsic "anything"[!mir.adt<@Parameter>]() : () -> ()
  mir.return
}

// A reference may lie deep in an attribute.
// CHECK: @named_in_a_note
mir.func private @named_in_a_note()
mir.func @has_a_note() attributes {other.note = {see = [@named_in_a_note]}} {
  mir.return
}
