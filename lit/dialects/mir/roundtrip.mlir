// Every op, type and attribute reads back from its custom form and from its generic form.
// RUN: mir-opt %s | mir-opt - | filecheck %s
// RUN: mir-opt %s --mlir-print-op-generic | mir-opt - | filecheck %s

// CHECK: mir.struct @Point (x: f32, y: f32)
mir.struct @Point (x: f32, y: f32)
// CHECK: mir.struct @Pair size 16 align 8 (flag: ui8 at 8, "index": ui64 at 0)
mir.struct @Pair size 16 align 8 (flag: ui8 at 8, "index": ui64 at 0)
// CHECK: mir.struct @Packed size 5 align 1 packed 1 (ui8 at 0, ui32 at 1)
mir.struct @Packed size 5 align 1 packed 1 (ui8 at 0, ui32 at 1)
// CHECK: mir.struct @"NonZero<u32>" size 4 align 4 valid 1 to 4294967295 (ui32 at 0)
mir.struct @"NonZero<u32>" size 4 align 4 valid 1 to 4294967295 (ui32 at 0)
// CHECK: mir.struct @Cell align 16 unsafe_cell pinned maybe_dangling device_only (ui32) attributes {note = "kept"}
mir.struct @Cell align 16 unsafe_cell pinned maybe_dangling device_only (ui32) attributes {note = "kept"}
// CHECK: mir.struct @Tail (len: ui8, rest: !mir.slice<ui32>)
mir.struct @Tail (len: ui8, rest: !mir.slice<ui32>)
// CHECK: mir.struct @List (next: !mir.ptr<!mir.adt<@List>>)
mir.struct @List (next: !mir.ptr<!mir.adt<@List>>)
// CHECK: mir.union @Word (bits: ui32, real: f32)
mir.union @Word (bits: ui32, real: f32)
// CHECK: mir.enum @Maybe [None = 0, Some(f32) = 1]
mir.enum @Maybe [None = 0, Some(f32) = 1]
// CHECK: mir.enum @Order size 1 align 1 tag si8 at 0 [Less = -1, Equal = 0, Greater = 1]
mir.enum @Order size 1 align 1 tag si8 at 0 [Less = -1, Equal = 0, Greater = 1]
// CHECK: mir.enum @Niche size 1 align 1 tag ui8 at 0 [None = 0 tag 2, Some(i1 at 0) = 1 untagged, Gone(!mir.never at 0) = 2 uninhabited]
mir.enum @Niche size 1 align 1 tag ui8 at 0 [None = 0 tag 2, Some(i1 at 0) = 1 untagged, Gone(!mir.never at 0) = 2 uninhabited]
// CHECK: mir.static @COUNT : ui32 = dense<"0x2a000000">
mir.static @COUNT : ui32 = dense<"0x2a000000">
// CHECK: mir.static private mut @ZEROS : !mir.array<f64, 4> align 32 = zero
mir.static private mut @ZEROS : !mir.array<f64, 4> align 32 = zero
// CHECK: mir.static @FEW : !mir.array<ui8, 64> = zero except [0 = dense<"0x01">, 60 = dense<"0x0203">]
mir.static @FEW : !mir.array<ui8, 64> = zero except [0 = dense<"0x01">, 60 = dense<"0x0203">]
// CHECK: mir.static constant @PAIR : !mir.adt<@Pair> = dense<"0x01000000000000000200000000000000"> uninit [9 to 16]
mir.static constant @PAIR : !mir.adt<@Pair> = dense<"0x01000000000000000200000000000000"> uninit [9 to 16]
// CHECK: mir.static private @TABLE : !mir.array<!mir.ptr<ui8>, 2> = zero relocations [0 = @COUNT + 2, 8 = @declared]
mir.static private @TABLE : !mir.array<!mir.ptr<ui8>, 2> = zero relocations [0 = @COUNT + 2, 8 = @declared]
// CHECK: mir.static private mut shared @TILE : !mir.array<f32, 8>
mir.static private mut shared @TILE : !mir.array<f32, 8>

