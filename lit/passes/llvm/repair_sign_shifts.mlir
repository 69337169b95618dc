// RUN: mir-opt %s --repair-sign-shifts --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: @into_the_sign_bit
// CHECK: llvm.shl %word, %last : i32
// CHECK-NEXT: llvm.shl %half, %last_of_half overflow<nuw> : i16
// CHECK-NEXT: llvm.shl %word, %unknown : i32
// CHECK-NEXT: llvm.shl %pair, %lanes : vector<2xi32>
llvm.func @into_the_sign_bit(%word: i32, %half: i16, %pair: vector<2xi32>, %unknown: i32) {
  %last = llvm.mlir.constant(31 : i32) : i32
  %last_of_half = llvm.mlir.constant(15 : i16) : i16
  %lanes = llvm.mlir.constant(dense<[1, 31]> : vector<2xi32>) : vector<2xi32>
  %a = llvm.shl %word, %last overflow<nsw> : i32
  %b = llvm.shl %half, %last_of_half overflow<nsw, nuw> : i16
  %c = llvm.shl %word, %unknown overflow<nsw> : i32
  %d = llvm.shl %pair, %lanes overflow<nsw> : vector<2xi32>
  llvm.return
}

// CHECK-LABEL: @near_misses
// CHECK: llvm.shl %word, %short overflow<nsw> : i32
// CHECK-NEXT: llvm.shl %word, %last overflow<nuw> : i32
// CHECK-NEXT: llvm.shl %wide, %last_of_wide overflow<nsw> : i64
llvm.func @near_misses(%word: i32, %wide: i64) {
  %short = llvm.mlir.constant(30 : i32) : i32
  %last = llvm.mlir.constant(31 : i32) : i32
  %last_of_wide = llvm.mlir.constant(63 : i64) : i64
  %a = llvm.shl %word, %short overflow<nsw> : i32
  %b = llvm.shl %word, %last overflow<nuw> : i32
  %c = llvm.shl %wide, %last_of_wide overflow<nsw> : i64
  llvm.return
}

// A function that is still text, and has nothing to repair.
// CHECK-LABEL: @no_promise
llvm.func @no_promise() {
  "llvm.unread"() <{reason = "why", words = ["ret", "shl"], lines = [], definitions = []}> : () -> ()
}

// -----

// expected-error @below {{'repair-sign-shifts' cannot repair @f: why}}
llvm.func @f() {
  "llvm.unread"() <{reason = "why", words = ["nsw", "ret", "shl"], lines = [], definitions = []}> : () -> ()
}
