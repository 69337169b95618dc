// every-op-1.mlir, in the generic form.
"builtin.module"() ({
  "mir.struct"() <{sym_name = "Point", shape = #mir.fields< (x: f32, y: f32)>}> : () -> ()
  "mir.struct"() <{sym_name = "Pair", shape = #mir.fields< size 16 align 8 (flag: ui8 at 8, "index": ui64 at 0)>}> : () -> ()
  "mir.struct"() <{sym_name = "Packed", shape = #mir.fields< size 5 align 1 packed 1 (ui8 at 0, ui32 at 1)>}> : () -> ()
  "mir.struct"() <{sym_name = "NonZero<u32>", shape = #mir.fields< size 4 align 4 valid 1 to 4294967295 (ui32 at 0)>}> : () -> ()
  "mir.struct"() <{sym_name = "Cell", shape = #mir.fields< align 16 unsafe_cell pinned maybe_dangling (ui32)>}> {note = "kept"} : () -> ()
  "mir.struct"() <{sym_name = "Tail", shape = #mir.fields< (len: ui8, rest: !mir.slice<ui32>)>}> : () -> ()
  "mir.struct"() <{sym_name = "List", shape = #mir.fields< (next: !mir.ptr<!mir.adt<@List>>)>}> : () -> ()
  "mir.union"() <{sym_name = "Word", shape = #mir.fields< (bits: ui32, real: f32)>}> : () -> ()
  "mir.enum"() <{sym_name = "Maybe", shape = #mir.variants< [None = 0, Some(f32) = 1]>}> : () -> ()
  "mir.enum"() <{sym_name = "Order", shape = #mir.variants< size 1 align 1 tag si8 at 0 [Less = -1, Equal = 0, Greater = 1]>}> : () -> ()
  "mir.enum"() <{sym_name = "Niche", shape = #mir.variants< size 1 align 1 tag ui8 at 0 [None = 0 tag 2, Some(i1 at 0) = 1 untagged, Gone(!mir.never at 0) = 2 uninhabited]>}> : () -> ()
  "mir.static"() <{sym_name = "COUNT", storage = #mir.storage<ui32 = dense<"0x2a000000">>}> : () -> ()
  "mir.static"() <{sym_name = "ZEROS", storage = #mir.storage<private mut !mir.array<f64, 4> align 32 = zero>}> : () -> ()
  "mir.static"() <{sym_name = "PAIR", storage = #mir.storage<constant !mir.adt<@Pair> = dense<"0x01000000000000000200000000000000"> uninit [9 to 16]>}> : () -> ()
  "mir.static"() <{sym_name = "TABLE", storage = #mir.storage<private !mir.array<!mir.ptr<ui8>, 2> = zero relocations [0 = @COUNT + 2, 8 = @declared]>}> : () -> ()
  "mir.static"() <{sym_name = "TILE", storage = #mir.storage<private mut shared !mir.array<f32, 8>>}> : () -> ()
  "mir.func"() <{sym_name = "declared", function_type = (f32) -> f32, private}> ({
  }) : () -> ()
  "mir.func"() <{sym_name = "types", function_type = (!mir.tuple<ui8 at 4, ui32 at 0>, !mir.tuple<>, !mir.char, !mir.never, !mir.ref<!mir.str>, !mir.ptr<mut f16, shared>, !mir.disjoint_slice<si128, rows>) -> ()}> ({
  ^bb0(%a: !mir.tuple<ui8 at 4, ui32 at 0>, %b: !mir.tuple<>, %c: !mir.char, %d: !mir.never, %e: !mir.ref<!mir.str>, %f: !mir.ptr<mut f16, shared>, %g: !mir.disjoint_slice<si128, rows>):
    "mir.return"() : () -> ()
  }) {inline_intent = #mir.inline_intent<never>, cold} : () -> ()
  "mir.func"() <{sym_name = "entry", function_type = (!mir.ref<f32>, !mir.disjoint_slice<f32>) -> (), kernel}> ({
  ^bb0(%x: !mir.ref<f32>, %out: !mir.disjoint_slice<f32>):
    "mir.unreachable"() : () -> ()
  }) {reference_param_validity = [#mir.reference_param_validity<argument = 0, nonnull, align = 4, dereferenceable = 4, noalias, readonly>], launch_contract = #mir.launch_contract<max_threads = 256, block = [64, 2, 1], cooperative, requires = ["out.len() >= 4"]>} : () -> ()
  "mir.func"() <{sym_name = "arithmetic", function_type = (si32, si32, ui8, f32) -> si32}> ({
  ^bb0(%a: si32, %b: si32, %n: ui8, %x: f32):
    %yes = "mir.constant"() <{value = #mir<number 1>}> : () -> i1
    %least = "mir.constant"() <{value = #mir<number -170141183460469231731687303715884105728>}> : () -> si128
    %tenth = "mir.constant"() <{value = #mir<number 1036831949>}> : () -> f32
    %huge = "mir.constant"() <{value = #mir<number 9094988921128908188>}> : () -> f64
    %negative_zero = "mir.constant"() <{value = #mir<number 32768>}> : () -> f16
    %signalling = "mir.constant"() <{value = #mir<number 2141192193>}> : () -> f32
    %letter = "mir.constant"() <{value = #mir<number 955>}> : () -> !mir.char
    %unit = "mir.undef"() : () -> !mir.tuple<>
    %sum = "mir.add"(%a, %b) {kept} : (si32, si32) -> si32
    %difference = "mir.sub"(%a, %b) <{unchecked}> : (si32, si32) -> si32
    %product = "mir.mul"(%x, %x) : (f32, f32) -> f32
    %quotient = "mir.div"(%a, %b) : (si32, si32) -> si32
    %remainder = "mir.rem"(%x, %x) : (f32, f32) -> f32
    %both = "mir.and"(%yes, %yes) : (i1, i1) -> i1
    %either = "mir.or"(%a, %b) : (si32, si32) -> si32
    %mixed = "mir.xor"(%a, %b) : (si32, si32) -> si32
    %left = "mir.shl"(%a, %n) : (si32, ui8) -> si32
    %right = "mir.shr"(%a, %n) <{unchecked}> : (si32, ui8) -> si32
    %minus = "mir.neg"(%x) : (f32) -> f32
    %inverted = "mir.not"(%a) : (si32) -> si32
    %s, %carry = "mir.add_overflow"(%a, %b) : (si32, si32) -> (si32, i1)
    %d, %borrow = "mir.sub_overflow"(%a, %b) : (si32, si32) -> (si32, i1)
    %p, %lost = "mir.mul_overflow"(%a, %b) : (si32, si32) -> (si32, i1)
    %less = "mir.cmp"(%a, %b) <{predicate = #mir<predicate lt>}> : (si32, si32) -> i1
    %order = "mir.three_way"(%a, %b) : (si32, si32) -> si8
    %smaller = "mir.select"(%less, %a, %b) : (i1, si32, si32) -> si32
    "mir.return"(%smaller) : (si32) -> ()
  }) : () -> ()
  "mir.func"() <{sym_name = "casts", function_type = (si8, f32, !mir.ref<!mir.slice<f32>>) -> ()}> ({
  ^bb0(%a: si8, %x: f32, %slice: !mir.ref<!mir.slice<f32>>):
    %wide = "mir.int_cast"(%a) : (si8) -> ui32
    %double = "mir.float_cast"(%x) : (f32) -> f64
    %real = "mir.int_to_float"(%a) : (si8) -> f32
    %whole = "mir.float_to_int"(%x) : (f32) -> ui8
    %data = "mir.ptr_cast"(%slice) : (!mir.ref<!mir.slice<f32>>) -> !mir.ptr<f32>
    %address = "mir.expose_address"(%data) : (!mir.ptr<f32>) -> ui64
    %again = "mir.from_exposed"(%address) : (ui64) -> !mir.ptr<f32>
    %bits = "mir.transmute"(%x) : (f32) -> ui32
    "mir.return"() : () -> ()
  }) : () -> ()
  "mir.func"() <{sym_name = "aggregates", function_type = (f32) -> ()}> ({
  ^bb0(%x: f32):
    %point = "mir.aggregate"(%x, %x) : (f32, f32) -> !mir.adt<@Point>
    %some = "mir.aggregate"(%x) <{variant = #mir<number 1>}> : (f32) -> !mir.adt<@Maybe>
    %y = "mir.extract"(%point) <{index = #mir<number 1>}> : (!mir.adt<@Point>) -> f32
    %payload = "mir.extract"(%some) <{variant = #mir<number 1>, index = #mir<number 0>}> : (!mir.adt<@Maybe>) -> f32
    %which = "mir.discriminant"(%some) : (!mir.adt<@Maybe>) -> si64
    "mir.return"() : () -> ()
  }) : () -> ()
  "mir.func"() <{sym_name = "places", function_type = (f32, ui64, !mir.ref<!mir.dyn<"Shape">>) -> ()}> ({
  ^bb0(%x: f32, %i: ui64, %shape: !mir.ref<!mir.dyn<"Shape">>):
    %slot = "mir.alloca"() : () -> !mir.ptr<mut !mir.array<f32, 8>>
    %maybe = "mir.alloca"() : () -> !mir.ptr<mut !mir.adt<@Maybe>>
    "mir.storage_live"(%slot) : (!mir.ptr<mut !mir.array<f32, 8>>) -> ()
    "mir.fill"(%x, %slot) : (f32, !mir.ptr<mut !mir.array<f32, 8>>) -> ()
    %element = "mir.index"(%slot, %i) : (!mir.ptr<mut !mir.array<f32, 8>>, ui64) -> !mir.ptr<mut f32>
    %payload = "mir.field"(%maybe) <{variant = #mir<number 1>, index = #mir<number 0>}> : (!mir.ptr<mut !mir.adt<@Maybe>>) -> !mir.ptr<mut f32>
    %next = "mir.offset"(%element, %i) <{wrapping}> : (!mir.ptr<mut f32>, ui64) -> !mir.ptr<mut f32>
    %slice = "mir.wide_ptr"(%element, %i) : (!mir.ptr<mut f32>, ui64) -> !mir.ptr<!mir.slice<f32>>
    %length = "mir.metadata"(%slice) : (!mir.ptr<!mir.slice<f32>>) -> ui64
    %size = "mir.size_of_val"(%slice) : (!mir.ptr<!mir.slice<f32>>) -> ui64
    %align = "mir.align_of_val"(%shape) : (!mir.ref<!mir.dyn<"Shape">>) -> ui64
    %unique = "mir.borrow"(%element) : (!mir.ptr<mut f32>) -> !mir.ref<mut f32>
    %guarded = "mir.retag"(%unique) <{protect}> : (!mir.ref<mut f32>) -> !mir.ref<mut f32>
    %read = "mir.load"(%guarded) <{volatile, align = #mir<number 1>}> : (!mir.ref<mut f32>) -> f32
    "mir.store"(%read, %payload) : (f32, !mir.ptr<mut f32>) -> ()
    "mir.copy"(%element, %payload) <{align = #mir<number 2>}> : (!mir.ptr<mut f32>, !mir.ptr<mut f32>) -> ()
    "mir.set_variant"(%maybe) <{variant = #mir<number 1>}> : (!mir.ptr<mut !mir.adt<@Maybe>>) -> ()
    %which = "mir.load_discriminant"(%maybe) : (!mir.ptr<mut !mir.adt<@Maybe>>) -> si64
    "mir.storage_dead"(%slot) : (!mir.ptr<mut !mir.array<f32, 8>>) -> ()
    "mir.return"() : () -> ()
  }) : () -> ()
  "mir.func"() <{sym_name = "atomics", function_type = (!mir.ptr<mut ui32>) -> ()}> ({
  ^bb0(%p: !mir.ptr<mut ui32>):
    %seen = "mir.atomic_load"(%p) <{ordering = #mir<ordering acquire>, scope = #mir<scope device>}> : (!mir.ptr<mut ui32>) -> ui32
    "mir.atomic_store"(%p, %seen) <{ordering = #mir<ordering release>, scope = #mir<scope block>}> : (!mir.ptr<mut ui32>, ui32) -> ()
    %old = "mir.atomic_rmw"(%p, %seen) <{update = #mir<update max>, ordering = #mir<ordering relaxed>, scope = #mir<scope system>}> : (!mir.ptr<mut ui32>, ui32) -> ui32
    %found, %won = "mir.atomic_cmpxchg"(%p, %old, %seen) <{ordering = #mir<ordering acq_rel>, failure = #mir<ordering acquire>, scope = #mir<scope cluster>}> : (!mir.ptr<mut ui32>, ui32, ui32) -> (ui32, i1)
    "mir.fence"() <{ordering = #mir<ordering seq_cst>, scope = #mir<scope thread>}> : () -> ()
    "mir.return"() : () -> ()
  }) : () -> ()
  "mir.func"() <{sym_name = "control", function_type = (f32, i1, si8, !mir.ref<!mir.str>, !mir.ptr<ui8>) -> f32}> ({
  ^bb0(%x: f32, %c: i1, %order: si8, %text: !mir.ref<!mir.str>, %where: !mir.ptr<ui8>):
    %f = "mir.address_of"() <{target = @declared}> : () -> !mir.fn<(f32) -> f32>
    %tile = "mir.address_of"() <{target = @TILE}> : () -> !mir.ptr<mut f32, shared>
    %y = "mir.call"(%x) <{callee = @declared}> : (f32) -> f32
    %z = "mir.call_indirect"(%f, %y) : (!mir.fn<(f32) -> f32>, f32) -> f32
    %root = "mir.intrinsic"(%z) <{callee = "sqrt"}> : (f32) -> f32
    "mir.intrinsic"() <{callee = "custom", params = #mir.params<[-4, true, "rn", f32]>}> : () -> ()
    "mir.assert"(%c, %where) <{message = "say \22no\22"}> : (i1, !mir.ptr<ui8>) -> ()
    "mir.cond_br"(%c, %x) [^spin, ^choose] <{argument_counts = #mir.params<[1, 0]>}> : (i1, f32) -> ()
  ^spin(%v: f32):
    "mir.br"(%v) [^spin] <{argument_counts = #mir.params<[1]>, unroll = #mir<number 4>}> : (f32) -> ()
  ^choose:
    "mir.switch"(%order, %y) [^fail, ^spin, ^refuse] <{cases = #mir.params<[-1, 1]>, argument_counts = #mir.params<[0, 1, 0]>}> : (si8, f32) -> ()
  ^fail:
    "mir.panic"(%text, %where) <{message = "stopped"}> : (!mir.ref<!mir.str>, !mir.ptr<ui8>) -> ()
  ^refuse:
    "mir.unsupported"() <{reason = "the heap"}> : () -> ()
  }) : () -> ()
}) : () -> ()