// CHECK: mir.func private @declared(f32) -> f32
mir.func private @declared(f32) -> f32

// CHECK: mir.func @types(%a: !mir.tuple<ui8 at 4, ui32 at 0>, %b: !mir.tuple<>, %c: !mir.char, %d: !mir.never, %e: !mir.ref<!mir.str>, %f: !mir.ptr<mut f16, shared>, %g: !mir.disjoint_slice<si128, rows>) attributes {inline_intent = #mir.inline_intent<never>, cold} {
mir.func @types(%a: !mir.tuple<ui8 at 4, ui32 at 0>, %b: !mir.tuple<>, %c: !mir.char, %d: !mir.never, %e: !mir.ref<!mir.str>, %f: !mir.ptr<mut f16, shared>, %g: !mir.disjoint_slice<si128, rows>) attributes {inline_intent = #mir.inline_intent<never>, cold} {
  // CHECK: mir.return
  mir.return
}

// CHECK: mir.func kernel @entry(%x: !mir.ref<f32>, %out: !mir.disjoint_slice<f32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, nonnull, align = 4, dereferenceable = 4, noalias, readonly>], launch_contract = #mir.launch_contract<max_threads = 256, block = [64, 2, 1], cooperative, requires = ["out.len() >= 4"]>} {
mir.func kernel @entry(%x: !mir.ref<f32>, %out: !mir.disjoint_slice<f32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, nonnull, align = 4, dereferenceable = 4, noalias, readonly>], launch_contract = #mir.launch_contract<max_threads = 256, block = [64, 2, 1], cooperative, requires = ["out.len() >= 4"]>} {
  // CHECK: mir.unreachable
  mir.unreachable
}

// CHECK: mir.func @arithmetic(%a: si32, %b: si32, %n: ui8, %x: f32) -> si32 {
mir.func @arithmetic(%a: si32, %b: si32, %n: ui8, %x: f32) -> si32 {
  // CHECK: %yes = mir.constant true
  %yes = mir.constant true
  // CHECK: %least = mir.constant -170141183460469231731687303715884105728 : si128
  %least = mir.constant -170141183460469231731687303715884105728 : si128
  // CHECK: %tenth = mir.constant 0.1 : f32
  %tenth = mir.constant 0.1 : f32
  // CHECK: %huge = mir.constant 1.0e+300 : f64
  %huge = mir.constant 1.0e+300 : f64
  // CHECK: %negative_zero = mir.constant -0.0 : f16
  %negative_zero = mir.constant -0.0 : f16
  // CHECK: %signalling = mir.constant 0x7FA00001 : f32
  %signalling = mir.constant 0x7FA00001 : f32
  // CHECK: %letter = mir.constant 955 : !mir.char
  %letter = mir.constant 955 : !mir.char
  // CHECK: %unit = mir.undef : !mir.tuple<>
  %unit = mir.undef : !mir.tuple<>
  // CHECK: %sum = mir.add %a, %b {kept} : si32
  %sum = mir.add %a, %b {kept} : si32
  // CHECK: %difference = mir.sub unchecked %a, %b : si32
  %difference = mir.sub unchecked %a, %b : si32
  // CHECK: %product = mir.mul %x, %x : f32
  %product = mir.mul %x, %x : f32
  // CHECK: %quotient = mir.div %a, %b : si32
  %quotient = mir.div %a, %b : si32
  // CHECK: %remainder = mir.rem %x, %x : f32
  %remainder = mir.rem %x, %x : f32
  // CHECK: %both = mir.and %yes, %yes : i1
  %both = mir.and %yes, %yes : i1
  // CHECK: %either = mir.or %a, %b : si32
  %either = mir.or %a, %b : si32
  // CHECK: %mixed = mir.xor %a, %b : si32
  %mixed = mir.xor %a, %b : si32
  // CHECK: %left = mir.shl %a, %n : si32, ui8
  %left = mir.shl %a, %n : si32, ui8
  // CHECK: %right = mir.shr unchecked %a, %n : si32, ui8
  %right = mir.shr unchecked %a, %n : si32, ui8
  // CHECK: %minus = mir.neg %x : f32
  %minus = mir.neg %x : f32
  // CHECK: %inverted = mir.not %a : si32
  %inverted = mir.not %a : si32
  // CHECK: %s, %carry = mir.add_overflow %a, %b : si32
  %s, %carry = mir.add_overflow %a, %b : si32
  // CHECK: %d, %borrow = mir.sub_overflow %a, %b : si32
  %d, %borrow = mir.sub_overflow %a, %b : si32
  // CHECK: %p, %lost = mir.mul_overflow %a, %b : si32
  %p, %lost = mir.mul_overflow %a, %b : si32
  // CHECK: %less = mir.cmp lt %a, %b : si32
  %less = mir.cmp lt %a, %b : si32
  // CHECK: %order = mir.three_way %a, %b : si32
  %order = mir.three_way %a, %b : si32
  // CHECK: %smaller = mir.select %less, %a, %b : si32
  %smaller = mir.select %less, %a, %b : si32
  // CHECK: mir.return %smaller : si32
  mir.return %smaller : si32
}

