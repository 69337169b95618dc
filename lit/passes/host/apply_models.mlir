// RUN: mir-opt %s --host-apply-models | filecheck %s

// A declaration gets a body.
// CHECK-LABEL: llvm.func internal @model.__nv_fast_sinf(
// CHECK-SAME: always_inline
// CHECK-NEXT: %[[SINE:.*]] = llvm.call @sinf(
// CHECK-NEXT: llvm.return %[[SINE]]
llvm.func @__nv_fast_sinf(f32) -> f32 attributes {no_inline}
// CHECK-LABEL: llvm.func @unknown(){{$}}
llvm.func @unknown()

// CHECK-LABEL: llvm.func @k
// CHECK-NEXT: %[[Y:.*]] = llvm.call @model.llvm.nvvm.read.ptx.sreg.tid.y()
// CHECK-NEXT: %[[AGAIN:.*]] = llvm.call @model.llvm.nvvm.read.ptx.sreg.tid.y()
// CHECK-NEXT: llvm.call @model.llvm.nvvm.redux.sync.xor(%[[Y]], %[[AGAIN]])
// CHECK-NEXT: llvm.call @model.llvm.nvvm.barrier0()
// CHECK-NEXT: llvm.call @model.llvm.nvvm.barrier.cta.sync.aligned.all(%[[Y]])
// CHECK-NEXT: llvm.call @model.llvm.nvvm.barrier.cta.sync.aligned.count(%[[Y]], %[[AGAIN]])
// CHECK-NEXT: llvm.call @model.llvm.nvvm.membar.gl()
// CHECK-NEXT: llvm.call @model.__nv_fast_sinf(%x)
// CHECK-NEXT: llvm.call @model.llvm.trap()
// Near misses: LLVM compiles the first for any processor, and the second has no model.
// CHECK-NEXT: llvm.call_intrinsic "llvm.sqrt"(%x)
// CHECK-NEXT: llvm.call @unknown()
llvm.func @k(%x: f32) attributes {nvvm.kernel} {
  %y = nvvm.read.ptx.sreg.tid.y : i32
  %again = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.tid.y"() : () -> i32
  %total = nvvm.redux.sync xor %y, %again : i32 -> i32
  nvvm.barrier0
  nvvm.barrier id = %y
  nvvm.barrier id = %y number_of_threads = %again
  llvm.call_intrinsic "llvm.nvvm.membar.gl"() : () -> ()
  %sine = llvm.call @__nv_fast_sinf(%x) : (f32) -> f32
  llvm.intr.trap
  %root = llvm.call_intrinsic "llvm.sqrt"(%x) : (f32) -> f32
  llvm.call @unknown() : () -> ()
  llvm.return
}

// CHECK-LABEL: llvm.func internal @model.llvm.nvvm.read.ptx.sreg.tid.y() -> i32
// CHECK-NEXT: %[[AXIS:.*]] = llvm.mlir.constant(1 : i64)
// CHECK-NEXT: %[[WORD:.*]] = llvm.call @xmir.thread_index(%[[AXIS]])
// CHECK-NEXT: llvm.trunc %[[WORD]] : i64 to i32

// The scheduler is given the mask, the value, and a rule to apply when the lanes have met.
// CHECK-LABEL: llvm.func internal @model.llvm.nvvm.redux.sync.xor(
// CHECK-NEXT: %[[VALUE:.*]] = llvm.zext
// CHECK-NEXT: %[[MASK:.*]] = llvm.zext
// CHECK-NEXT: llvm.mlir.addressof @model.llvm.nvvm.redux.sync.xor.rule
// CHECK-NEXT: %[[RULE:.*]] = llvm.ptrtoint
// CHECK: llvm.call @xmir.meet(%{{.*}}, %[[MASK]], %[[VALUE]], %[[RULE]])
// CHECK-LABEL: llvm.func internal @model.llvm.nvvm.redux.sync.xor.rule(
// CHECK: %[[LANES_VALUE:.*]] = llvm.load
// CHECK-NEXT: llvm.xor %{{.*}}, %[[LANES_VALUE]]

// CHECK-LABEL: llvm.func internal @model.llvm.nvvm.membar.gl()
// CHECK-NEXT: llvm.fence seq_cst
