// RUN: mir-opt %s --legalize-for-libnvvm --mlir-print-debuginfo | filecheck %s

// Only a private constant in global memory becomes generic.
// CHECK: @table(1 : i32) : i32
// CHECK-NEXT: @visible(1 : i32) {addr_space = 1
// CHECK-NEXT: @variable(1 : i32) {addr_space = 1
// CHECK-NEXT: @banked(1 : i32) {addr_space = 4
llvm.mlir.global internal constant @table(1 : i32) {addr_space = 1 : i32} : i32
llvm.mlir.global external constant @visible(1 : i32) {addr_space = 1 : i32} : i32
llvm.mlir.global internal @variable(1 : i32) {addr_space = 1 : i32} : i32
llvm.mlir.global internal constant @banked(1 : i32) {addr_space = 4 : i32} : i32

// CHECK-LABEL: @pointer(
// CHECK-NEXT: [[GENERIC:%.+]] = llvm.mlir.addressof @table : !llvm.ptr loc
// CHECK-NEXT: llvm.addrspacecast [[GENERIC]] : !llvm.ptr to !llvm.ptr<1>
llvm.mlir.global internal @pointer() : !llvm.ptr<1> {
  %table = llvm.mlir.addressof @table : !llvm.ptr<1>
  llvm.return %table : !llvm.ptr<1>
}

// CHECK-LABEL: @addresses(
// CHECK-NEXT: llvm.mlir.addressof @visible : !llvm.ptr<1>
// CHECK-NEXT: [[GENERIC:%.+]] = llvm.mlir.addressof @table : !llvm.ptr loc
// CHECK-NEXT: [[TABLE:%.+]] = llvm.addrspacecast [[GENERIC]]
// CHECK-NEXT: llvm.return [[TABLE]]
llvm.func @addresses() -> !llvm.ptr<1> {
  %visible = llvm.mlir.addressof @visible : !llvm.ptr<1>
  %table = llvm.mlir.addressof @table : !llvm.ptr<1>
  llvm.return %table : !llvm.ptr<1>
}

// Only a copy that fills a slot of bytes stays a `memcpy`.
// CHECK-LABEL: @into_slots(
llvm.func @into_slots(%source: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %four = llvm.mlir.constant(4 : i64) : i64
  %bytes = llvm.alloca %one x !llvm.array<4 x i8> : (i64) -> !llvm.ptr
  %words = llvm.alloca %one x !llvm.array<4 x i32> : (i64) -> !llvm.ptr
  %several = llvm.alloca %four x !llvm.array<4 x i8> : (i64) -> !llvm.ptr
  // CHECK: "llvm.intr.memcpy"(%bytes, %source, %four)
  "llvm.intr.memcpy"(%bytes, %source, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  // CHECK-NEXT: "llvm.intr.memmove"(%bytes, %source, %one) <{isVolatile = false}> {other.note} {{.*}}loc("k.rs":1:2)
  "llvm.intr.memcpy"(%bytes, %source, %one) <{isVolatile = false}> {other.note} : (!llvm.ptr, !llvm.ptr, i64) -> () loc("k.rs":1:2)
  // CHECK-NEXT: "llvm.intr.memmove"(%words,
  "llvm.intr.memcpy"(%words, %source, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  // CHECK-NEXT: "llvm.intr.memmove"(%several,
  "llvm.intr.memcpy"(%several, %source, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  // CHECK-NEXT: llvm.return
  llvm.return
}

// Byte by byte, from the end if the target lies above the source.
// CHECK-LABEL: @volatile_copy(
// CHECK: [[SOURCE:%.+]] = llvm.addrspacecast %shared
// CHECK-NEXT: [[LENGTH:%.+]] = llvm.zext %length
// CHECK-NEXT: [[ZERO:%.+]] = llvm.mlir.constant(0 : i64)
// CHECK-NEXT: [[ONE:%.+]] = llvm.mlir.constant(1 : i64)
// CHECK-NEXT: [[BACKWARDS:%.+]] = llvm.icmp "ugt" %target, [[SOURCE]]
// CHECK-NEXT: [[ANY:%.+]] = llvm.icmp "ne" [[LENGTH]], [[ZERO]]
// CHECK-NEXT: llvm.cond_br [[ANY]], ^[[LOOP:.+]]([[ZERO]] : i64), ^
// CHECK-NEXT: ^[[LOOP]]([[I:%[a-z0-9_]+]]: i64
// CHECK-NEXT: [[DONE:%.+]] = llvm.add [[I]], [[ONE]]
// CHECK-NEXT: [[FROM_END:%.+]] = llvm.sub [[LENGTH]], [[DONE]]
// CHECK-NEXT: [[OFFSET:%.+]] = llvm.select [[BACKWARDS]], [[FROM_END]], [[I]]
// CHECK-NEXT: [[FROM:%.+]] = llvm.getelementptr [[SOURCE]]{{\[}}[[OFFSET]]]
// CHECK-NEXT: [[BYTE:%.+]] = llvm.load volatile [[FROM]] {alignment = 1 : i64}
// CHECK-NEXT: [[TO:%.+]] = llvm.getelementptr %target{{\[}}[[OFFSET]]]
// CHECK-NEXT: llvm.store volatile [[BYTE]], [[TO]] {alignment = 1 : i64}
// CHECK-NEXT: [[MORE:%.+]] = llvm.icmp "ult" [[DONE]], [[LENGTH]]
// CHECK-NEXT: llvm.cond_br [[MORE]], ^[[LOOP]]([[DONE]] : i64), ^
// CHECK-NOT: memcpy
llvm.func @volatile_copy(%target: !llvm.ptr, %shared: !llvm.ptr<3>, %length: i32) {
  %yes = llvm.mlir.constant(true) : i1
  llvm.call_intrinsic "llvm.memcpy.inline"(%target, %shared, %length, %yes) : (!llvm.ptr, !llvm.ptr<3>, i32, i1) -> ()
  llvm.return
}

// CHECK-LABEL: @wrong_shapes(
// CHECK: "llvm.memmove"(%p, %n, %n, %yes)
// CHECK-NEXT: "llvm.memmove"(%p, %p, %n)
// CHECK-NEXT: "llvm.memmove"(%p, %p, %n, %yes)
llvm.func @wrong_shapes(%p: !llvm.ptr, %n: i64) {
  %yes = llvm.mlir.constant(true) : i1
  llvm.call_intrinsic "llvm.memmove"(%p, %n, %n, %yes) : (!llvm.ptr, i64, i64, i1) -> ()
  llvm.call_intrinsic "llvm.memmove"(%p, %p, %n) : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %0 = llvm.call_intrinsic "llvm.memmove"(%p, %p, %n, %yes) : (!llvm.ptr, !llvm.ptr, i64, i1) -> i32
  llvm.return
}