// CHECK: mir.func @casts(%a: si8, %x: f32, %slice: !mir.ref<!mir.slice<f32>>) {
mir.func @casts(%a: si8, %x: f32, %slice: !mir.ref<!mir.slice<f32>>) {
  // CHECK: %wide = mir.int_cast %a : si8 to ui32
  %wide = mir.int_cast %a : si8 to ui32
  // CHECK: %double = mir.float_cast %x : f32 to f64
  %double = mir.float_cast %x : f32 to f64
  // CHECK: %real = mir.int_to_float %a : si8 to f32
  %real = mir.int_to_float %a : si8 to f32
  // CHECK: %whole = mir.float_to_int %x : f32 to ui8
  %whole = mir.float_to_int %x : f32 to ui8
  // CHECK: %data = mir.ptr_cast %slice : !mir.ref<!mir.slice<f32>> to !mir.ptr<f32>
  %data = mir.ptr_cast %slice : !mir.ref<!mir.slice<f32>> to !mir.ptr<f32>
  // CHECK: %address = mir.expose_address %data : !mir.ptr<f32> to ui64
  %address = mir.expose_address %data : !mir.ptr<f32> to ui64
  // CHECK: %again = mir.from_exposed %address : ui64 to !mir.ptr<f32>
  %again = mir.from_exposed %address : ui64 to !mir.ptr<f32>
  // CHECK: %bits = mir.transmute %x : f32 to ui32
  %bits = mir.transmute %x : f32 to ui32
  // CHECK: mir.return
  mir.return
}

// CHECK: mir.func @aggregates(%x: f32) {
mir.func @aggregates(%x: f32) {
  // CHECK: %point = mir.aggregate (%x, %x) : (f32, f32) -> !mir.adt<@Point>
  %point = mir.aggregate (%x, %x) : (f32, f32) -> !mir.adt<@Point>
  // CHECK: %some = mir.aggregate variant 1 (%x) : (f32) -> !mir.adt<@Maybe>
  %some = mir.aggregate variant 1 (%x) : (f32) -> !mir.adt<@Maybe>
  // CHECK: %y = mir.extract %point[1] : !mir.adt<@Point> -> f32
  %y = mir.extract %point[1] : !mir.adt<@Point> -> f32
  // CHECK: %payload = mir.extract variant 1 %some[0] : !mir.adt<@Maybe> -> f32
  %payload = mir.extract variant 1 %some[0] : !mir.adt<@Maybe> -> f32
  // CHECK: %which = mir.discriminant %some : !mir.adt<@Maybe> -> si64
  %which = mir.discriminant %some : !mir.adt<@Maybe> -> si64
  // CHECK: mir.return
  mir.return
}

