// What each kind of atomic update leaves in memory.
// RUN: mir-run %s --device check --verify-diagnostics | filecheck %s

!byte = !mir.ptr<mut si8>
!real = !mir.ptr<mut f32>

// launch: integers '[100]' '[-100]' '[6]' '[6]' '[6]' '[6]' '[-1]' '[-1]' '[1]' 99
// CHECK: add = [-57]
// CHECK-NEXT: sub = [57]
// CHECK-NEXT: and = [2]
// CHECK-NEXT: nand = [-3]
// CHECK-NEXT: or = [103]
// CHECK-NEXT: xor = [101]
// CHECK-NEXT: min = [-1]
// CHECK-NEXT: max = [99]
// CHECK-NEXT: xchg = [99]
mir.func kernel @integers(%add: !byte, %sub: !byte, %and: !byte, %nand: !byte, %or: !byte, %xor: !byte,
                          %min: !byte, %max: !byte, %xchg: !byte, %x: si8) {
  %0 = mir.atomic_rmw add relaxed device %add, %x : !byte, si8
  %1 = mir.atomic_rmw sub relaxed device %sub, %x : !byte, si8
  %2 = mir.atomic_rmw and relaxed device %and, %x : !byte, si8
  %3 = mir.atomic_rmw nand relaxed device %nand, %x : !byte, si8
  %4 = mir.atomic_rmw or relaxed device %or, %x : !byte, si8
  %5 = mir.atomic_rmw xor relaxed device %xor, %x : !byte, si8
  %6 = mir.atomic_rmw min relaxed device %min, %x : !byte, si8
  %7 = mir.atomic_rmw max relaxed device %max, %x : !byte, si8
  %8 = mir.atomic_rmw xchg relaxed device %xchg, %x : !byte, si8
  mir.return
}

// A minimum or maximum passes over a NaN on either side.
// launch: floats '[1.5]' '[1.5]' '[nan]' '[1.5]' 2
// CHECK-NEXT: add = [3.5]
// CHECK-NEXT: sub = [-0.5]
// CHECK-NEXT: min = [2.0]
// CHECK-NEXT: max = [2.0]
// launch: floats '[1.5]' '[1.5]' '[1.5]' '[1.5]' nan
// CHECK: min = [1.5]
// CHECK-NEXT: max = [1.5]
mir.func kernel @floats(%add: !real, %sub: !real, %min: !real, %max: !real, %x: f32) {
  %0 = mir.atomic_rmw add relaxed device %add, %x : !real, f32
  %1 = mir.atomic_rmw sub relaxed device %sub, %x : !real, f32
  %2 = mir.atomic_rmw min relaxed device %min, %x : !real, f32
  %3 = mir.atomic_rmw max relaxed device %max, %x : !real, f32
  mir.return
}

// A pointer keeps its provenance.
// launch: pointers '[0, 0]' 1 7
// CHECK-NEXT: bytes = [0, 7]
mir.func kernel @pointers(%bytes: !byte, %distance: ui64, %x: si8) {
  %slot = mir.alloca !byte
  mir.store %bytes, %slot : !mir.ptr<mut !byte>
  %old = mir.atomic_rmw add relaxed device %slot, %distance : !mir.ptr<mut !byte>, ui64
  %moved = mir.load %slot : !mir.ptr<mut !byte>
  mir.store %x, %moved : !byte
  mir.return
}
