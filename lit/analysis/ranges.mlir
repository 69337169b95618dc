// RUN: mir-opt %s --split-input-file --print-ranges -o %t 2>&1 | filecheck %s --match-full-lines

// CHECK-LABEL: @arithmetic
// CHECK: %tid: [0, 1023]
// CHECK: %scaled: [0, 4092]
// CHECK: %below: [-4, 1019]
// CHECK: %exact: [0, 1019]
// CHECK: %byte: any
// CHECK: %signed: [-128, 127]
// CHECK: %quarter: [0, 255]
// CHECK: %rest: [0, 3]
mir.func @arithmetic(%x: ui32) {
  %tid = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %four = mir.constant 4 : ui32
  %scaled = mir.mul %tid, %four : ui32
  %below = mir.sub %tid, %four : ui32
  %exact = mir.sub unchecked %tid, %four : ui32
  %byte = mir.int_cast %tid : ui32 to si8
  %signed = mir.int_cast %byte : si8 to ui32
  %quarter = mir.div %tid, %four : ui32
  %rest = mir.rem %x, %four : ui32
  mir.return
}

// A condition holds only below its branch, and an assertion only after itself.
// CHECK-LABEL: @conditions
// CHECK: %inside: [1, 10]
// CHECK: %again: 1
// CHECK: ^impossible: never runs
// CHECK: %merged: any
// CHECK: %before: any
// CHECK: %after: [1, 10]
// CHECK: %assumed: [10, 255]
mir.func @conditions(%x: ui8, %y: ui8, %z: ui8) {
  %one = mir.constant 1 : ui8
  %ten = mir.constant 10 : ui8
  %small = mir.cmp lt %x, %ten : ui8
  %ordered = mir.cmp lt %y, %z : ui8
  %both = mir.and %small, %ordered : i1
  mir.cond_br %both, ^then, ^merge
^then:
  %inside = mir.add %x, %one : ui8
  %again = mir.cmp ge %z, %y : ui8
  mir.cond_br %again, ^merge, ^impossible
^impossible:
  mir.br ^merge
^merge:
  %merged = mir.add %x, %one : ui8
  %before = mir.mul %x, %one : ui8
  mir.assert %small, "too large"
  %after = mir.add %x, %one : ui8
  %low = mir.cmp lt %y, %ten : ui8
  %high = mir.not %low : i1
  mir.intrinsic "assume"(%high) : (i1) -> ()
  %assumed = mir.mul %y, %one : ui8
  mir.return
}

// CHECK-LABEL: @cases
// CHECK: %seven: 7
// CHECK: %other: [1, 255]
mir.func @cases(%x: ui8) {
  mir.switch %x : ui8 [0: ^done, 7: ^case(%x : ui8), default: ^default(%x : ui8)]
^case(%seven: ui8):
  mir.br ^done
^default(%other: ui8):
  mir.br ^done
^done:
  mir.return
}

// The trips bound a sum of bounded steps. Any other may wrap.
// CHECK-LABEL: @loop
// CHECK: %i: [0, 1023]
// CHECK-NEXT: %sum: [0, 1047552]
// CHECK-NEXT: %wraps: any
// CHECK: %next: [1, 1023]
mir.func @loop(%x: ui32) {
  %n = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  %zero = mir.constant 0 : ui32
  %one = mir.constant 1 : ui32
  mir.br ^loop(%zero, %zero, %zero : ui32, ui32, ui32)
^loop(%i: ui32, %sum: ui32, %wraps: ui32):
  %more = mir.cmp lt %i, %n : ui32
  mir.cond_br %more, ^body, ^done
^body:
  %next = mir.add %i, %one : ui32
  %total = mir.add %sum, %i : ui32
  %any = mir.add %wraps, %x : ui32
  mir.br ^loop(%next, %total, %any : ui32, ui32, ui32)
^done:
  mir.return
}

// -----

