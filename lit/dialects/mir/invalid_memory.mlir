// RUN: mir-opt %s --split-input-file --verify-diagnostics

mir.func @f() {
  mir.br ^next
^next:
  // expected-error @+1 {{expected to be in the entry block}}
  %slot = mir.alloca ui8
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a sized type, got !mir.str}}
  %slot = mir.alloca !mir.str
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected a result of type !mir.ptr<mut ui8>, got !mir.ptr<ui8>}}
  %slot = "mir.alloca"() : () -> !mir.ptr<ui8>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui8>) {
  // expected-error @+1 {{expected the result of a mir.alloca}}
  mir.storage_dead %p : !mir.ptr<mut ui8>
  mir.return
}

// -----

mir.func @f(%p: !mir.ref<!mir.tuple<ui8>>) {
  // expected-error @+1 {{expected a result of type !mir.ptr<ui8>, got !mir.ptr<mut ui8>}}
  %q = mir.field %p[0] : !mir.ref<!mir.tuple<ui8>> -> !mir.ptr<mut ui8>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<ui8>, %i: ui64) {
  // expected-error @+1 {{expected a pointer to an array, a slice or a str, got one to ui8}}
  %q = mir.index %p[%i] : !mir.ptr<ui8> -> !mir.ptr<ui8>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<!mir.str>, %i: ui64) {
  // expected-error @+1 {{expected a result of type !mir.ptr<ui8>, got !mir.ptr<si8>}}
  %q = mir.index %p[%i] : !mir.ptr<!mir.str> -> !mir.ptr<si8>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected si64 or ui64, got ui32}}
  %q = mir.offset %p, %v : !mir.ptr<mut ui32>, ui32
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<!mir.str>, %i: ui64) {
  // expected-error @+1 {{expected a thin pointer}}
  %q = mir.offset %p, %i : !mir.ptr<!mir.str>, ui64
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected metadata of type ui64, got ui32}}
  %q = mir.wide_ptr %p, %v : !mir.ptr<mut ui32>, ui32 -> !mir.ptr<!mir.str>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected a wide pointer, got !mir.ptr<mut ui32>}}
  %n = mir.metadata %p : !mir.ptr<mut ui32> -> ui64
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<!mir.str>) {
  // expected-error @+1 {{expected a result of type ui64, got ui32}}
  %n = mir.metadata %p : !mir.ptr<!mir.str> -> ui32
  mir.return
}

// -----

mir.func @f(%x: !mir.ref<ui32>) {
  // expected-error @+1 {{expected a result of type !mir.ref<ui32>, got !mir.ref<mut ui32>}}
  %r = mir.borrow %x : !mir.ref<ui32> to !mir.ref<mut ui32>
  mir.return
}

// -----

mir.func @f(%x: !mir.ref<ui32>) {
  // expected-error @+1 {{expected a reference, got !mir.ptr<ui32>}}
  %r = mir.borrow %x : !mir.ref<ui32> to !mir.ptr<ui32>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected a pointer or reference, got ui32}}
  %x = mir.load %v : ui32
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected an alignment that is a power of two up to 2^29, got 6}}
  %x = mir.load align 6 %p : !mir.ptr<mut ui32>
  mir.return
}

// -----

mir.func @f(%x: !mir.ref<ui32>, %v: ui32) {
  // expected-error @+1 {{expected a mutable pointer or reference, got !mir.ref<ui32>}}
  mir.store %v, %x : !mir.ref<ui32>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32, constant>, %v: ui32) {
  // expected-error @+1 {{expected memory that a kernel can write}}
  mir.store %v, %p : !mir.ptr<mut ui32, constant>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut !mir.str>) {
  // expected-error @+1 {{expected a sized type, got !mir.str}}
  mir.copy %p to %p : !mir.ptr<mut !mir.str>, !mir.ptr<mut !mir.str>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected a pointer to an array}}
  mir.fill %v, %p : ui32, !mir.ptr<mut ui32>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut !mir.array<f32, 2>>, %v: ui32) {
  // expected-error @+1 {{expected a value of type f32, got ui32}}
  mir.fill %v, %p : ui32, !mir.ptr<mut !mir.array<f32, 2>>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected an enum, got ui32}}
  %d = mir.load_discriminant %p : !mir.ptr<mut ui32> -> si64
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected a variant of ui32, got index 0}}
  mir.set_variant %p[0] : !mir.ptr<mut ui32>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<ui128>) {
  // expected-error @+1 {{expected an integer of at most 64 bits, a float or a raw pointer, got ui128}}
  %x = mir.atomic_load relaxed device %p : !mir.ptr<ui128>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<!mir.ptr<!mir.str>>) {
  // expected-error @+1 {{expected a thin pointer}}
  %x = mir.atomic_load relaxed device %p : !mir.ptr<!mir.ptr<!mir.str>>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected one of the orderings relaxed, acquire, seq_cst, got release}}
  %x = mir.atomic_load release device %p : !mir.ptr<mut ui32>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected one of the orderings relaxed, release, seq_cst, got acquire}}
  mir.atomic_store acquire device %v, %p : !mir.ptr<mut ui32>
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui8) {
  // expected-error @+1 {{expected a value of type ui32, got ui8}}
  %x = mir.atomic_rmw add relaxed device %p, %v : !mir.ptr<mut ui32>, ui8
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut f32>, %v: f32) {
  // expected-error @+1 {{expected one of xchg, add, sub, min, max on a float, got xor}}
  %x = mir.atomic_rmw xor relaxed device %p, %v : !mir.ptr<mut f32>, f32
  mir.return
}

// -----

mir.func @f(%p: !mir.ptr<mut ui32>, %v: ui32) {
  // expected-error @+1 {{expected one of the orderings relaxed, acquire, seq_cst, got acq_rel}}
  %x, %won = mir.atomic_cmpxchg acq_rel acq_rel device %p, %v, %v : !mir.ptr<mut ui32>
  mir.return
}

// -----

mir.func @f() {
  // expected-error @+1 {{expected one of the orderings acquire, release, acq_rel, seq_cst, got relaxed}}
  mir.fence relaxed device
  mir.return
}
