// RUN: mir-opt %s --merge-latches | filecheck %s

// CHECK-LABEL: @continues(
// CHECK: [[TOP:\^[a-zA-Z0-9_]+]](%i: i32):
// CHECK: llvm.cond_br %skip, [[LATCH:\^[a-zA-Z0-9_]+]](%i : i32), ^rest{{$}}
// CHECK: llvm.cond_br %more, [[LATCH]](%next : i32), ^done{{$}}
// CHECK-NEXT: [[LATCH]]([[PASSED:%[a-zA-Z0-9_]+]]: i32):
// CHECK-NEXT: llvm.br [[TOP]]([[PASSED]] : i32) {loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>>}
llvm.func @continues(%p: !llvm.ptr, %n: i32) {
  llvm.br ^top(%n : i32)
^top(%i: i32):
  %skip = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.cond_br %skip, ^top(%i : i32), ^rest {loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>>}
^rest:
  %next = llvm.add %i, %n : i32
  %more = llvm.icmp "ne" %next, %n : i32
  llvm.cond_br %more, ^top(%next : i32), ^done {loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>>}
^done:
  llvm.return
}

// CHECK-LABEL: @one_latch(
// CHECK: llvm.cond_br %again, ^top, ^done
llvm.func @one_latch(%p: !llvm.ptr) {
  llvm.br ^top
^top:
  %again = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.cond_br %again, ^top, ^done
^done:
  llvm.return
}

// Two loops share this header, and each keeps its own hint.
// CHECK-LABEL: @different_hints(
// CHECK: llvm.cond_br %inner, ^top, ^rest {loop_annotation
// CHECK: llvm.cond_br %outer, ^top, ^done
llvm.func @different_hints(%p: !llvm.ptr) {
  llvm.br ^top
^top:
  %inner = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.cond_br %inner, ^top, ^rest {loop_annotation = #llvm.loop_annotation<unroll = <count = 2 : i32>>}
^rest:
  %outer = llvm.load volatile %p : !llvm.ptr -> i1
  llvm.cond_br %outer, ^top, ^done
^done:
  llvm.return
}
