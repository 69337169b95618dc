// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

// CHECK-LABEL: @orderings_and_scopes(
// CHECK: llvm.load %{{[a-z0-9_]+}} atomic syncscope("device") acquire {alignment = 4 : i64}
// CHECK: llvm.store {{.*}} atomic syncscope("block") release
// CHECK: llvm.atomicrmw umax %{{[a-z0-9_]+}}, %{{[a-z0-9_]+}} monotonic
// CHECK: llvm.cmpxchg {{.*}} syncscope("cluster") acq_rel acquire
// CHECK: llvm.fence syncscope("device") seq_cst
// CHECK: llvm.fence syncscope("singlethread") acquire
mir.func @orderings_and_scopes(%p: !mir.ptr<mut ui32>) {
  %seen = mir.atomic_load acquire device %p : !mir.ptr<mut ui32>
  mir.atomic_store release block %seen, %p : !mir.ptr<mut ui32>
  %old = mir.atomic_rmw max relaxed system %p, %seen : !mir.ptr<mut ui32>, ui32
  %found, %won = mir.atomic_cmpxchg acq_rel acquire cluster %p, %old, %seen : !mir.ptr<mut ui32>
  mir.fence seq_cst device
  mir.fence acquire thread
  mir.return
}

// CHECK-LABEL: @by_type(
// CHECK: llvm.atomicrmw min
// CHECK: llvm.atomicrmw fadd
// CHECK: llvm.cmpxchg {{.*}} : !llvm.ptr, i32
// CHECK: llvm.atomicrmw add {{.*}} : !llvm.ptr, i64
// CHECK: llvm.inttoptr
mir.func @by_type(%s: !mir.ptr<mut si32>, %n: si32, %f: !mir.ptr<mut f32>, %x: f32, %p: !mir.ptr<mut !mir.ptr<ui8>>, %bytes: ui64) {
  %0 = mir.atomic_rmw min relaxed device %s, %n : !mir.ptr<mut si32>, si32
  %1 = mir.atomic_rmw add relaxed device %f, %x : !mir.ptr<mut f32>, f32
  %2, %3 = mir.atomic_cmpxchg relaxed relaxed device %f, %x, %x : !mir.ptr<mut f32>
  %4 = mir.atomic_rmw add relaxed device %p, %bytes : !mir.ptr<mut !mir.ptr<ui8>>, ui64
  mir.return
}
