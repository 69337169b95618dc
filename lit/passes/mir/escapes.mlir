// RUN: mir-opt %s --mir-check-escapes --split-input-file --verify-diagnostics

!p = !mir.ptr<mut f32>
!pair = !mir.tuple<!p, !p>
mir.static mut @KEPT : !p = zero

mir.func @returned_field(%other: !p, %go: i1) -> !pair {
  %slot = mir.alloca !mir.tuple<f32, f32> // expected-note {{the slot is declared here}}
  %field = mir.field %slot[1] : !mir.ptr<mut !mir.tuple<f32, f32>> -> !p
  mir.cond_br %go, ^done(%other : !p), ^done(%field : !p)
^done(%chosen: !p):
  %pair = mir.aggregate (%other, %chosen) : (!p, !p) -> !pair
  mir.return %pair : !pair // expected-error {{the address of a stack slot is returned}}
}

mir.func @stored_in_a_static() {
  %slot = mir.alloca f32 // expected-note {{the slot is declared here}}
  %kept = mir.address_of @KEPT : !mir.ptr<mut !p>
  // expected-error @+1 {{the address of a stack slot is stored where it outlives the frame}}
  mir.atomic_store relaxed device %slot, %kept : !mir.ptr<mut !p>
  mir.return
}

mir.func @returned_through_memory(%i: ui64) -> !p {
  %slot = mir.alloca f32 // expected-note {{declared here}}
  %table = mir.alloca !mir.array<!p, 4>
  mir.fill %slot, %table : !p, !mir.ptr<mut !mir.array<!p, 4>>
  %entry = mir.index %table[%i] : !mir.ptr<mut !mir.array<!p, 4>> -> !mir.ptr<mut !p>
  %found = mir.load %entry : !mir.ptr<mut !p>
  mir.return %found : !p // expected-error {{is returned}}
}

mir.func private @second(%a: !p, %b: !p) -> !p {
  mir.return %b : !p
}
mir.func private @write(%place: !mir.ptr<mut !p>, %value: !p) {
  mir.store %value, %place : !mir.ptr<mut !p>
  mir.return
}
mir.func @through_calls(%other: !p, %out: !mir.ptr<mut !p>) -> !p {
  // expected-note @+1 {{declared here}}
  %slot = mir.alloca f32
  mir.call @write(%out, %slot) : (!mir.ptr<mut !p>, !p) -> () // expected-error {{is stored where}}
  %same = mir.call @second(%other, %slot) : (!p, !p) -> !p
  mir.return %same : !p // expected-error {{is returned}}
}

// Near misses.
mir.func @other_argument(%other: !p) -> !p {
  %slot = mir.alloca f32
  %local = mir.alloca !p
  mir.call @write(%local, %slot) : (!mir.ptr<mut !p>, !p) -> ()
  %same = mir.call @second(%slot, %other) : (!p, !p) -> !p
  mir.return %same : !p
}

mir.func @other_field(%other: !p) -> !p {
  %slot = mir.alloca f32
  %pair = mir.aggregate (%slot, %other) : (!p, !p) -> !pair
  %second = mir.extract %pair[1] : !pair -> !p
  mir.return %second : !p
}

mir.func @overwritten(%other: !p) -> !p {
  %slot = mir.alloca f32
  %variable = mir.alloca !p
  mir.store %slot, %variable : !mir.ptr<mut !p>
  mir.store %other, %variable : !mir.ptr<mut !p>
  %last = mir.load %variable : !mir.ptr<mut !p>
  mir.return %last : !p
}

mir.func @only_a_number() -> ui64 {
  %slot = mir.alloca f32
  %address = mir.transmute %slot : !p to ui64
  mir.return %address : ui64
}
