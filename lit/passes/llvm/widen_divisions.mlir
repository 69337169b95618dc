// RUN: mir-opt %s --widen-divisions | filecheck %s

// CHECK-LABEL: @unsigned
// CHECK-NEXT: %[[A:[^ ]+]] = llvm.zext %a : i16 to i32
// CHECK-NEXT: %[[B:[^ ]+]] = llvm.zext %b : i16 to i32
// CHECK-NEXT: %[[WIDE:[^ ]+]] = llvm.urem %[[A]], %[[B]] : i32
// CHECK-NEXT: %[[REST:[^ ]+]] = llvm.trunc %[[WIDE]] : i32 to i16
// CHECK-NEXT: llvm.zext %[[REST]] : i16 to i32
// CHECK-NEXT: llvm.zext %a : i16 to i32
// CHECK-NEXT: llvm.udiv {{.*}} : i32
llvm.func @unsigned(%a: i16, %b: i16) -> i16 {
  %rest = llvm.urem %a, %b : i16
  %share = llvm.udiv %rest, %a : i16
  llvm.return %share : i16
}

// CHECK-LABEL: @signed
// CHECK-NEXT: %[[A:[^ ]+]] = llvm.sext %a : i8 to i32
// CHECK-NEXT: %[[B:[^ ]+]] = llvm.sext %b : i8 to i32
// CHECK-NEXT: %[[WIDE:[^ ]+]] = llvm.sdiv %[[A]], %[[B]] : i32
// CHECK-NEXT: %[[SHARE:[^ ]+]] = llvm.trunc %[[WIDE]] : i32 to i8
// CHECK-NEXT: llvm.sext %[[SHARE]] : i8 to i32
// CHECK-NEXT: llvm.sext %a : i8 to i32
// CHECK-NEXT: llvm.srem {{.*}} : i32
llvm.func @signed(%a: i8, %b: i8) -> i8 {
  %share = llvm.sdiv %a, %b : i8
  %rest = llvm.srem %share, %a : i8
  llvm.return %rest : i8
}

// A constant divisor, 32 bits already, and a vector.
// CHECK-LABEL: @near_misses
// CHECK: llvm.udiv %a, %ten : i16
// CHECK-NEXT: llvm.udiv %word, %word : i32
// CHECK-NEXT: llvm.udiv %pair, %pair : vector<2xi16>
llvm.func @near_misses(%a: i16, %word: i32, %pair: vector<2xi16>) {
  %ten = llvm.mlir.constant(10 : i16) : i16
  %tens = llvm.udiv %a, %ten : i16
  %one = llvm.udiv %word, %word : i32
  %ones = llvm.udiv %pair, %pair : vector<2xi16>
  llvm.return
}
