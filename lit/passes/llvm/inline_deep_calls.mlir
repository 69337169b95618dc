// RUN: mir-opt %s -p 'inline-deep-calls{depth=3}' | filecheck %s
// RUN: mir-opt %s -p 'inline-deep-calls{depth=4}' | filecheck %s
// RUN: mir-opt %s -p 'inline-deep-calls{depth=5}' | filecheck %s --check-prefix=SHALLOW
// SHALLOW-NOT: always_inline

// The chain is @top, @first, @kept, @twice, @last, @recursive: five calls.
// CHECK: llvm.func @top() {
llvm.func @top() {
  llvm.call @first() : () -> ()
  llvm.call @aside() : () -> ()
  llvm.return
}

// CHECK: llvm.func internal @first() attributes {always_inline}
llvm.func internal @first() {
  llvm.call @kept() : () -> ()
  llvm.return
}

// CHECK: llvm.func internal @kept() attributes {no_inline}
llvm.func internal @kept() attributes {no_inline} {
  llvm.call @twice() : () -> ()
  llvm.call @twice() : () -> ()
  llvm.return
}

// CHECK: llvm.func internal @twice() {
llvm.func internal @twice() {
  llvm.call @last() : () -> ()
  llvm.call @cold() : () -> ()
  llvm.call @public() : () -> ()
  llvm.return
}

// CHECK: llvm.func internal @last() attributes {always_inline}
llvm.func internal @last() {
  llvm.call @recursive() : () -> ()
  llvm.return
}

// CHECK-NOT: always_inline
llvm.func internal @recursive() {
  llvm.call @recursive() : () -> ()
  llvm.return
}

llvm.func internal @cold() attributes {passthrough = ["cold"]} {
  llvm.return
}

llvm.func @public() {
  llvm.return
}

llvm.func internal @aside() {
  llvm.return
}
