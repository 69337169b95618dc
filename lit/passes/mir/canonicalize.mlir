// RUN: mir-opt %s --canonicalize | filecheck %s

mir.enum @Maybe [None = 3, Some(f32) = 7]

// CHECK-LABEL: @wraps
// CHECK-NEXT: %[[SUM:[a-z_0-9]+]] = mir.constant -56 : si8
// CHECK-NEXT: mir.return %[[SUM]]
mir.func @wraps() -> si8 {
  %a = mir.constant 100 : si8
  %sum = mir.add %a, %a : si8
  mir.return %sum : si8
}

// What is UB, or a NaN, is left for the device.
// CHECK-LABEL: @undefined
// CHECK: mir.add unchecked
// CHECK: mir.div {{.*}} : si8
// CHECK: mir.rem {{.*}} : si8
// CHECK: mir.shl unchecked
// CHECK: mir.sub {{.*}} : f32
mir.func @undefined() {
  %a = mir.constant -128 : si8
  %zero = mir.constant 0 : si8
  %minus_one = mir.constant -1 : si8
  %infinity = mir.constant 0x7F800000 : f32
  %sum = mir.add unchecked %a, %a : si8
  %quotient = mir.div %a, %zero : si8
  %rest = mir.rem %a, %minus_one : si8
  %shifted = mir.shl unchecked %a, %minus_one : si8, si8
  %nan = mir.sub %infinity, %infinity : f32
  mir.intrinsic "use"(%sum, %quotient, %rest, %shifted, %nan) : (si8, si8, si8, si8, f32) -> ()
  mir.return
}

// CHECK-LABEL: @identities
// CHECK-NEXT: mir.return %x
mir.func @identities(%x: ui32) -> ui32 {
  %one = mir.constant 1 : ui32
  %ones = mir.constant 4294967295 : ui32
  %zero = mir.xor %x, %x : ui32
  %a = mir.add %zero, %x : ui32
  %b = mir.mul %a, %one : ui32
  %c = mir.and %b, %ones : ui32
  %wide = mir.int_cast %c : ui32 to si64
  %d = mir.int_cast %wide : si64 to ui32
  mir.return %d : ui32
}

// -0.0 + 0.0 is 0.0, subtraction does not commute, and narrowing loses bits.
// CHECK-LABEL: @not_identities
// CHECK: mir.add %real
// CHECK: mir.sub %zero, %x
// CHECK: mir.int_cast %byte
mir.func @not_identities(%real: f32, %x: ui32) {
  %nought = mir.constant 0.0 : f32
  %zero = mir.constant 0 : ui32
  %a = mir.add %real, %nought : f32
  %b = mir.sub %zero, %x : ui32
  %byte = mir.int_cast %x : ui32 to ui8
  %c = mir.int_cast %byte : ui8 to ui32
  mir.intrinsic "use"(%a, %b, %c) : (f32, ui32, ui32) -> ()
  mir.return
}

// CHECK-LABEL: @known_variant
// CHECK-NEXT: mir.return %x
mir.func @known_variant(%x: f32) -> f32 {
  %some = mir.aggregate variant 1 (%x) : (f32) -> !mir.adt<@Maybe>
  %which = mir.discriminant %some : !mir.adt<@Maybe> -> si64
  mir.switch %which : si64 [1: ^wrong, 7: ^right, default: ^wrong]
^right:
  %y = mir.extract variant 1 %some[0] : !mir.adt<@Maybe> -> f32
  mir.return %y : f32
^wrong:
  mir.panic "none"
}

// A folded branch decides the next block's argument.
// CHECK-LABEL: @chained_branches
// CHECK-NEXT: mir.return %a
mir.func @chained_branches(%a: f32, %b: f32, %unknown: i1) -> f32 {
  %yes = mir.constant true
  mir.cond_br %yes, ^second(%yes : i1), ^other
^other:
  mir.br ^second(%unknown : i1)
^second(%again: i1):
  mir.cond_br %again, ^done(%a : f32), ^done(%b : f32)
^done(%result: f32):
  mir.return %result : f32
}

// The loop passes on one value unchanged, and only itself needs the other.
// CHECK-LABEL: @loop_arguments
// CHECK: ^head:
// CHECK-NEXT: mir.cond_br %go, ^latch, ^done
// CHECK-NEXT: ^latch:
// CHECK-NEXT: mir.br ^head unroll 2
// CHECK: mir.return %x
mir.func @loop_arguments(%x: f32, %go: i1) -> f32 {
  mir.br ^head(%x, %x : f32, f32)
^head(%same: f32, %unused: f32):
  mir.cond_br %go, ^latch, ^done
^latch:
  %next = mir.add %unused, %x : f32
  mir.br ^head(%same, %next : f32, f32) unroll 2
^done:
  mir.return %same : f32
}

// CHECK-LABEL: @endless
// CHECK-NEXT: mir.br ^[[LOOP:[a-z]+]]
// CHECK-NEXT: ^[[LOOP]]:
// CHECK-NEXT: mir.br ^[[LOOP]]
mir.func @endless() {
  mir.br ^ping
^ping:
  mir.br ^pong
^pong:
  mir.br ^ping
}

// Only the plain load and the check that holds may go.
// CHECK-LABEL: @effects
// CHECK-NEXT: mir.load volatile
// CHECK-NEXT: mir.atomic_load
// CHECK-NEXT: mir.fence
// CHECK-NEXT: mir.intrinsic "sync_threads"
// CHECK-NEXT: mir.intrinsic "anything"
// CHECK-NEXT: mir.call @endless
// CHECK-NEXT: mir.assert %unknown, "may fail"
// CHECK-NEXT: mir.constant false
// CHECK-NEXT: mir.assert %no, "fails"
// CHECK-NEXT: mir.return
mir.func @effects(%p: !mir.ptr<ui32>, %unknown: i1) {
  %plain = mir.load %p : !mir.ptr<ui32>
  %volatile = mir.load volatile %p : !mir.ptr<ui32>
  %atomic = mir.atomic_load relaxed device %p : !mir.ptr<ui32>
  mir.fence seq_cst device
  mir.intrinsic "sync_threads"() : () -> ()
  %unused = mir.intrinsic "anything"() : () -> ui32
  mir.call @endless() : () -> ()
  %yes = mir.constant true
  mir.assert %yes, "holds"
  mir.assert %unknown, "may fail"
  %no = mir.constant false
  mir.assert %no, "fails"
  mir.return
}

// The way on is known on each edge into the barrier's block, but there is still one barrier.
// CHECK-LABEL: @one_barrier
// CHECK: "sync_threads"
// CHECK-NOT: "sync_threads"
mir.func @one_barrier(%divergent: i1) {
  %yes = mir.constant true
  %no = mir.constant false
  mir.cond_br %divergent, ^meet(%yes : i1), ^meet(%no : i1)
^meet(%again: i1):
  mir.intrinsic "sync_threads"() : () -> ()
  mir.cond_br %again, ^left, ^right
^left:
  mir.panic "left"
^right:
  mir.return
}

// Constants that follow a float need not be floats.
// CHECK-LABEL: @mixed_constants
// CHECK: mir.aggregate
mir.func @mixed_constants() -> !mir.tuple<f32, si64> {
  %float = mir.constant 1.5 : f32
  %integer = mir.constant -1 : si64
  %both = mir.aggregate(%float, %integer) : (f32, si64) -> !mir.tuple<f32, si64>
  mir.return %both : !mir.tuple<f32, si64>
}