// CHECK-LABEL: @promises
// CHECK: %n: [0, 99]
// CHECK: %tid: [0, 255]
// CHECK: %wraps: any
// CHECK: %unsigned: [1, 255]
// CHECK: %signed: [-127, 127]
// CHECK: %least: [0, 99]
// CHECK: %most: [0, 127]
// CHECK: %zeros: [0, 255]
// CHECK: %sign: [-128, 127]
// CHECK: %shifted: [-64, 63]
// CHECK: %halved: [0, 127]
// CHECK: %frozen: any
llvm.func @promises(%n: i8 {llvm.range = #llvm.constant_range<i8, 0, 100>}, %x: i8) {
  %tid = nvvm.read.ptx.sreg.tid.x range <i32, 0, 256> : i32
  %one = llvm.mlir.constant(1 : i8) : i8
  %wraps = llvm.add %x, %one : i8
  %unsigned = llvm.add %x, %one overflow<nuw> : i8
  %signed = llvm.add %x, %one overflow<nsw> : i8
  %least = llvm.intr.umin(%x, %n) : (i8, i8) -> i8
  %most = llvm.call_intrinsic "llvm.smax.i8"(%x, %n) : (i8, i8) -> i8
  %zeros = llvm.zext %x : i8 to i32
  %sign = llvm.sext %x : i8 to i32
  %shifted = llvm.ashr %x, %one : i8
  %halved = llvm.lshr %x, %one : i8
  // The operand may be poison, which becomes any value.
  %frozen = llvm.freeze %unsigned : i8
  llvm.return
}

// One unsigned test of `x - 5` bounds `x` on both sides.
// CHECK-LABEL: @shifted_test
// CHECK: %inside: [5, 14]
llvm.func @shifted_test(%x: i32) {
  %minus = llvm.mlir.constant(-5 : i32) : i32
  %ten = llvm.mlir.constant(10 : i32) : i32
  %shifted = llvm.add %x, %minus : i32
  %ok = llvm.icmp "ult" %shifted, %ten : i32
  llvm.intr.assume %ok : i1
  %inside = llvm.zext %x : i32 to i64
  llvm.return
}

// LLVM's form of `for i in 0..n`. Without the test ahead, `n` may be 0 and the counter runs round.
// CHECK-LABEL: @until_equal
// CHECK: %i: [0, 998]
// CHECK: %unguarded: any
llvm.func @until_equal(%n: i32 {llvm.range = #llvm.constant_range<i32, 0, 1000>}) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %empty = llvm.icmp "eq" %n, %zero : i32
  llvm.cond_br %empty, ^between, ^loop(%zero : i32)
^loop(%i: i32):
  %next = llvm.add %i, %one : i32
  %last = llvm.icmp "eq" %next, %n : i32
  llvm.cond_br %last, ^between, ^loop(%next : i32)
^between:
  llvm.br ^second(%zero : i32)
^second(%unguarded: i32):
  %following = llvm.add %unguarded, %one : i32
  %over = llvm.icmp "eq" %following, %n : i32
  llvm.cond_br %over, ^done, ^second(%following : i32)
^done:
  llvm.return
}

// A counter that moves by 4 meets a multiple of 4, and may step over any other limit.
// CHECK-LABEL: @unrolled
// CHECK: %i: [0, 992]
// CHECK: %stepping_over: any
llvm.func @unrolled(%n: i32 {llvm.range = #llvm.constant_range<i32, 4, 1000>}) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %mask = llvm.mlir.constant(-4 : i32) : i32
  %whole = llvm.and %n, %mask : i32
  llvm.br ^loop(%zero : i32)
^loop(%i: i32):
  %next = llvm.add %i, %four : i32
  %last = llvm.icmp "eq" %next, %whole : i32
  llvm.cond_br %last, ^second(%zero : i32), ^loop(%next : i32)
^second(%stepping_over: i32):
  %following = llvm.add %stepping_over, %four : i32
  %over = llvm.icmp "eq" %following, %n : i32
  llvm.cond_br %over, ^done, ^second(%following : i32)
^done:
  llvm.return
}
