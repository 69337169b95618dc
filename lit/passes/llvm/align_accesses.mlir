// RUN: mir-opt %s --split-input-file --align-accesses | filecheck %s

// The first pointer moves by 16 bytes, and the second by 12.
// CHECK-LABEL: @advancing
// CHECK: llvm.load %quad {alignment = 16
// CHECK: llvm.load %z {alignment = 8
// CHECK: llvm.load %triple {alignment = 4
// CHECK: llvm.load %third {alignment = 4
llvm.func @advancing(%p: !llvm.ptr {llvm.align = 64 : i64}, %again: i1) {
  llvm.br ^loop(%p, %p : !llvm.ptr, !llvm.ptr)
^loop(%quad: !llvm.ptr, %triple: !llvm.ptr):
  %a = llvm.load %quad {alignment = 4 : i64} : !llvm.ptr -> f32
  %z = llvm.getelementptr %quad[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %b = llvm.load %z {alignment = 4 : i64} : !llvm.ptr -> f32
  %c = llvm.load %triple {alignment = 4 : i64} : !llvm.ptr -> f32
  %third = llvm.getelementptr %triple[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %d = llvm.load %third {alignment = 4 : i64} : !llvm.ptr -> f32
  %next_quad = llvm.getelementptr %quad[16] : (!llvm.ptr) -> !llvm.ptr, i8
  %next_triple = llvm.getelementptr %triple[12] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.cond_br %again, ^loop(%next_quad, %next_triple : !llvm.ptr, !llvm.ptr), ^exit
^exit:
  llvm.return
}

// The width is even, but the loads come before that is known.
// CHECK-LABEL: @rows
// CHECK: llvm.load %any {alignment = 4
// CHECK: llvm.store %x, %first {alignment = 8
// CHECK: llvm.store %y, %second {alignment = 4
llvm.func @rows(%p: !llvm.ptr {llvm.align = 16 : i64}, %row: i64, %width: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %any = llvm.getelementptr %p[%width] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %beside = llvm.getelementptr %any[1] : (!llvm.ptr) -> !llvm.ptr, f32
  %x = llvm.load %any {alignment = 4 : i64} : !llvm.ptr -> f32
  %y = llvm.load %beside {alignment = 4 : i64} : !llvm.ptr -> f32
  %odd = llvm.and %width, %one : i64
  %even = llvm.icmp "eq" %odd, %zero : i64
  llvm.intr.assume %even : i1
  %start = llvm.mul %row, %width : i64
  %first = llvm.getelementptr %p[%start] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %next = llvm.add %start, %one : i64
  %second = llvm.getelementptr %p[%next] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  llvm.store %x, %first {alignment = 4 : i64} : f32, !llvm.ptr
  llvm.store %y, %second {alignment = 4 : i64} : f32, !llvm.ptr
  llvm.return
}

// -----

// CHECK: @tile() {{.*}}alignment = 16
// CHECK: @alone() {{.*}}alignment = 4
llvm.mlir.global internal @tile() {addr_space = 3 : i32, alignment = 4 : i64} : !llvm.array<49136 x i8>
llvm.mlir.global internal @alone() {addr_space = 3 : i32, alignment = 4 : i64} : !llvm.array<12 x i8>

// CHECK-LABEL: @own_memory
// CHECK: llvm.alloca {{.*}}alignment = 16
// CHECK: llvm.load %tile {alignment = 16
// CHECK: llvm.store %x, %slot {alignment = 16
// CHECK: llvm.store %y, %target {alignment = 4
llvm.func @own_memory() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<64 x i8> {alignment = 4 : i64} : (i32) -> !llvm.ptr
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  %alone = llvm.mlir.addressof @alone : !llvm.ptr<3>
  %source = llvm.getelementptr %tile[1] : (!llvm.ptr<3>) -> !llvm.ptr<3>, f32
  %target = llvm.getelementptr %slot[2] : (!llvm.ptr) -> !llvm.ptr, f32
  %x = llvm.load %tile {alignment = 4 : i64} : !llvm.ptr<3> -> f32
  %y = llvm.load %source {alignment = 4 : i64} : !llvm.ptr<3> -> f32
  llvm.store %x, %slot {alignment = 4 : i64} : f32, !llvm.ptr
  llvm.store %y, %target {alignment = 4 : i64} : f32, !llvm.ptr
  llvm.store %y, %alone {alignment = 4 : i64} : f32, !llvm.ptr<3>
  llvm.return
}

// -----

// These fill the 48 KiB that a block may have, and leave no room for padding.
// CHECK: @full() {{.*}}alignment = 4
llvm.mlir.global internal @flag() {addr_space = 3 : i32, alignment = 4 : i64} : !llvm.array<4 x i8>
llvm.mlir.global internal @full() {addr_space = 3 : i32, alignment = 4 : i64} : !llvm.array<49148 x i8>

llvm.func @no_room() {
  %full = llvm.mlir.addressof @full : !llvm.ptr<3>
  %beside = llvm.getelementptr %full[1] : (!llvm.ptr<3>) -> !llvm.ptr<3>, f32
  %x = llvm.load %full {alignment = 4 : i64} : !llvm.ptr<3> -> f32
  %y = llvm.load %beside {alignment = 4 : i64} : !llvm.ptr<3> -> f32
  llvm.return
}
