// RUN: mir-opt %s --check-unrolling --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: @at_the_limit
// CHECK: unroll = <full = true>>}
llvm.func @at_the_limit(%p: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %end = llvm.mlir.constant(4096 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  llvm.store volatile %i, %p : i32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %end : i32
  llvm.cond_br %more, ^loop(%next : i32), ^done {loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}
^done:
  llvm.return
}

// CHECK-LABEL: @not_constant
llvm.func @not_constant(%p: !llvm.ptr, %end: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  llvm.store volatile %i, %p : i32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %end : i32
  llvm.cond_br %more, ^loop(%next : i32), ^done {loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}
^done:
  llvm.return
}

// -----

llvm.func @past_the_limit(%p: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %end = llvm.mlir.constant(4097 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  llvm.store volatile %i, %p : i32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %end : i32
  // expected-error @below {{unrolling would make more than 4,096 copies of this loop's body}}
  llvm.cond_br %more, ^loop(%next : i32), ^done {loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}
^done:
  llvm.return
}

// -----

llvm.func @by_a_factor(%p: !llvm.ptr, %end: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  llvm.store volatile %i, %p : i32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %end : i32
  // expected-error @below {{unrolling would make more than 4,096 copies of this loop's body}}
  llvm.cond_br %more, ^loop(%next : i32), ^done {loop_annotation = #llvm.loop_annotation<unroll = <count = 4097 : i32>>}
^done:
  llvm.return
}
