// RUN: mir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected no inline intent on a kernel, got always}}
mir.func kernel @k() attributes {inline_intent = #mir.inline_intent<always>} {
  mir.return
}

// -----

// expected-error @+1 {{expected inline_intent to be a mir.inline_intent attribute, got "always"}}
mir.func @k() attributes {inline_intent = "always"} {
  mir.return
}

// -----

// expected-error @+1 {{expected reference_param_validity to be a list of mir.reference_param_validity attributes}}
mir.func kernel @k() attributes {reference_param_validity = [1]} {
  mir.return
}

// -----

// expected-error @+1 {{expected reference_param_validity only on a kernel}}
mir.func @k(%x: !mir.ref<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, nonnull>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected an argument index below 1, got 1}}
mir.func kernel @k(%x: !mir.ref<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 1, nonnull>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected one set of facts for argument 0, got two}}
mir.func kernel @k(%x: !mir.ref<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0>, #mir.reference_param_validity<argument = 0>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected argument 0 to be a reference, got !mir.ptr<ui32>}}
mir.func kernel @k(%x: !mir.ptr<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, nonnull>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected argument 0 to be a reference, got !mir.disjoint_slice<ui32>}}
mir.func kernel @k(%x: !mir.disjoint_slice<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, noalias>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected an alignment that is a power of two up to 2^29, got 3}}
mir.func kernel @k(%x: !mir.ref<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, align = 3>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected an alignment of at most 4, got 8}}
mir.func kernel @k(%x: !mir.ref<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, align = 8>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected a dereferenceable size above 0}}
mir.func kernel @k(%x: !mir.ref<!mir.tuple<>>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, dereferenceable = 0>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected a dereferenceable size of at most 4, got 5}}
mir.func kernel @k(%x: !mir.ref<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, dereferenceable = 5>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected a dereferenceable size of at most 0, got 4}}
mir.func kernel @k(%x: !mir.ref<!mir.slice<ui32>>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, dereferenceable = 4>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected readonly only on a shared reference}}
mir.func kernel @k(%x: !mir.ref<mut ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, readonly>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected argument}}
mir.func kernel @k(%x: !mir.ref<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<nonnull>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected one each of argument, nonnull, align, dereferenceable, noalias, readonly, got restrict}}
mir.func kernel @k(%x: !mir.ref<ui32>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, restrict>]} {
  mir.return
}

// -----

// expected-error @+1 {{expected launch_contract only on a kernel}}
mir.func @k() attributes {launch_contract = #mir.launch_contract<cooperative>} {
  mir.return
}

// -----

// expected-error @+1 {{expected max_threads from 1 to 1024, got 2048}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<max_threads = 2048>} {
  mir.return
}

// -----

// expected-error @+1 {{expected threads in a block from 1 to 128, got 256}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<max_threads = 128, block = [16, 16, 1]>} {
  mir.return
}

// -----

// expected-error @+1 {{expected dimensions from 1 to 3, got 4}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<dimensions = 4>} {
  mir.return
}

// -----

// expected-error @+1 {{expected 3 numbers, got 1}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<cluster = [2]>} {
  mir.return
}

// -----

// expected-error @+1 {{expected dynamic_shared as [least, most], got [8, 4]}}
mir.func kernel @k() attributes {launch_contract = #mir.launch_contract<dynamic_shared = [8, 4]>} {
  mir.return
}

// -----

mir.struct @Pinned pinned (ui32)
// expected-error @+1 {{expected no noalias or dereferenceable on a mutable reference to a pinned type}}
mir.func kernel @k(%x: !mir.ref<mut !mir.adt<@Pinned>>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, dereferenceable = 4, noalias>]} {
  mir.return
}

// -----

mir.struct @Cell unsafe_cell (ui32)
// expected-error @+1 {{expected no noalias or readonly on a shared reference to an unsafe_cell}}
mir.func kernel @k(%x: !mir.ref<!mir.adt<@Cell>>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, noalias, readonly>]} {
  mir.return
}

// -----

mir.struct @Cell unsafe_cell (ui32)
// expected-error @+1 {{expected no noalias on a shared reference to an unsafe_cell}}
mir.func kernel @k(%x: !mir.ref<!mir.slice<!mir.tuple<ui8, !mir.adt<@Cell>>>>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, noalias>]} {
  mir.return
}

// -----

// Near misses, which rustc does promise.
mir.struct @Pinned pinned (ui32)
mir.struct @Cell unsafe_cell (ui32)
mir.func kernel @shared(%x: !mir.ref<!mir.adt<@Pinned>>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, dereferenceable = 4, noalias, readonly>]} {
  mir.return
}
mir.func kernel @exclusive(%x: !mir.ref<mut !mir.adt<@Cell>>) attributes {reference_param_validity = [#mir.reference_param_validity<argument = 0, dereferenceable = 4, noalias>]} {
  mir.return
}
