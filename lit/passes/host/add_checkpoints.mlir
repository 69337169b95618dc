// RUN: mir-opt %s --host-add-checkpoints | filecheck %s

// A small frame, here the largest, is checked after it is made.
// CHECK-LABEL: llvm.func @small() attributes {no_unwind, passthrough = {{\[\[}}"frame-pointer", "all"], ["disable-tail-calls", "true"]]} {
// CHECK: llvm.alloca
// CHECK-NEXT: llvm.call @xmir.enter_function()
// CHECK-NEXT: llvm.return
llvm.func @small() attributes {always_inline, memory_effects = #llvm.memory_effects<other = none>} {
  %count = llvm.mlir.constant(4091 : i32) : i32
  %slot = llvm.alloca %count x i32 : (i32) -> !llvm.ptr
  llvm.return
}

// CHECK-LABEL: llvm.func @large
// CHECK-NEXT: llvm.call @xmir.enter_function()
// CHECK-NEXT: %[[BYTES:.*]] = llvm.mlir.constant(16485 : i64)
// CHECK-NEXT: llvm.call @xmir.reserve_stack(%[[BYTES]])
llvm.func @large() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %first = llvm.alloca %one x !llvm.array<16384 x i8> {alignment = 64 : i64} : (i32) -> !llvm.ptr
  %second = llvm.alloca %one x i32 {alignment = 1 : i64} : (i32) -> !llvm.ptr
  llvm.return
}

// A slot outside the entry block is made each time. No size counts for more than 2^62 bytes.
// CHECK-LABEL: llvm.func @later
// CHECK-NEXT: llvm.call @xmir.enter_function()
// CHECK-NEXT: llvm.mlir.constant(4611686018427387904 : i64)
// CHECK: ^later:
// CHECK: llvm.call @xmir.reserve_stack(
llvm.func @later() {
  %most = llvm.mlir.constant(-1 : i64) : i64
  %huge = llvm.alloca %most x i8 : (i64) -> !llvm.ptr
  llvm.br ^later
^later:
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i8 : (i32) -> !llvm.ptr
  llvm.return
}

// The size is computed where it cannot wrap.
// CHECK-LABEL: llvm.func @unknown_size
// CHECK-NEXT: llvm.call @xmir.enter_function()
// CHECK-NEXT: %[[COUNT:.*]] = llvm.zext %count : i64 to i128
// CHECK-NEXT: %[[EACH:.*]] = llvm.mlir.constant(8 : i128)
// CHECK-NEXT: %[[DATA:.*]] = llvm.mul %[[COUNT]], %[[EACH]]
// CHECK-NEXT: %[[PADDING:.*]] = llvm.mlir.constant(24 : i128)
// CHECK-NEXT: %[[TOTAL:.*]] = llvm.add %[[DATA]], %[[PADDING]]
// CHECK-NEXT: %[[LIMIT:.*]] = llvm.mlir.constant(4611686018427387904 : i128)
// CHECK-NEXT: %[[HUGE:.*]] = llvm.icmp "ugt" %[[TOTAL]], %[[LIMIT]]
// CHECK-NEXT: %[[CAPPED:.*]] = llvm.select %[[HUGE]], %[[LIMIT]], %[[TOTAL]]
// CHECK-NEXT: %[[WORD:.*]] = llvm.trunc %[[CAPPED]]
// CHECK-NEXT: llvm.call @xmir.reserve_stack(%[[WORD]])
// CHECK-NEXT: llvm.alloca
llvm.func @unknown_size(%count: i64) {
  %slot = llvm.alloca %count x f64 : (i64) -> !llvm.ptr
  llvm.return
}

// A cycle with two entries is no loop, but can be endless too.
// CHECK-LABEL: llvm.func @cycle
// CHECK-NEXT: %[[WORKER:.*]] = llvm.call @xmir.enter_function()
// CHECK: %[[FUEL:.*]] = llvm.mlir.constant(1 : i64)
// CHECK-NEXT: llvm.call @xmir.burn(%[[WORKER]], %[[FUEL]])
// CHECK-NEXT: llvm.br
// CHECK-NOT: @xmir.burn(
llvm.func @cycle(%c: i1) {
  llvm.cond_br %c, ^one, ^other
^one:
  llvm.br ^other
^other:
  llvm.br ^one
}

// A near miss: a branch to an earlier block that closes no cycle.
// CHECK-LABEL: llvm.func @no_cycle
// CHECK-NOT: llvm.call @xmir.burn
// CHECK: llvm.func @xmir.enter_function
llvm.func @no_cycle() {
  llvm.br ^first
^second:
  llvm.return
^first:
  llvm.br ^second
}
