// RUN: mir-opt %s --drop-unroll-hints | filecheck %s

// CHECK: llvm.cond_br %c, ^full, ^by_four{{$}}
// CHECK: llvm.cond_br %c, ^by_four, ^never{{$}}
// CHECK: llvm.br ^never {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}
llvm.func @f(%c: i1) {
  llvm.br ^full
^full:
  llvm.cond_br %c, ^full, ^by_four {loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}
^by_four:
  llvm.cond_br %c, ^by_four, ^never {loop_annotation = #llvm.loop_annotation<unroll = <count = 4 : i32>>}
^never:
  llvm.br ^never {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}
}

// A count of one asks for no copies, and a count of two does.
// CHECK: llvm.cond_br %c, ^once, ^twice {loop_annotation
// CHECK: llvm.br ^twice{{$}}
llvm.func @counts(%c: i1) {
  llvm.br ^once
^once:
  llvm.cond_br %c, ^once, ^twice {loop_annotation = #llvm.loop_annotation<unroll = <count = 1 : i32>>}
^twice:
  llvm.br ^twice {loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>>}
}
