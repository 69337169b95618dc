// RUN: mir-opt %s --check-unrolling --remarks --split-input-file --verify-diagnostics -o %t

// Near misses: copies that multiply to the limit, a loop that is not unrolled around one that is, and a factor
// that exceeds the trips.
llvm.func @at_the_limit(%p: !llvm.ptr, %unknown: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %rows = llvm.mlir.constant(64 : i32) : i32
  llvm.br ^outer(%zero : i32)
^outer(%i: i32):
  llvm.br ^inner(%zero : i32)
^inner(%j: i32):
  llvm.store volatile %j, %p : i32, !llvm.ptr
  %next_j = llvm.add %j, %one : i32
  %more_j = llvm.icmp "ult" %next_j, %unknown : i32
  llvm.cond_br %more_j, ^inner(%next_j : i32), ^latch {loop_annotation = #llvm.loop_annotation<unroll = <count = 64 : i32>>}
^latch:
  %next_i = llvm.add %i, %one : i32
  %more_i = llvm.icmp "ult" %next_i, %rows : i32
  llvm.cond_br %more_i, ^outer(%next_i : i32), ^done {loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}
^done:
  llvm.return
}
llvm.func @only_inner(%p: !llvm.ptr, %unknown: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %rows = llvm.mlir.constant(5000 : i32) : i32
  %columns = llvm.mlir.constant(4096 : i32) : i32
  llvm.br ^outer(%zero : i32)
^outer(%i: i32):
  llvm.br ^inner(%zero : i32)
^inner(%j: i32):
  llvm.store volatile %j, %p : i32, !llvm.ptr
  %next_j = llvm.add %j, %one : i32
  %more_j = llvm.icmp "ult" %next_j, %columns : i32
  llvm.cond_br %more_j, ^inner(%next_j : i32), ^latch {loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}
^latch:
  %next_i = llvm.add %i, %one : i32
  %more_i = llvm.icmp "ult" %next_i, %rows : i32
  llvm.cond_br %more_i, ^outer(%next_i : i32), ^done
^done:
  llvm.return
}
llvm.func @few_trips(%p: !llvm.ptr, %unknown: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %rows = llvm.mlir.constant(2 : i32) : i32
  %columns = llvm.mlir.constant(5000 : i32) : i32
  llvm.br ^outer(%zero : i32)
^outer(%i: i32):
  llvm.br ^inner(%zero : i32)
^inner(%j: i32):
  llvm.store volatile %j, %p : i32, !llvm.ptr
  %next_j = llvm.add %j, %one : i32
  %more_j = llvm.icmp "ult" %next_j, %columns : i32
  llvm.cond_br %more_j, ^inner(%next_j : i32), ^latch {loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>>}
^latch:
  %next_i = llvm.add %i, %one : i32
  %more_i = llvm.icmp "ult" %next_i, %rows : i32
  llvm.cond_br %more_i, ^outer(%next_i : i32), ^done {loop_annotation = #llvm.loop_annotation<unroll = <count = 5000 : i32>>}
^done:
  llvm.return
}

// -----

llvm.func @past_the_limit(%p: !llvm.ptr, %unknown: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^outer(%zero : i32)
^outer(%i: i32):
  llvm.br ^inner(%zero : i32)
^inner(%j: i32):
  llvm.store volatile %j, %p : i32, !llvm.ptr
  %next_j = llvm.add %j, %one : i32
  %more_j = llvm.icmp "ult" %next_j, %unknown : i32
  // expected-error @below {{unrolling would make more than 4,096 copies of this loop's body}}
  llvm.cond_br %more_j, ^inner(%next_j : i32), ^latch {loop_annotation = #llvm.loop_annotation<unroll = <count = 2049 : i32>>}
^latch:
  %next_i = llvm.add %i, %one : i32
  %more_i = llvm.icmp "ult" %next_i, %unknown : i32
  // expected-note @below {{it is inside this unrolled loop}}
  llvm.cond_br %more_i, ^outer(%next_i : i32), ^done {loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>>}
^done:
  llvm.return
}

// -----

// A loop without a hint is copied with the one around it.
llvm.func @plain_inner(%p: !llvm.ptr, %unknown: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %rows = llvm.mlir.constant(4096 : i32) : i32
  llvm.br ^outer(%zero : i32)
^outer(%i: i32):
  llvm.br ^inner(%zero : i32)
^inner(%j: i32):
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  llvm.store volatile %j, %p : i32, !llvm.ptr
  %next_j = llvm.add %j, %one : i32
  %more_j = llvm.icmp "ult" %next_j, %unknown : i32
  llvm.cond_br %more_j, ^inner(%next_j : i32), ^latch
^latch:
  %next_i = llvm.add %i, %one : i32
  %more_i = llvm.icmp "ult" %next_i, %rows : i32
  // expected-error @below {{unrolling would make more than 262,144 instructions in one function}}
  llvm.cond_br %more_i, ^outer(%next_i : i32), ^done {loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}
^done:
  llvm.return
}

// -----

// expected-remark @below {{'check-unrolling' left @still_text alone}}
llvm.func @still_text(%p: !llvm.ptr) -> i64 {
  "llvm.unread"() <{reason = "why", words = [], definitions = [], lines = [
    "define i64 @still_text(ptr %p) {", "  %address = ptrtoaddr ptr %p to i64", "  ret i64 %address", "}"
  ]}> : () -> ()
}
llvm.func @hinted() {
  llvm.br ^loop
^loop:
  llvm.br ^loop {loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>>}
}
