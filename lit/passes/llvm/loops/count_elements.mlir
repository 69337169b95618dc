// RUN: mir-opt %s --count-elements | filecheck %s

// The length is the count.
// CHECK-LABEL: @slice
// CHECK: %[[FACTOR:[0-9]+]] = llvm.mlir.constant(1 : i32)
// CHECK: %[[TERM:[0-9]+]] = llvm.mul %[[FACTOR]],
// CHECK-NEXT: %[[TOTAL:[0-9]+]] = llvm.add %{{[0-9]+}}, %[[TERM]]
// CHECK-NEXT: %[[NONE:[0-9]+]] = llvm.mlir.constant(0 : i32)
// CHECK-NEXT: llvm.br ^loop(%x, %[[NONE]] : !llvm.ptr, i32)
// CHECK-NEXT: ^loop(%at: !llvm.ptr, %[[COUNTER:[0-9]+]]: i32):
// CHECK: %[[ONE:[0-9]+]] = llvm.mlir.constant(1 : i32)
// CHECK-NEXT: %[[DONE:[0-9]+]] = llvm.add %[[COUNTER]], %[[ONE]]
// CHECK-NEXT: %[[TEST:[0-9]+]] = llvm.icmp "eq" %[[DONE]], %[[TOTAL]]
// CHECK-NEXT: llvm.cond_br %[[TEST]], ^done, ^loop(%next, %[[DONE]] :
llvm.func @slice(%x: !llvm.ptr, %length: i16) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %n = llvm.zext %length : i16 to i64
  %end = llvm.getelementptr %x[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %is_empty = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_empty, ^done, ^ahead
^ahead:
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i1
  %next = llvm.getelementptr %at[4] : (!llvm.ptr) -> !llvm.ptr, i8
  %test = llvm.icmp "eq" %next, %end : !llvm.ptr
  llvm.cond_br %test, ^done, ^loop(%next : !llvm.ptr)
^done:
  llvm.return
}

// Two trips an element, and a branch of the other sense.
// CHECK-LABEL: @halves
// CHECK: %[[FACTOR:[0-9]+]] = llvm.mlir.constant(2 : i32)
// CHECK: %[[TERM:[0-9]+]] = llvm.mul %[[FACTOR]],
// CHECK-NEXT: %[[TOTAL:[0-9]+]] = llvm.add %{{[0-9]+}}, %[[TERM]]
// CHECK-NEXT: %[[NONE:[0-9]+]] = llvm.mlir.constant(0 : i32)
// CHECK-NEXT: llvm.br ^loop(%x, %[[NONE]] : !llvm.ptr, i32)
// CHECK-NEXT: ^loop(%at: !llvm.ptr, %[[COUNTER:[0-9]+]]: i32):
// CHECK: %[[ONE:[0-9]+]] = llvm.mlir.constant(1 : i32)
// CHECK-NEXT: %[[DONE:[0-9]+]] = llvm.add %[[COUNTER]], %[[ONE]]
// CHECK-NEXT: %[[TEST:[0-9]+]] = llvm.icmp "ne" %[[DONE]], %[[TOTAL]]
// CHECK-NEXT: llvm.cond_br %[[TEST]], ^loop(%next, %[[DONE]] :
llvm.func @halves(%x: !llvm.ptr, %length: i16) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %n = llvm.zext %length : i16 to i64
  %end = llvm.getelementptr %x[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %is_empty = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_empty, ^done, ^ahead
^ahead:
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i1
  %next = llvm.getelementptr %at[2] : (!llvm.ptr) -> !llvm.ptr, i8
  %test = llvm.icmp "ne" %next, %end : !llvm.ptr
  llvm.cond_br %test, ^loop(%next : !llvm.ptr), ^done
^done:
  llvm.return
}

