// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

!Big = !mir.array<f32, 7>

// An argument in memory is the callee's own, so it serves as the slot. The result goes to the first parameter.
// CHECK-LABEL: llvm.func internal @by_memory(
// CHECK-SAME: %[[RESULT:[a-z0-9_]+]]: !llvm.ptr, %[[ARGUMENT:[a-z0-9_]+]]: !llvm.ptr) {
// CHECK-NOT: llvm.alloca
// CHECK: memcpy"(%[[RESULT]], %[[ARGUMENT]],
mir.func private @by_memory(%big: !Big, %nothing: !mir.tuple<>) -> !Big {
  %slot = mir.alloca !Big
  mir.store %big, %slot : !mir.ptr<mut !Big>
  %result = mir.load %slot : !mir.ptr<mut !Big>
  mir.return %result : !Big
}

// Near miss: the slot is written first, which would have changed the argument.
// CHECK-LABEL: @slot_used_earlier(
// CHECK: llvm.alloca
mir.func @slot_used_earlier(%big: !Big, %x: f32) {
  %slot = mir.alloca !Big
  mir.fill %x, %slot : f32, !mir.ptr<mut !Big>
  mir.store %big, %slot : !mir.ptr<mut !Big>
  mir.return
}

// A value that is used again is copied for the callee. One that is not is handed over.
// CHECK-LABEL: @caller(
// CHECK-SAME: %[[BIG:[a-z0-9_]+]]: !llvm.ptr) {
// CHECK: memcpy"(%[[COPY:[a-z0-9_]+]], %[[BIG]],
// CHECK-NEXT: llvm.call @by_memory(%[[FIRST:[a-z0-9_]+]], %[[COPY]])
// CHECK-NEXT: llvm.call @by_memory(%{{[a-z0-9_]+}}, %[[FIRST]])
mir.func @caller(%big: !Big) {
  %unit = mir.undef : !mir.tuple<>
  %first = mir.call @by_memory(%big, %unit) : (!Big, !mir.tuple<>) -> !Big
  %second = mir.call @by_memory(%first, %unit) : (!Big, !mir.tuple<>) -> !Big
  mir.return
}

// CHECK-LABEL: llvm.func internal @_odd$2e$name(
// CHECK-SAME: -> !llvm.struct<(i32, i8)>
mir.func private @odd.name(%pair: !mir.tuple<ui32, i1>) -> !mir.tuple<ui32, i1> {
  mir.return %pair : !mir.tuple<ui32, i1>
}

// CHECK-LABEL: @indirect(
// CHECK: %[[F:[a-z0-9_]+]] = llvm.mlir.addressof @_odd$2e$name
// CHECK: %[[PAIR:[a-z0-9_]+]] = llvm.call %[[F]](
// CHECK: llvm.extractvalue %[[PAIR]][1]
mir.func @indirect(%pair: !mir.tuple<ui32, i1>) {
  %f = mir.address_of @odd.name : !mir.fn<(!mir.tuple<ui32, i1>) -> !mir.tuple<ui32, i1>>
  %same = mir.call_indirect %f(%pair) : !mir.fn<(!mir.tuple<ui32, i1>) -> !mir.tuple<ui32, i1>>
  mir.return
}

// A count is a ui32 whatever the operand's width.
// CHECK-LABEL: @intrinsic(
// CHECK: %[[COUNT:[a-z0-9_]+]] = {{.*}}ctpop
// CHECK: llvm.trunc %[[COUNT]] : i64 to i32
mir.func @intrinsic(%x: ui64) -> ui32 {
  %count = mir.intrinsic "ctpop"(%x) : (ui64) -> ui32
  mir.return %count : ui32
}

// CHECK-NOT: @unused
mir.func private @unused() {
  mir.unsupported "nothing reaches this"
}
