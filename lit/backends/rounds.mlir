// RUN: mir-opt %s --llvm-simplify | filecheck %s --check-prefix=FIRST
// RUN: mir-opt %s --llvm-simplify | mir-opt --llvm-optimize | filecheck %s --check-prefix=SECOND
// RUN: mir-opt %s -t llvm-opt --fp-contract fast --no-line-info --mlir-print-ir-after-all 2> %t | filecheck %s --check-prefix=TEXT
// RUN: filecheck %s --check-prefix=ROAD < %t

// The first round inlines, and leaves the loop.
// FIRST: llvm.optimizer_rounds = 1
// FIRST-NOT: llvm.call
// FIRST: llvm.cond_br

// The second unrolls it.
// SECOND: llvm.optimizer_rounds = 2
// SECOND-NOT: llvm.cond_br
// SECOND-COUNT-9: llvm.store volatile
// SECOND-NOT: llvm.cond_br

// TEXT: define ptx_kernel void @k(
// TEXT-NOT: !dbg
// TEXT: fmul contract float
// TEXT-COUNT-9: store volatile

// The passes on loops lie between the rounds.
// ROAD: (llvm-simplify)
// ROAD: (choose-unrolling)
// ROAD: (llvm-optimize)
// ROAD: (sink-below-checks)
// ROAD: (repair-sign-shifts)

llvm.func internal @square(%x: f32) -> f32 {
  %y = llvm.fmul %x, %x : f32
  llvm.return %y : f32
}

llvm.func @k(%p: !llvm.ptr, %x: f32) attributes {nvvm.kernel} {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %nine = llvm.mlir.constant(9 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  %y = llvm.call @square(%x) : (f32) -> f32
  llvm.store volatile %y, %p : f32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  %more = llvm.icmp "ult" %next, %nine : i32
  llvm.cond_br %more, ^loop(%next : i32), ^done
^done:
  llvm.return
}
