// RUN: mir-opt %s --split-input-file --print-loops -o %t 2>&1 | filecheck %s --match-full-lines

// The header runs once more than the body. The inner loop's limit is known only by its range.
// CHECK:      @nested
// CHECK-NEXT: loop ^outer: depth 1; blocks ^outer, ^inner, ^latch
// CHECK-NEXT: latches ^latch; exits ^outer -> ^done
// CHECK-NEXT: counter %i from %zero by 3
// CHECK-NEXT: goes on while %i ult %ten
// CHECK-NEXT: trips: 5
// CHECK-NEXT: loop ^inner: depth 2; blocks ^inner
// CHECK-NEXT: latches ^inner; exits ^inner -> ^latch
// CHECK-NEXT: counter %j from %zero by 1
// CHECK-NEXT: goes on while %k ult %i
// CHECK-NEXT: trips: at most 9
mir.func @nested() {
  %zero = mir.constant 0 : ui8
  %one = mir.constant 1 : ui8
  %three = mir.constant 3 : ui8
  %ten = mir.constant 10 : ui8
  mir.br ^outer(%zero : ui8)
^outer(%i: ui8):
  %more = mir.cmp lt %i, %ten : ui8
  mir.cond_br %more, ^inner(%zero : ui8), ^done
^inner(%j: ui8):
  %k = mir.add %j, %one : ui8
  %enough = mir.cmp le %i, %k : ui8
  mir.cond_br %enough, ^latch, ^inner(%k : ui8)
^latch:
  %next = mir.add %i, %three : ui8
  mir.br ^outer(%next : ui8)
^done:
  mir.return
}

// Near misses. An even counter steps over 255 and wraps, and one that doubles is no counter.
// CHECK:      @never_ends
// CHECK-NEXT: loop ^loop: depth 1; blocks ^loop
// CHECK-NEXT: latches ^loop; exits ^loop -> ^done
// CHECK-NEXT: counter %i from %two by 2
// CHECK-NEXT: goes on while %next ult %most
// CHECK-NEXT: trips: unknown
mir.func @never_ends() {
  %two = mir.constant 2 : ui8
  %most = mir.constant 255 : ui8
  mir.br ^loop(%two, %two : ui8, ui8)
^loop(%i: ui8, %power: ui8):
  %next = mir.add %i, %two : ui8
  %doubled = mir.add %power, %power : ui8
  %more = mir.cmp lt %next, %most : ui8
  mir.cond_br %more, ^loop(%next, %doubled : ui8, ui8), ^done
^done:
  mir.return
}

// A test that some trips skip bounds nothing.
// CHECK:      @skipped_test
// CHECK-NEXT: loop ^loop: depth 1; blocks ^loop, ^test
// CHECK-NEXT: latches ^loop, ^test; exits ^test -> ^done
// CHECK-NEXT: counter %i from %nine by -1
// CHECK-NEXT: trips: unknown
mir.func @skipped_test(%skip: i1) {
  %nine = mir.constant 9 : si8
  %one = mir.constant 1 : si8
  mir.br ^loop(%nine : si8)
^loop(%i: si8):
  %next = mir.sub %i, %one : si8
  mir.cond_br %skip, ^loop(%next : si8), ^test
^test:
  %more = mir.cmp gt %next, %one : si8
  mir.cond_br %more, ^loop(%next : si8), ^done
^done:
  mir.return
}

// CHECK:      @two_entries
// CHECK-NEXT: irreducible: ^a -> ^b
// CHECK-NEXT: loop ^around: depth 1; blocks ^around, ^b, ^a
// CHECK-NEXT: latches ^b; exits none
// CHECK-NEXT: holds an irreducible cycle
// CHECK-NEXT: trips: unknown
// CHECK-NEXT: @pointers
mir.func @two_entries(%c: i1) {
  mir.br ^around
^around:
  mir.cond_br %c, ^a, ^b
^a:
  mir.br ^b
^b:
  mir.cond_br %c, ^a, ^around
}

// -----

// CHECK-NEXT: loop ^loop: depth 1; blocks ^loop
// CHECK-NEXT: latches ^loop; exits ^loop -> ^done
// CHECK-NEXT: counter %p from %first by 8
// CHECK-NEXT: counter %q from %first by %stride * 4
// CHECK-NEXT: goes on while %next ne %end
// CHECK-NEXT: trips: unknown
llvm.func @pointers(%first: !llvm.ptr, %end: !llvm.ptr, %stride: i64) {
  llvm.br ^loop(%first, %first : !llvm.ptr, !llvm.ptr)
^loop(%p: !llvm.ptr, %q: !llvm.ptr):
  %next = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, f32
  %below = llvm.getelementptr %q[%stride] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %last = llvm.icmp "eq" %next, %end : !llvm.ptr
  llvm.cond_br %last, ^done, ^loop(%next, %below : !llvm.ptr, !llvm.ptr)
^done:
  llvm.return
}

// A check is an exit, but the trips are those of a thread that passes it.
// CHECK:      @checked
// CHECK:      latches ^body; exits ^loop -> ^fail, ^body -> ^done
// CHECK-NEXT: counter %i from %zero by 1
// CHECK-NEXT: goes on while %i ult %eight
// CHECK-NEXT: goes on while %next slt %twenty
// CHECK-NEXT: trips: 20
llvm.func @checked() {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %eight = llvm.mlir.constant(8 : i32) : i32
  %twenty = llvm.mlir.constant(20 : i32) : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  %ok = llvm.icmp "ult" %i, %eight : i32
  llvm.cond_br %ok, ^body, ^fail
^body:
  %next = llvm.add %one, %i : i32
  %more = llvm.icmp "sgt" %twenty, %next : i32
  llvm.cond_br %more, ^loop(%next : i32), ^done
^fail:
  llvm.unreachable
^done:
  llvm.return
}
