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