// CHECK: mir.func @places(%x: f32, %i: ui64, %shape: !mir.ref<!mir.dyn<"Shape">>) {
mir.func @places(%x: f32, %i: ui64, %shape: !mir.ref<!mir.dyn<"Shape">>) {
  // CHECK: %slot = mir.alloca !mir.array<f32, 8>
  %slot = mir.alloca !mir.array<f32, 8>
  // CHECK: %maybe = mir.alloca !mir.adt<@Maybe>
  %maybe = mir.alloca !mir.adt<@Maybe>
  // CHECK: mir.storage_live %slot : !mir.ptr<mut !mir.array<f32, 8>>
  mir.storage_live %slot : !mir.ptr<mut !mir.array<f32, 8>>
  // CHECK: mir.fill %x, %slot : f32, !mir.ptr<mut !mir.array<f32, 8>>
  mir.fill %x, %slot : f32, !mir.ptr<mut !mir.array<f32, 8>>
  // CHECK: %element = mir.index %slot[%i] : !mir.ptr<mut !mir.array<f32, 8>> -> !mir.ptr<mut f32>
  %element = mir.index %slot[%i] : !mir.ptr<mut !mir.array<f32, 8>> -> !mir.ptr<mut f32>
  // CHECK: %payload = mir.field variant 1 %maybe[0] : !mir.ptr<mut !mir.adt<@Maybe>> -> !mir.ptr<mut f32>
  %payload = mir.field variant 1 %maybe[0] : !mir.ptr<mut !mir.adt<@Maybe>> -> !mir.ptr<mut f32>
  // CHECK: %next = mir.offset wrapping %element, %i : !mir.ptr<mut f32>, ui64
  %next = mir.offset wrapping %element, %i : !mir.ptr<mut f32>, ui64
  // CHECK: %slice = mir.wide_ptr %element, %i : !mir.ptr<mut f32>, ui64 -> !mir.ptr<!mir.slice<f32>>
  %slice = mir.wide_ptr %element, %i : !mir.ptr<mut f32>, ui64 -> !mir.ptr<!mir.slice<f32>>
  // CHECK: %length = mir.metadata %slice : !mir.ptr<!mir.slice<f32>> -> ui64
  %length = mir.metadata %slice : !mir.ptr<!mir.slice<f32>> -> ui64
  // CHECK: %size = mir.size_of_val %slice : !mir.ptr<!mir.slice<f32>>
  %size = mir.size_of_val %slice : !mir.ptr<!mir.slice<f32>>
  // CHECK: %align = mir.align_of_val %shape : !mir.ref<!mir.dyn<"Shape">>
  %align = mir.align_of_val %shape : !mir.ref<!mir.dyn<"Shape">>
  // CHECK: %unique = mir.borrow %element : !mir.ptr<mut f32> to !mir.ref<mut f32>
  %unique = mir.borrow %element : !mir.ptr<mut f32> to !mir.ref<mut f32>
  // CHECK: %guarded = mir.retag protect %unique : !mir.ref<mut f32>
  %guarded = mir.retag protect %unique : !mir.ref<mut f32>
  // CHECK: %read = mir.load volatile align 1 %guarded : !mir.ref<mut f32>
  %read = mir.load volatile align 1 %guarded : !mir.ref<mut f32>
  // CHECK: mir.store %read, %payload : !mir.ptr<mut f32>
  mir.store %read, %payload : !mir.ptr<mut f32>
  // CHECK: mir.copy align 2 %element to %payload : !mir.ptr<mut f32>, !mir.ptr<mut f32>
  mir.copy align 2 %element to %payload : !mir.ptr<mut f32>, !mir.ptr<mut f32>
  // CHECK: mir.set_variant %maybe[1] : !mir.ptr<mut !mir.adt<@Maybe>>
  mir.set_variant %maybe[1] : !mir.ptr<mut !mir.adt<@Maybe>>
  // CHECK: %which = mir.load_discriminant %maybe : !mir.ptr<mut !mir.adt<@Maybe>> -> si64
  %which = mir.load_discriminant %maybe : !mir.ptr<mut !mir.adt<@Maybe>> -> si64
  // CHECK: mir.storage_dead %slot : !mir.ptr<mut !mir.array<f32, 8>>
  mir.storage_dead %slot : !mir.ptr<mut !mir.array<f32, 8>>
  // CHECK: mir.return
  mir.return
}

