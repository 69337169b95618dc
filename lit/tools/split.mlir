// One part's failure stops neither the others nor their output, and lines count from the file's start.
// RUN: not mir-opt %s --split-input-file 2> %t | filecheck %s
// RUN: filecheck %s --input-file %t --check-prefix=ERROR

// CHECK: module @first
module @first {}

// -----

// ERROR: split.mlir:11:1: error: unknown op 'bad.op'
bad.op

// -----

// CHECK: -----
// CHECK: -----
// CHECK: module @third
module @third {}
