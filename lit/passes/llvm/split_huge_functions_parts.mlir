// RUN: mir-opt %s -p 'split-huge-functions{size=5 piece=40}' | filecheck %s

llvm.mlir.global internal @tile() {addr_space = 3 : i32} : i32
llvm.func @two_runs_part0()

// Parts come in order, under names that are free. A division by a constant is light.
// CHECK-LABEL: llvm.func internal @two_runs_part1(
// CHECK-SAME: attributes {convergent, no_inline, no_unwind, passthrough = ["optsize"]}
// CHECK: llvm.sdiv
// CHECK-LABEL: llvm.func internal @two_runs_part2(
// CHECK: llvm.udiv
// CHECK-NEXT: llvm.srem
// CHECK-LABEL: llvm.func @two_runs(
// CHECK: [[FIRST:%.+]] = llvm.call @two_runs_part1(%x)
// CHECK-NEXT: [[A:%.+]] = llvm.extractvalue [[FIRST]]{{\[}}0]
// CHECK: llvm.call @two_runs_part2([[A]], %x)
// CHECK-NOT: ^unreached
// CHECK: llvm.return
llvm.func @two_runs(%x: i32) -> i32 {
  %seven = llvm.mlir.constant(7 : i32) : i32
  %a = llvm.sdiv %x, %x : i32
  %b = llvm.udiv %a, %seven : i32
  %c = llvm.srem %b, %x : i32
  llvm.br ^done
^unreached:
  llvm.br ^done
^done:
  llvm.return %c : i32
}

// Only a pointer that is surely to global or to shared memory is passed as one.
// CHECK-LABEL: llvm.func internal @spaces_part0(
// CHECK-SAME: %{{[a-z0-9_]+}}: !llvm.ptr, [[SHARED:%[a-z0-9_]+]]: !llvm.ptr<3>, %{{[a-z0-9_]+}}: !llvm.ptr, %{{[a-z0-9_]+}}: f32) attributes
// CHECK-NEXT: [[GENERIC:%.+]] = llvm.addrspacecast [[SHARED]] : !llvm.ptr<3> to !llvm.ptr
// CHECK: llvm.store [[GENERIC]],
// CHECK-LABEL: llvm.func @spaces(
llvm.func @spaces(%by_value: !llvm.ptr {llvm.byval = i64}, %global: !llvm.ptr, %c: i1, %x: f32) attributes {nvvm.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %shared = llvm.addrspacecast %tile : !llvm.ptr<3> to !llvm.ptr
  %either = llvm.select %c, %shared, %global : i1, !llvm.ptr
  // No run holds a slot.
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %same = llvm.icmp "eq" %by_value, %shared : !llvm.ptr
  llvm.store %shared, %either : !llvm.ptr, !llvm.ptr
  %y = llvm.fdiv %x, %x : f32
  llvm.return
}

// A panic that only this run reaches moves with it. One that others reach too is copied, with its arguments.
// CHECK-LABEL: llvm.func internal @panics_part0(
// CHECK-COUNT-2: llvm.unreachable
// CHECK-LABEL: llvm.func @panics(
// CHECK-NOT: ^own
// CHECK: ^common(
llvm.func @panics(%x: i32, %ok: i1, %p: !llvm.ptr) {
  llvm.cond_br %ok, ^second, ^own
^second:
  llvm.cond_br %ok, ^third, ^common(%x : i32)
^third:
  %y = llvm.urem %x, %x : i32
  llvm.cond_br %ok, ^done, ^common(%y : i32)
^done:
  llvm.return
^own:
  llvm.unreachable
^common(%code: i32):
  llvm.store %code, %p : i32, !llvm.ptr
  llvm.unreachable
}

// Near misses: a slot that is made late, and an intrinsic of which nothing is known.
// CHECK-NOT: _part
llvm.func @late_slot(%x: i32) {
  %y = llvm.udiv %x, %x : i32
  llvm.br ^late
^late:
  %slot = llvm.alloca %y x i32 : (i32) -> !llvm.ptr
  llvm.return
}
llvm.func @unknown_intrinsic(%x: i32) {
  %y = llvm.udiv %x, %x : i32
  llvm.call_intrinsic "llvm.nvvm.unheard.of"() : () -> ()
  llvm.return
}