// CHECK: mir.func @atomics(%p: !mir.ptr<mut ui32>) {
mir.func @atomics(%p: !mir.ptr<mut ui32>) {
  // CHECK: %seen = mir.atomic_load acquire device %p : !mir.ptr<mut ui32>
  %seen = mir.atomic_load acquire device %p : !mir.ptr<mut ui32>
  // CHECK: mir.atomic_store release block %seen, %p : !mir.ptr<mut ui32>
  mir.atomic_store release block %seen, %p : !mir.ptr<mut ui32>
  // CHECK: %old = mir.atomic_rmw max relaxed system %p, %seen : !mir.ptr<mut ui32>, ui32
  %old = mir.atomic_rmw max relaxed system %p, %seen : !mir.ptr<mut ui32>, ui32
  // CHECK: %found, %won = mir.atomic_cmpxchg acq_rel acquire cluster %p, %old, %seen : !mir.ptr<mut ui32>
  %found, %won = mir.atomic_cmpxchg acq_rel acquire cluster %p, %old, %seen : !mir.ptr<mut ui32>
  // CHECK: mir.fence seq_cst thread
  mir.fence seq_cst thread
  // CHECK: mir.return
  mir.return
}

// CHECK: mir.func @control(%x: f32, %c: i1, %order: si8, %text: !mir.ref<!mir.str>, %where: !mir.ptr<ui8>) -> f32 {
mir.func @control(%x: f32, %c: i1, %order: si8, %text: !mir.ref<!mir.str>, %where: !mir.ptr<ui8>) -> f32 {
  // CHECK: %f = mir.address_of @declared : !mir.fn<(f32) -> f32>
  %f = mir.address_of @declared : !mir.fn<(f32) -> f32>
  // CHECK: %tile = mir.address_of @TILE : !mir.ptr<mut f32, shared>
  %tile = mir.address_of @TILE : !mir.ptr<mut f32, shared>
  // CHECK: %y = mir.call @declared(%x) : (f32) -> f32
  %y = mir.call @declared(%x) : (f32) -> f32
  // CHECK: %z = mir.call_indirect %f(%y) : !mir.fn<(f32) -> f32>
  %z = mir.call_indirect %f(%y) : !mir.fn<(f32) -> f32>
  // CHECK: %root = mir.intrinsic "sqrt"(%z) : (f32) -> f32
  %root = mir.intrinsic "sqrt"(%z) : (f32) -> f32
  // CHECK: mir.intrinsic "custom"[-4, true, "rn", f32]() : () -> ()
  mir.intrinsic "custom"[-4, true, "rn", f32]() : () -> ()
  // CHECK: mir.assert %c, "say \22no\22"(%where : !mir.ptr<ui8>)
  mir.assert %c, "say \22no\22"(%where : !mir.ptr<ui8>)
  // CHECK: mir.cond_br %c, ^spin(%x : f32), ^choose
  mir.cond_br %c, ^spin(%x : f32), ^choose
// CHECK: ^spin(%v: f32):
^spin(%v: f32):
  // CHECK: mir.br ^spin(%v : f32) unroll 4
  mir.br ^spin(%v : f32) unroll 4
// CHECK: ^choose:
^choose:
  // CHECK: mir.switch %order : si8 [-1: ^fail, 1: ^spin(%y : f32), default: ^refuse]
  mir.switch %order : si8 [-1: ^fail, 1: ^spin(%y : f32), default: ^refuse]
// CHECK: ^fail:
^fail:
  // CHECK: mir.panic "stopped"(%text, %where : !mir.ref<!mir.str>, !mir.ptr<ui8>)
  mir.panic "stopped"(%text, %where : !mir.ref<!mir.str>, !mir.ptr<ui8>)
// CHECK: ^refuse:
^refuse:
  // CHECK: mir.unsupported "the heap"
  mir.unsupported "the heap"
}