// It may make 2^31 trips or more.
// CHECK-LABEL: @long
// CHECK: ^loop(%at: !llvm.ptr):
// CHECK: llvm.cond_br %test,
llvm.func @long(%x: !llvm.ptr, %length: i32) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %n = llvm.zext %length : i32 to i64
  %end = llvm.getelementptr %x[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %is_empty = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_empty, ^done, ^ahead
^ahead:
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i1
  %next = llvm.getelementptr %at[4] : (!llvm.ptr) -> !llvm.ptr, i8
  %test = llvm.icmp "eq" %next, %end : !llvm.ptr
  llvm.cond_br %test, ^done, ^loop(%next : !llvm.ptr)
^done:
  llvm.return
}

// With a length of 0 it would not stop.
// CHECK-LABEL: @unguarded
// CHECK: ^loop(%at: !llvm.ptr):
// CHECK: llvm.cond_br %test,
llvm.func @unguarded(%x: !llvm.ptr, %length: i16) {
  %n = llvm.zext %length : i16 to i64
  %end = llvm.getelementptr %x[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i1
  %next = llvm.getelementptr %at[4] : (!llvm.ptr) -> !llvm.ptr, i8
  %test = llvm.icmp "eq" %next, %end : !llvm.ptr
  llvm.cond_br %test, ^done, ^loop(%next : !llvm.ptr)
^done:
  llvm.return
}

// It may step over the end.
// CHECK-LABEL: @uneven
// CHECK: ^loop(%at: !llvm.ptr):
// CHECK: llvm.cond_br %test,
llvm.func @uneven(%x: !llvm.ptr, %length: i16) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %n = llvm.zext %length : i16 to i64
  %end = llvm.getelementptr %x[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %is_empty = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_empty, ^done, ^ahead
^ahead:
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i1
  %next = llvm.getelementptr %at[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %test = llvm.icmp "eq" %next, %end : !llvm.ptr
  llvm.cond_br %test, ^done, ^loop(%next : !llvm.ptr)
^done:
  llvm.return
}

// This test is made a step earlier.
// CHECK-LABEL: @early
// CHECK: ^loop(%at: !llvm.ptr):
// CHECK: llvm.cond_br %test,
llvm.func @early(%x: !llvm.ptr, %length: i16) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %n = llvm.zext %length : i16 to i64
  %end = llvm.getelementptr %x[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %is_empty = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_empty, ^done, ^ahead
^ahead:
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i1
  %next = llvm.getelementptr %at[4] : (!llvm.ptr) -> !llvm.ptr, i8
  %test = llvm.icmp "eq" %at, %end : !llvm.ptr
  llvm.cond_br %test, ^done, ^loop(%next : !llvm.ptr)
^done:
  llvm.return
}

// This one would also end it where the address wraps.
// CHECK-LABEL: @ordered
// CHECK: ^loop(%at: !llvm.ptr):
// CHECK: llvm.cond_br %test,
llvm.func @ordered(%x: !llvm.ptr, %length: i16) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %n = llvm.zext %length : i16 to i64
  %end = llvm.getelementptr %x[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %is_empty = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_empty, ^done, ^ahead
^ahead:
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i1
  %next = llvm.getelementptr %at[4] : (!llvm.ptr) -> !llvm.ptr, i8
  %test = llvm.icmp "uge" %next, %end : !llvm.ptr
  llvm.cond_br %test, ^done, ^loop(%next : !llvm.ptr)
^done:
  llvm.return
}

// LLVM would not unroll a loop with two ends.
// CHECK-LABEL: @searches
// CHECK: ^loop(%at: !llvm.ptr):
// CHECK: llvm.cond_br %test,
llvm.func @searches(%x: !llvm.ptr, %length: i16) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %n = llvm.zext %length : i16 to i64
  %end = llvm.getelementptr %x[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %is_empty = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_empty, ^done, ^ahead
^ahead:
  llvm.br ^loop(%x : !llvm.ptr)
^loop(%at: !llvm.ptr):
  %value = llvm.load %at : !llvm.ptr -> i1
  llvm.cond_br %value, ^done, ^latch
^latch:
  %next = llvm.getelementptr %at[4] : (!llvm.ptr) -> !llvm.ptr, i8
  %test = llvm.icmp "eq" %next, %end : !llvm.ptr
  llvm.cond_br %test, ^done, ^loop(%next : !llvm.ptr)
^done:
  llvm.return
}
