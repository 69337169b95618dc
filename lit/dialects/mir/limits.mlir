// The last value that each rule of the verifiers allows.
// RUN: mir-opt %s | filecheck %s

mir.struct @Aligned align 536870912 (ui8)
mir.struct @Tight size 2 align 1 (ui8 at 0, !mir.tuple<> at 0, ui8 at 1, !mir.tuple<> at 2)
mir.struct @EmptyInside size 4 align 4 (ui32 at 0, !mir.tuple<> at 2)
mir.enum @UnalignedTag size 3 align 1 tag ui16 at 1 [A(ui8 at 0), B]
mir.enum @NeverMade size 1 align 1 tag ui8 at 0 [A, B(!mir.never at 0, ui64 at 0) uninhabited]
mir.static @TOUCHING : ui32 = zero uninit [0 to 1, 1 to 4]
mir.func private @largest(!mir.ptr<!mir.array<ui8, 2305843009213693951>>)

// CHECK: @values(
mir.func @values(%fixed: !mir.ptr<ui32, constant>) {
  %first = mir.constant 0 : !mir.char
  %below_surrogates = mir.constant 55295 : !mir.char
  %above_surrogates = mir.constant 57344 : !mir.char
  %last = mir.constant 1114111 : !mir.char
  %read = mir.atomic_load relaxed device %fixed : !mir.ptr<ui32, constant>
  mir.br ^loop
^loop:
  mir.br ^loop unroll 2147483647
}

// CHECK: @most(
mir.func kernel @most() attributes {launch_contract = #mir.launch_contract<max_threads = 1024, min_blocks = 65536, block = [1024, 1, 1], dimensions = 3, cluster = [65536, 1, 1], dynamic_shared = [8, 8], dynamic_shared_align = 1>} {
  mir.return
}

// A `dyn` only might hold a cell, so rustc's facts about it stand.
// CHECK: @least(
mir.func kernel @least(%byte: !mir.ref<ui8>, %object: !mir.ref<!mir.dyn<"Any">>) attributes {launch_contract = #mir.launch_contract<max_threads = 1>, reference_param_validity = [
  #mir.reference_param_validity<argument = 0, align = 1, dereferenceable = 1>, #mir.reference_param_validity<argument = 1, noalias>]} {
  mir.return
}
