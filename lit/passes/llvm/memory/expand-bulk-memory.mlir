// RUN: mir-opt %s --expand-bulk-memory | filecheck %s

// CHECK-LABEL: @fills_a_slot
// CHECK: llvm.alloca {{.*}} {alignment = 16 : i64}
// CHECK: llvm.mlir.constant(16843009 : i32)
// CHECK-COUNT-2: llvm.store {{.*}} {alignment = 16 : i64} : vector<4xi32>
// CHECK: llvm.store {{.*}} {alignment = 4 : i64} : i32
// CHECK-NEXT: llvm.return
llvm.func @fills_a_slot() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %byte = llvm.mlir.constant(1 : i8) : i8
  %size = llvm.mlir.constant(36 : i64) : i64
  %slot = llvm.alloca %one x !llvm.array<36 x i8> {alignment = 4 : i64} : (i32) -> !llvm.ptr
  "llvm.intr.memset"(%slot, %byte, %size) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  llvm.return
}

// CHECK-LABEL: @copies_words
// CHECK-NOT: -> i8
// CHECK: llvm.load {{.*}} -> i32
// CHECK: llvm.load {{.*}} -> vector<4xi32>
// CHECK: llvm.load {{.*}} -> i32
// CHECK-NOT: -> i8
llvm.func @copies_words(%to: !llvm.ptr, %from: !llvm.ptr, %count: i64) {
  %two = llvm.mlir.constant(2 : i64) : i64
  %size = llvm.shl %count, %two : i64
  "llvm.intr.memcpy"(%to, %from, %size) <{isVolatile = false, arg_attrs = [{llvm.align = 4 : i64}, {llvm.align = 4 : i64}, {}]}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}

// Nothing says that the length is whole words, so the last run is of bytes.
// CHECK-LABEL: @copies_any_length
// CHECK: llvm.load {{.*}} -> vector<4xi32>
// CHECK: llvm.load {{.*}} -> i8
llvm.func @copies_any_length(%to: !llvm.ptr, %from: !llvm.ptr, %size: i64) {
  "llvm.intr.memcpy"(%to, %from, %size) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}

// CHECK-LABEL: @is_volatile
// CHECK-NEXT: llvm.intr.memcpy
llvm.func @is_volatile(%to: !llvm.ptr, %from: !llvm.ptr, %size: i64) {
  "llvm.intr.memcpy"(%to, %from, %size) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}
