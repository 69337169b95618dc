// When an argument in memory needs a copy, and which symbols the outside sees.
// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

!big = !mir.array<f32, 7>
!slot = !mir.ptr<mut !big>
mir.struct @Vector align 16 (f32, f32, f32, f32)
mir.struct @Plain (f32, ui8)

mir.func private @takes(!mir.ptr<mut !big>, i1) -> i1
mir.func private @consumes(%big: !big) {
  mir.return
}

// Each of these keeps the argument from serving as the slot.
// CHECK-LABEL: @used_again(
// CHECK: alloca
mir.func @used_again(%big: !big, %out: !slot) {
  %slot = mir.alloca !big
  mir.store %big, %slot : !slot
  mir.store %big, %out : !slot
  mir.return
}

// CHECK-LABEL: @stored_volatile(
// CHECK: store volatile
mir.func @stored_volatile(%big: !big) {
  %slot = mir.alloca !big
  mir.store volatile %big, %slot : !slot
  mir.return
}

// CHECK-LABEL: @has_markers(
// CHECK: alloca
mir.func @has_markers(%big: !big) {
  %slot = mir.alloca !big
  mir.store %big, %slot : !slot
  mir.storage_dead %slot : !slot
  mir.return
}

// CHECK-LABEL: @not_a_slot(
// CHECK: @llvm.memcpy.p0.p0.i64(ptr align 4 %a1, ptr align 4 %a0,
mir.func @not_a_slot(%big: !big, %out: !slot) {
  mir.store %big, %out : !slot
  mir.return
}

// The argument in memory is the slot, and the scalar beside it gets its own.
// CHECK-LABEL: @beside_a_scalar(
// CHECK-NEXT: b0:
// CHECK-NEXT: [[SLOT:%.+]] = alloca [4 x i8]
// CHECK-NEXT: store float %a1, ptr [[SLOT]]
// CHECK-NEXT: [[FLAG:%.+]] = zext i1 true to i8
// CHECK-NEXT: [[RESULT:%.+]] = call i8 @takes(ptr %a0, i8 [[FLAG]])
// CHECK-NEXT: trunc i8 [[RESULT]] to i1
mir.func @beside_a_scalar(%big: !big, %x: f32) {
  %slot = mir.alloca !big
  %scalar = mir.alloca f32
  mir.store %big, %slot : !slot
  mir.store %x, %scalar : !mir.ptr<mut f32>
  %yes = mir.constant true
  %0 = mir.call @takes(%slot, %yes) : (!slot, i1) -> i1
  mir.return
}

// A loop would hand over the same copy twice.
// CHECK-LABEL: @made_in_another_block(
// CHECK: b1:
// CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 [[COPY:%[a-z0-9_]+]],
// CHECK-NEXT: call void @consumes(ptr [[COPY]])
mir.func @made_in_another_block(%p: !slot) {
  %big = mir.load %p : !slot
  mir.br ^loop
^loop:
  mir.call @consumes(%big) : (!big) -> ()
  mir.br ^loop
}

// One block argument in memory is copied once.
// CHECK-LABEL: @carried(
// CHECK: [[CARRIED:%.+]] = phi ptr
// CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 %{{.+}}, ptr align 4 [[CARRIED]],
// CHECK-NEXT: br label
mir.func @carried(%x: !big) {
  mir.br ^loop(%x : !big)
^loop(%a: !big):
  mir.br ^loop(%a : !big)
}

// CHECK-LABEL: @unrolling(
// CHECK: br label %b1, !llvm.loop ![[FULL:[0-9]+]]
mir.func @unrolling() {
  mir.br ^loop
^loop:
  mir.br ^loop unroll 0
}

// An element that is more aligned than its fields may be accessed whole.
// CHECK-LABEL: @aligned_elements(
// CHECK: [[ADDRESS:%.+]] = ptrtoint ptr %a0 to i64
// CHECK-NEXT: [[LOW:%.+]] = and i64 [[ADDRESS]], 15
// CHECK-NEXT: [[ALIGNED:%.+]] = icmp eq i64 [[LOW]], 0
// CHECK-NEXT: call void @llvm.assume(i1 [[ALIGNED]])
// CHECK-NEXT: ret void
mir.func kernel @aligned_elements(%a: !mir.disjoint_slice<!mir.adt<@Vector>>, %b: !mir.disjoint_slice<!mir.adt<@Plain>>, %c: !mir.disjoint_slice<f64>) {
  mir.return
}

// CHECK: @scalar_parameters(half %a0, double %a1, i128 %a2, ptr %a3, ptr %a4, ptr %a5)
// CHECK-SAME: "nvvm.cluster_dim"="2,1,1"
mir.func kernel @scalar_parameters(%h: f16, %d: f64, %w: si128, %f: !mir.fn<() -> ()>, %o: !mir.ref<!mir.dyn<"Any">>) attributes {launch_contract = #mir.launch_contract<cluster = [2, 1, 1]>} {
  mir.return
}

// An escaped name stays clear of every other.
// CHECK: define void @_a$2e$b()
// CHECK: define internal void @_a$2e$b$(){{.*}} cold
mir.func @"_a$2e$b"() {
  mir.call @a.b() : () -> ()
  mir.return
}
mir.func private @a.b() attributes {cold} {
  mir.return
}

// CHECK: ![[REQUEST:[0-9]+]] = !{!"llvm.loop.unroll.full"}
// CHECK-NEXT: ![[FULL]] = distinct !{![[FULL]], ![[REQUEST]]}
