// RUN: mir-opt %s --pack-high-halves | filecheck %s

// CHECK-LABEL: @lane
// CHECK: %[[ZERO:[^ ]+]] = llvm.mlir.zero : vector<2xi16>
// CHECK: %[[ONE:[^ ]+]] = llvm.mlir.constant(1 :
// CHECK: %[[HALVES:[^ ]+]] = llvm.insertelement %half, %[[ZERO]][%[[ONE]] :
// CHECK-NEXT: %[[WORD:[^ ]+]] = llvm.bitcast %[[HALVES]] : vector<2xi16> to i32
// CHECK-NEXT: llvm.return %[[WORD]]
llvm.func @lane(%run: vector<8xi16>) -> i32 {
  %three = llvm.mlir.constant(3 : i32) : i32
  %sixteen = llvm.mlir.constant(16 : i32) : i32
  %half = llvm.extractelement %run[%three : i32] : vector<8xi16>
  %wide = llvm.zext %half : i16 to i32
  %word = llvm.shl %wide, %sixteen : i32
  llvm.return %word : i32
}

// Another distance, a narrower lane, and a value that is no lane.
// CHECK-LABEL: @near_misses
// CHECK-NOT: llvm.insertelement
// CHECK-COUNT-3: llvm.shl
// CHECK-NOT: llvm.insertelement
llvm.func @near_misses(%run: vector<8xi16>, %bytes: vector<4xi8>, %alone: i16) -> i32 {
  %three = llvm.mlir.constant(3 : i32) : i32
  %sixteen = llvm.mlir.constant(16 : i32) : i32
  %half = llvm.extractelement %run[%three : i32] : vector<8xi16>
  %wide_half = llvm.zext %half : i16 to i32
  %a = llvm.shl %wide_half, %three : i32
  %byte = llvm.extractelement %bytes[%three : i32] : vector<4xi8>
  %wide_byte = llvm.zext %byte : i8 to i32
  %b = llvm.shl %wide_byte, %sixteen : i32
  %wide_alone = llvm.zext %alone : i16 to i32
  %c = llvm.shl %wide_alone, %sixteen : i32
  %ab = llvm.xor %a, %b : i32
  %abc = llvm.xor %ab, %c : i32
  llvm.return %abc : i32
}

// A 64-bit word and a distance that is not known.
// CHECK-LABEL: @other_shifts
// CHECK-NOT: llvm.insertelement
// CHECK-COUNT-2: llvm.shl
// CHECK-NOT: llvm.insertelement
llvm.func @other_shifts(%run: vector<8xi16>, %distance: i32) -> i64 {
  %three = llvm.mlir.constant(3 : i32) : i32
  %sixteen = llvm.mlir.constant(16 : i64) : i64
  %half = llvm.extractelement %run[%three : i32] : vector<8xi16>
  %long = llvm.zext %half : i16 to i64
  %a = llvm.shl %long, %sixteen : i64
  %wide = llvm.zext %half : i16 to i32
  %b = llvm.shl %wide, %distance : i32
  %long_b = llvm.zext %b : i32 to i64
  %ab = llvm.xor %a, %long_b : i64
  llvm.return %ab : i64
}
