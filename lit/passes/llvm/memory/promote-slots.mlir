// RUN: mir-opt %s --promote-slots | filecheck %s

llvm.func @keep(!llvm.ptr)

// The slot's made-up address is 16.
// CHECK-LABEL: @indexed
// CHECK: llvm.mlir.constant(16 : i32)
// CHECK: llvm.icmp "eq"
// CHECK: llvm.getelementptr inbounds %{{[a-zA-Z0-9_]+}}[0]
// CHECK: llvm.select %{{[a-zA-Z0-9_]+}}, %x,
// CHECK: llvm.icmp "eq"
// CHECK: llvm.getelementptr inbounds %{{[a-zA-Z0-9_]+}}[4]
// CHECK: llvm.select %{{[a-zA-Z0-9_]+}}, %x,
// CHECK-NOT: [8]
// CHECK: %[[LOADED:[a-zA-Z0-9_]+]] = llvm.select
// CHECK-NEXT: llvm.return %[[LOADED]]
llvm.func @indexed(%i: i64, %j: i64, %x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<8 x i8> {alignment = 4 : i64} : (i32) -> !llvm.ptr
  %p = llvm.getelementptr inbounds %slot[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  llvm.store %x, %p {alignment = 4 : i64} : i32, !llvm.ptr
  %q = llvm.getelementptr inbounds %slot[%j] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %y = llvm.load %q {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return %y : i32
}

// A store through a block's argument goes onto the edges, where it needs no select.
// CHECK-LABEL: @merged
// CHECK-NOT: llvm.select
// CHECK-COUNT-2: llvm.store %x
// CHECK-NOT: llvm.select
// CHECK: llvm.return
llvm.func @merged(%c: i1, %x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x i32 {alignment = 4 : i64} : (i32) -> !llvm.ptr
  %b = llvm.alloca %one x i32 {alignment = 4 : i64} : (i32) -> !llvm.ptr
  llvm.cond_br %c, ^join(%a : !llvm.ptr), ^join(%b : !llvm.ptr)
^join(%p: !llvm.ptr):
  llvm.store %x, %p {alignment = 4 : i64} : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @moved_within
// CHECK-NOT: memmove
// CHECK: llvm.load
// CHECK: llvm.load
// CHECK: llvm.store
// CHECK: llvm.store
llvm.func @moved_within() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(8 : i64) : i64
  %slot = llvm.alloca %one x !llvm.array<12 x i8> {alignment = 4 : i64} : (i32) -> !llvm.ptr
  %second = llvm.getelementptr inbounds %slot[4] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memmove"(%second, %slot, %size) <{isVolatile = false, arg_attrs = [{llvm.align = 4 : i64}, {llvm.align = 4 : i64}, {}]}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}

// Selects among 64 words cost more than a load.
// CHECK-LABEL: @too_many_places
// CHECK: llvm.load %p
llvm.func @too_many_places(%i: i64) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<256 x i8> {alignment = 4 : i64} : (i32) -> !llvm.ptr
  %p = llvm.getelementptr inbounds %slot[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %x = llvm.load %p {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return %x : i32
}

// The lanes of a warp stay close together at the top of a stack, where memory is cheap.
// CHECK-LABEL: @stack
// CHECK: llvm.store %x, %p
llvm.func @stack(%x: i32, %moves: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %bottom = llvm.mlir.constant(0 : i64) : i64
  %up = llvm.mlir.constant(1 : i64) : i64
  %down = llvm.mlir.constant(-1 : i64) : i64
  %slot = llvm.alloca %one x !llvm.array<64 x i8> {alignment = 4 : i64} : (i32) -> !llvm.ptr
  llvm.br ^loop(%bottom : i64)
^loop(%top: i64):
  %p = llvm.getelementptr inbounds %slot[%top] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %old = llvm.load %p {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %x, %p {alignment = 4 : i64} : i32, !llvm.ptr
  %pushes = llvm.load volatile %moves : !llvm.ptr -> i1
  %higher = llvm.add %top, %up : i64
  %lower = llvm.add %top, %down : i64
  %next = llvm.select %pushes, %higher, %lower : i1, i64
  %is_empty = llvm.icmp "eq" %next, %bottom : i64
  llvm.cond_br %is_empty, ^done, ^loop(%next : i64)
^done:
  llvm.return %old : i32
}

// This index may jump anywhere.
// CHECK-LABEL: @scattered
// CHECK-NOT: llvm.store %x, %p
// CHECK: llvm.select %{{[a-zA-Z0-9_]+}}, %x,
llvm.func @scattered(%x: i32, %moves: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %bottom = llvm.mlir.constant(0 : i64) : i64
  %up = llvm.mlir.constant(1 : i64) : i64
  %down = llvm.mlir.constant(-1 : i64) : i64
  %slot = llvm.alloca %one x !llvm.array<64 x i8> {alignment = 4 : i64} : (i32) -> !llvm.ptr
  llvm.br ^loop(%bottom : i64)
^loop(%top: i64):
  %p = llvm.getelementptr inbounds %slot[%top] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %old = llvm.load %p {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %x, %p {alignment = 4 : i64} : i32, !llvm.ptr
  %pushes = llvm.load volatile %moves : !llvm.ptr -> i1
  %higher = llvm.add %top, %up : i64
  %lower = llvm.load volatile %moves : !llvm.ptr -> i64
  %next = llvm.select %pushes, %higher, %lower : i1, i64
  %is_empty = llvm.icmp "eq" %next, %bottom : i64
  llvm.cond_br %is_empty, ^done, ^loop(%next : i64)
^done:
  llvm.return %old : i32
}

// CHECK-LABEL: @seen_elsewhere
// CHECK: llvm.load %called_at
// CHECK: llvm.load %mixed_at
// CHECK: llvm.ptrtoint %shown_at
llvm.func @seen_elsewhere(%i: i64, %c: i1, %other: !llvm.ptr) -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %called = llvm.alloca %one x !llvm.array<2 x i8> : (i32) -> !llvm.ptr
  %mixed = llvm.alloca %one x !llvm.array<2 x i8> : (i32) -> !llvm.ptr
  %shown = llvm.alloca %one x !llvm.array<2 x i8> : (i32) -> !llvm.ptr
  llvm.call @keep(%called) : (!llvm.ptr) -> ()
  %called_at = llvm.getelementptr inbounds %called[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %x = llvm.load %called_at : !llvm.ptr -> i8
  %mixed_at = llvm.select %c, %mixed, %other : i1, !llvm.ptr
  %y = llvm.load %mixed_at : !llvm.ptr -> i8
  %shown_at = llvm.getelementptr inbounds %shown[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %address = llvm.ptrtoint %shown_at : !llvm.ptr to i64
  llvm.return %address : i64
}
