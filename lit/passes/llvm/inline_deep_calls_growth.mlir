// RUN: mir-opt %s -p 'inline-deep-calls{depth=2 growth=32}' | filecheck %s
// RUN: mir-opt %s -p 'inline-deep-calls{depth=2 growth=33}' | filecheck %s --check-prefix=WITHIN
// WITHIN-NOT: no_inline

// Each level calls the one below four times. Inlined, they have 1, 9, 41, 169 and 681 ops, of the module's 21.
// CHECK: @level2() {
// CHECK: @level3() attributes {no_inline}
// CHECK-NOT: no_inline
llvm.func internal @level0() {
  llvm.return
}

llvm.func internal @level1() {
  llvm.call @level0() : () -> ()
  llvm.call @level0() : () -> ()
  llvm.call @level0() : () -> ()
  llvm.call @level0() : () -> ()
  llvm.return
}

llvm.func internal @level2() {
  llvm.call @level1() : () -> ()
  llvm.call @level1() : () -> ()
  llvm.call @level1() : () -> ()
  llvm.call @level1() : () -> ()
  llvm.return
}

llvm.func internal @level3() {
  llvm.call @level2() : () -> ()
  llvm.call @level2() : () -> ()
  llvm.call @level2() : () -> ()
  llvm.call @level2() : () -> ()
  llvm.return
}

llvm.func @level4() {
  llvm.call @level3() : () -> ()
  llvm.call @level3() : () -> ()
  llvm.call @level3() : () -> ()
  llvm.call @level3() : () -> ()
  llvm.return
}
