// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

// CHECK: llvm.func @hint() attributes {inline_hint}
mir.func @hint() attributes {inline_intent = #mir.inline_intent<hint>} {
  mir.return
}

// CHECK: llvm.func @always() attributes {always_inline}
mir.func @always() attributes {inline_intent = #mir.inline_intent<always>} {
  mir.return
}

// CHECK: llvm.func @never() attributes {no_inline}
mir.func @never() attributes {inline_intent = #mir.inline_intent<never>} {
  mir.return
}

// CHECK: llvm.func @nothing() {
mir.func @nothing() {
  mir.return
}
