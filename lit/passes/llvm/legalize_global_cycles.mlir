// RUN: mir-opt %s --legalize-global-cycles | filecheck %s

// CHECK: llvm.mlir.global external @a$forward() : !llvm.ptr
// CHECK-NEXT: llvm.mlir.global external constant @a() : !llvm.ptr
// CHECK-NEXT: addressof @b :
llvm.mlir.global internal unnamed_addr constant @a() : !llvm.ptr {
  %p = llvm.mlir.addressof @b : !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// CHECK: llvm.mlir.global external constant @b() {externally_initialized}
// CHECK-NEXT: addressof @a$forward :
llvm.mlir.global internal constant @b() : !llvm.ptr {
  %p = llvm.mlir.addressof @a : !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// Near misses: a pointer into a cycle, and a cycle through a function.
// CHECK: llvm.mlir.global internal constant @outside() : !llvm.ptr
// CHECK-NEXT: addressof @a :
llvm.mlir.global internal constant @outside() : !llvm.ptr {
  %p = llvm.mlir.addressof @a : !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// CHECK: llvm.mlir.global internal constant @vtable() : !llvm.ptr
// CHECK: addressof @vtable :
llvm.mlir.global internal constant @vtable() : !llvm.ptr {
  %p = llvm.mlir.addressof @method : !llvm.ptr
  llvm.return %p : !llvm.ptr
}
llvm.func @method() -> !llvm.ptr {
  %p = llvm.mlir.addressof @vtable : !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// One declaration, in the target's address space, serves every reference. A second path to a global is no cycle.
// CHECK: llvm.mlir.global external @self$forward() {addr_space = 1 : i32}
// CHECK-NEXT: llvm.mlir.global external @self()
// CHECK-NEXT: addressof @self$forward :
// CHECK-NEXT: addressof @self$forward :
// CHECK-NEXT: addressof @leaf :
// CHECK-NEXT: addressof @leaf :
llvm.mlir.global internal @self() {addr_space = 1 : i32} : !llvm.ptr<1> {
  %first = llvm.mlir.addressof @self : !llvm.ptr<1>
  %second = llvm.mlir.addressof @self : !llvm.ptr<1>
  %one_way = llvm.mlir.addressof @leaf : !llvm.ptr
  %other_way = llvm.mlir.addressof @leaf : !llvm.ptr
  llvm.return %first : !llvm.ptr<1>
}
llvm.mlir.global internal @leaf(0 : i32) : i32

// The search may enter a cycle from outside it.
// CHECK: llvm.mlir.global internal @entry()
// CHECK: llvm.mlir.global external @inner()
// CHECK-NEXT: addressof @inner$forward :
llvm.mlir.global internal @entry() : !llvm.ptr {
  %inner = llvm.mlir.addressof @inner : !llvm.ptr
  llvm.return %inner : !llvm.ptr
}
llvm.mlir.global internal @inner() : !llvm.ptr {
  %inner = llvm.mlir.addressof @inner : !llvm.ptr
  llvm.return %inner : !llvm.ptr
}
