// RUN: mir-opt %s -p 'split-huge-functions{size=5 piece=4}' --remarks 2> %t | filecheck %s
// RUN: filecheck %s --check-prefix=REMARK < %t
// RUN: mir-opt %s -p 'split-huge-functions{size=5 piece=4}' -t cubin -o %t

// A run gets its pointer in the right address space, its own constants, and a copy of the panic that it shares.
// CHECK-LABEL: llvm.func internal @straight_part0(
// CHECK-SAME: !llvm.ptr<1>
// CHECK-SAME: no_inline
// CHECK: llvm.mlir.constant(3 : i32)
// CHECK: llvm.load
// CHECK: llvm.cond_br
// CHECK: llvm.intr.trap
// CHECK: llvm.return

// CHECK-LABEL: llvm.func @straight(
// CHECK-NOT: llvm.intr.lifetime
// CHECK: %[[GLOBAL:[a-zA-Z0-9_]+]] = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
// CHECK-NEXT: %[[RESULTS:[a-zA-Z0-9_]+]] = llvm.call @straight_part0(%[[GLOBAL]], %ok)
// CHECK-NEXT: %[[Z:[a-zA-Z0-9_]+]] = llvm.extractvalue %[[RESULTS]][0]
// CHECK: llvm.cond_br
// CHECK: llvm.store %[[Z]], %slot
// CHECK-NEXT: llvm.return
// CHECK: llvm.intr.trap
// REMARK: remark: @straight has about 11 instructions, so it was split into 2 functions
llvm.func @straight(%p: !llvm.ptr, %ok: i1) attributes {nvvm.kernel} {
  %three = llvm.mlir.constant(3 : i32) : i32
  %slot = llvm.alloca %three x i32 : (i32) -> !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.cond_br %ok, ^second, ^failed
^second:
  %y = llvm.mul %x, %three : i32
  %z = llvm.xor %y, %x : i32
  llvm.cond_br %ok, ^third, ^failed
^third:
  llvm.store %z, %slot : i32, !llvm.ptr
  llvm.intr.lifetime.end %slot : !llvm.ptr
  llvm.return
^failed:
  llvm.intr.trap
  llvm.unreachable
}

// A run may lie in a loop, and a division is heavy enough to be one.
// CHECK-LABEL: llvm.func internal @in_a_loop_part0(
// CHECK: llvm.udiv
// CHECK-LABEL: llvm.func @in_a_loop(
// CHECK: ^loop(%x: i32):
// CHECK: llvm.call @in_a_loop_part0(%x, %n)
// CHECK: llvm.cond_br %more, ^loop
llvm.func @in_a_loop(%n: i32, %more: i1) {
  llvm.br ^loop(%n : i32)
^loop(%x: i32):
  %y = llvm.udiv %x, %n : i32
  llvm.cond_br %more, ^loop(%y : i32), ^done
^done:
  llvm.return
}

// Near misses.
// CHECK-NOT: _part
llvm.func @small(%x: i32) -> i32 {
  %a = llvm.add %x, %x : i32
  %b = llvm.add %a, %x : i32
  %c = llvm.add %b, %x : i32
  %d = llvm.add %c, %x : i32
  llvm.return %d : i32
}

llvm.func @two_ways_out(%x: i32, %early: i1) -> i32 {
  %a = llvm.add %x, %x : i32
  %b = llvm.add %a, %x : i32
  llvm.cond_br %early, ^done(%b : i32), ^more
^more:
  %c = llvm.add %b, %x : i32
  %d = llvm.add %c, %x : i32
  llvm.return %d : i32
^done(%result: i32):
  llvm.return %result : i32
}

llvm.func @volatile_assembly(%x: i32) -> i32 {
  llvm.inline_asm has_side_effects "", "" : () -> ()
  %y = llvm.udiv %x, %x : i32
  llvm.return %y : i32
}

llvm.func @gives_a_shared_pointer(%p: !llvm.ptr<3>, %x: i32) {
  %q = llvm.getelementptr %p[%x] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
  %y = llvm.udiv %x, %x : i32
  llvm.store %y, %q : i32, !llvm.ptr<3>
  llvm.return
}
