// RUN: mir-opt %s --mir-inline --mlir-print-debuginfo | filecheck %s

// CHECK: #[[ONCE:loc[0-9a-z_]+]] = loc(callsite("middle.rs":2:1 at "top.rs":3:1))
// CHECK: #[[TWICE:loc[0-9a-z_]+]] = loc(callsite("leaf.rs":1:1 at #[[ONCE]]))
// CHECK-NOT: @leaf
// CHECK-NOT: @middle
mir.func private @leaf(%x: f32) -> f32 attributes {inline_intent = #mir.inline_intent<always>, cold} {
  %y = mir.neg %x : f32 loc("leaf.rs":1:1)
  mir.return %y : f32
}
mir.func private @middle(%x: f32) -> f32 attributes {inline_intent = #mir.inline_intent<hint>} {
  %y = mir.call @leaf(%x) : (f32) -> f32 loc("middle.rs":2:1)
  mir.return %y : f32
}
// CHECK-LABEL: @top
// CHECK-NEXT: %[[Y:[a-z_0-9]+]] = mir.neg %x : f32 loc(#[[TWICE]])
// CHECK-NEXT: mir.return %[[Y]]
mir.func @top(%x: f32) -> f32 {
  %y = mir.call @middle(%x) : (f32) -> f32 loc("top.rs":3:1)
  mir.return %y : f32
}

mir.func private @frame(%ref: !mir.ref<f32>, %go: i1) -> f32 {
  %slot = mir.alloca f32
  %guarded = mir.retag protect %ref : !mir.ref<f32>
  mir.intrinsic "sync_threads"() : () -> ()
  %x = mir.load volatile %guarded : !mir.ref<f32>
  mir.cond_br %go, ^early, ^late
^early:
  mir.return %x : f32
^late:
  %y = mir.neg %x : f32
  mir.return %y : f32
}
// The slot moves to the entry and lives only for the call, and the protector goes.
// CHECK-LABEL: @in_a_loop
// CHECK-NEXT: %slot = mir.alloca
// CHECK: ^loop:
// CHECK-NEXT: mir.storage_live %slot
// CHECK-NEXT: mir.retag %ref
// CHECK-NEXT: mir.intrinsic "sync_threads"
// CHECK-NEXT: mir.load volatile
// CHECK: mir.br ^[[REST:bb[0-9]+]](%x : f32)
// CHECK: mir.br ^[[REST]](%y : f32)
// CHECK-NEXT: ^[[REST]](
// CHECK-NEXT: mir.storage_dead %slot
// CHECK-NEXT: mir.br ^loop
mir.func @in_a_loop(%ref: !mir.ref<f32>, %go: i1) {
  mir.br ^loop
^loop:
  %result = mir.call @frame(%ref, %go) : (!mir.ref<f32>, i1) -> f32
  mir.br ^loop
}

mir.func private @never() attributes {inline_intent = #mir.inline_intent<never>} {
  mir.return
}
mir.func private @cold() attributes {cold} {
  mir.return
}
mir.func private @external()
mir.func private @even() attributes {inline_intent = #mir.inline_intent<always>} {
  mir.call @odd() : () -> ()
  mir.return
}
mir.func private @odd() attributes {inline_intent = #mir.inline_intent<always>} {
  mir.call @even() : () -> ()
  mir.return
}
// CHECK-LABEL: @near_misses
// CHECK-NEXT: mir.call @never
// CHECK-NEXT: mir.call @cold
// CHECK-NEXT: mir.call @external
// CHECK-NEXT: mir.call @even
mir.func @near_misses() {
  mir.call @never() : () -> ()
  mir.call @cold() : () -> ()
  mir.call @external() : () -> ()
  mir.call @even() : () -> ()
  mir.return
}

// It is inlined, and stays for its pointer.
// CHECK-LABEL: mir.func private @diverges
// CHECK-LABEL: @address_taken
// CHECK-NEXT: mir.address_of @diverges
// CHECK-NEXT: mir.panic "stop"
mir.func private @diverges() {
  mir.panic "stop"
}
mir.func @address_taken() {
  %pointer = mir.address_of @diverges : !mir.fn<() -> ()>
  mir.call @diverges() : () -> ()
  mir.return
}

// The call splits the entry block, and a slot that follows it stays there.
// CHECK-LABEL: @slot_after_call
// CHECK-NEXT: %slot = mir.alloca i1
// CHECK-NEXT: mir.cond_br
// CHECK: mir.store %c, %slot
mir.func private @forks(%c: i1) {
  mir.cond_br %c, ^left, ^right
^left:
  mir.return
^right:
  mir.return
}
mir.func @slot_after_call(%c: i1) {
  mir.call @forks(%c) : (i1) -> ()
  %slot = mir.alloca i1
  mir.store %c, %slot : !mir.ptr<mut i1>
  mir.return
}

// A slot with markers of its own gets no more.
mir.func private @marked(%x: f32) {
  %slot = mir.alloca f32
  mir.storage_live %slot : !mir.ptr<mut f32>
  mir.br ^next(%x : f32)
^next(%y: f32):
  mir.store %y, %slot : !mir.ptr<mut f32>
  mir.return
}

// CHECK-LABEL: @own_markers(
// CHECK-NEXT: mir.alloca
// CHECK-NEXT: mir.storage_live
// CHECK-NEXT: mir.br ^{{[a-z0-9_]+}}(%z : f32)
// CHECK-NEXT: ^{{[a-z0-9_]+}}([[Y:%[a-z0-9_]+]]: f32
// CHECK-NEXT: mir.store [[Y]],
// CHECK-NOT: mir.storage_dead
mir.func @own_markers(%z: f32) {
  mir.call @marked(%z) : (f32) -> ()
  mir.return
}

// A public function stays, and so does a private one that nothing calls.
// CHECK: mir.func @public_leaf
mir.func @public_leaf() {
  mir.return
}
mir.func private @called_once() {
  mir.call @public_leaf() : () -> ()
  mir.return
}
// CHECK-NOT: @called_once
mir.func @calls_once() {
  mir.call @called_once() : () -> ()
  mir.return
}
