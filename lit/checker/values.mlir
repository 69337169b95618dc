// Bytes that are no value of their type. Where a kernel has two launches, the first is the nearest that is sound.
// RUN: mir-run %s --device check --verify-diagnostics

mir.enum @Half size 1 align 1 tag ui8 at 0 [Here = 0, Gone(!mir.never at 0) = 1 uninhabited]
mir.enum @Empty size 0 align 1 []

// launch: never
mir.func kernel @never() {
  %slot = mir.alloca !mir.never
  %value = mir.load %slot : !mir.ptr<mut !mir.never> // expected-error {{invalid value: `never` has no values}}
  mir.return
}

// launch: empty_enum
mir.func kernel @empty_enum() {
  %slot = mir.alloca !mir.adt<@Empty>
  // expected-error @below {{invalid value: `Empty` has no values}}
  %which = mir.load_discriminant %slot : !mir.ptr<mut !mir.adt<@Empty>> -> si64
  mir.return
}

// launch: set_variant
mir.func kernel @set_variant() {
  %slot = mir.alloca !mir.adt<@Half>
  mir.set_variant %slot[0] : !mir.ptr<mut !mir.adt<@Half>>
  // expected-error @below {{invalid value: this variant of `Half` has no values}}
  mir.set_variant %slot[1] : !mir.ptr<mut !mir.adt<@Half>>
  mir.return
}

// launch: build_variant
mir.func kernel @build_variant() {
  %nothing = mir.undef : !mir.never
  // expected-error @below {{invalid value: this variant of `Half` has no values}}
  %gone = mir.aggregate variant 1 (%nothing) : (!mir.never) -> !mir.adt<@Half>
  mir.return
}

// launch: null_function 8
// launch: null_function 0
mir.func kernel @null_function(%address: ui64) {
  %pointer = mir.from_exposed %address : ui64 to !mir.ptr<ui8>
  // expected-error @below {{invalid value: expected a function pointer, got null}}
  %function = mir.transmute %pointer : !mir.ptr<ui8> to !mir.fn<() -> ()>
  mir.return
}

// launch: reference_without_provenance
mir.func kernel @reference_without_provenance() {
  %address = mir.constant 8 : ui64
  %to_nothing = mir.transmute %address : ui64 to !mir.ref<!mir.tuple<>>
  // expected-error @below {{invalid value: a dangling reference: 0x8 has no provenance}}
  %to_a_byte = mir.transmute %address : ui64 to !mir.ref<ui8>
  mir.return
}

// launch: reference_past_the_end '[0, 0]'
// launch: reference_past_the_end '[0]'
mir.func kernel @reference_past_the_end(%words: !mir.ptr<ui32>) {
  // expected-error @below {{invalid value: a reference that reaches out of the argument `words`}}
  %pair = mir.transmute %words : !mir.ptr<ui32> to !mir.ref<!mir.array<ui32, 2>>
  mir.return
}

// launch: misaligned_reference 4
// launch: misaligned_reference 6
mir.func kernel @misaligned_reference(%address: ui64) {
  // expected-error @below {{misaligned reference: expected alignment 4, got 2}}
  %empty = mir.transmute %address : ui64 to !mir.ref<!mir.array<ui32, 0>>
  mir.return
}

// launch: reference_to_never
mir.func kernel @reference_to_never() {
  %slot = mir.alloca !mir.never
  // expected-error @below {{invalid value: a reference to a type that has no values}}
  %reference = mir.borrow %slot : !mir.ptr<mut !mir.never> to !mir.ref<!mir.never>
  mir.return
}

// launch: huge_slice '[0]' 4611686018427387903
// launch: huge_slice '[0]' 4611686018427387904
mir.func kernel @huge_slice(%data: !mir.ptr<ui16>, %length: ui64) {
  %slice = mir.wide_ptr %data, %length : !mir.ptr<ui16>, ui64 -> !mir.ptr<!mir.slice<ui16>>
  // expected-error @below {{a length of 4611686018427387904 makes the pointee larger than isize::MAX}}
  %size = mir.size_of_val %slice : !mir.ptr<!mir.slice<ui16>>
  mir.return
}

// An address that was cast from an integer passes as a function pointer until it is called.
// launch: call_of_a_number
mir.func kernel @call_of_a_number() {
  %address = mir.constant 8 : ui64
  %pointer = mir.from_exposed %address : ui64 to !mir.ptr<ui8>
  %function = mir.transmute %pointer : !mir.ptr<ui8> to !mir.fn<() -> ()>
  // expected-error @below {{call through a pointer that is not to a function: 0x8}}
  mir.call_indirect %function() : !mir.fn<() -> ()>
  mir.return
}
