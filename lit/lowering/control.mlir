// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

// CHECK-LABEL: @branches(
// CHECK: llvm.cond_br %{{[a-z0-9_]+}}, ^[[LOOP:[a-z0-9_]+]](%{{[a-z0-9_]+}}, %{{[a-z0-9_]+}} : !llvm.ptr, i64), ^
// CHECK: llvm.switch %{{[a-z0-9_]+}} : i8, ^
// CHECK-NEXT: -1: ^[[LOOP]]
// CHECK: ^[[LOOP]](%{{[a-z0-9_]+}}: !llvm.ptr, %{{[a-z0-9_]+}}: i64):
// CHECK-NEXT: llvm.sideeffect
// CHECK-NEXT: llvm.br ^[[LOOP]]{{.*}}count = 4
// CHECK: llvm.unreachable
mir.func @branches(%c: i1, %order: si8, %text: !mir.ref<!mir.str>) {
  mir.cond_br %c, ^loop(%text : !mir.ref<!mir.str>), ^choose
^choose:
  mir.switch %order : si8 [-1: ^loop(%text : !mir.ref<!mir.str>), default: ^never]
^loop(%carried: !mir.ref<!mir.str>):
  mir.br ^loop(%carried : !mir.ref<!mir.str>) unroll 4
^never:
  mir.unreachable
}

// CHECK-LABEL: @wide_case(
// CHECK: llvm.mlir.constant(18446744073709551616 : i128)
mir.func @wide_case(%x: ui128) {
  mir.switch %x : ui128 [18446744073709551616: ^done, default: ^done]
^done:
  mir.return
}

// A panic traps first: LLVM would delete the check before a bare `unreachable`.
// CHECK-LABEL: @panics(
// CHECK-SAME: %{{[a-z0-9_]+}}: i8) attributes
// CHECK: llvm.cond_br %{{[a-z0-9_]+}} weights([2000, 1]), ^[[HOLDS:[a-z0-9_]+]], ^[[FAILS:[a-z0-9_]+]]
// CHECK: ^[[FAILS]]:
// CHECK-NEXT: llvm.intr.trap
// CHECK-NEXT: llvm.unreachable
// CHECK: ^[[HOLDS]]:
// CHECK-NEXT: llvm.intr.trap
mir.func kernel @panics(%c: i1) {
  mir.assert %c, "first"
  mir.panic "second"
}

// Two arrays that swap places are each copied aside before either is overwritten.
// CHECK-LABEL: @swap(
// CHECK: ^{{[a-z0-9_]+}}(%[[A:[a-z0-9_]+]]: !llvm.ptr, %[[B:[a-z0-9_]+]]: !llvm.ptr):
// CHECK: memcpy"(%[[A_ASIDE:[a-z0-9_]+]], %[[A]],
// CHECK: memcpy"(%[[B_ASIDE:[a-z0-9_]+]], %[[B]],
// CHECK: memcpy"(%[[NEW_A:[a-z0-9_]+]], %[[A_ASIDE]],
// CHECK: memcpy"(%[[NEW_B:[a-z0-9_]+]], %[[B_ASIDE]],
// CHECK: llvm.br ^{{[a-z0-9_]+}}(%[[NEW_B]], %[[NEW_A]] :
mir.func @swap(%x: !mir.array<ui8, 9>, %y: !mir.array<ui8, 9>) {
  mir.br ^loop(%x, %y : !mir.array<ui8, 9>, !mir.array<ui8, 9>)
^loop(%a: !mir.array<ui8, 9>, %b: !mir.array<ui8, 9>):
  mir.br ^loop(%b, %a : !mir.array<ui8, 9>, !mir.array<ui8, 9>)
}
