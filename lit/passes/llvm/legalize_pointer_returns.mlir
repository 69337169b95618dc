// RUN: mir-opt %s --legalize-pointer-returns --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: llvm.func @choose(%c: i1, %p: !llvm.ptr<3>, %q: !llvm.ptr<3>) -> !llvm.ptr attributes {always_inline}
// CHECK: %[[P:.*]] = llvm.addrspacecast %p : !llvm.ptr<3> to !llvm.ptr
// CHECK-NEXT: llvm.return %[[P]] : !llvm.ptr{{$}}
// CHECK: %[[INNER:.*]] = llvm.call @choose(%c, %q, %p) : (i1, !llvm.ptr<3>, !llvm.ptr<3>) -> !llvm.ptr{{$}}
// CHECK-NEXT: %[[BACK:.*]] = llvm.addrspacecast %[[INNER]] : !llvm.ptr to !llvm.ptr<3>
// CHECK-NEXT: %[[Q:.*]] = llvm.addrspacecast %[[BACK]] : !llvm.ptr<3> to !llvm.ptr
// CHECK-NEXT: llvm.return %[[Q]] : !llvm.ptr{{$}}
llvm.func @choose(%c: i1, %p: !llvm.ptr<3>, %q: !llvm.ptr<3>) -> !llvm.ptr<3> attributes {always_inline} {
  llvm.cond_br %c, ^first, ^second
^first:
  llvm.return %p : !llvm.ptr<3>
^second:
  %r = llvm.call @choose(%c, %q, %p) : (i1, !llvm.ptr<3>, !llvm.ptr<3>) -> !llvm.ptr<3>
  llvm.return %r : !llvm.ptr<3>
}

// CHECK-LABEL: llvm.func internal @same(%p: !llvm.ptr<1>) -> !llvm.ptr attributes {no_inline}
llvm.func internal @same(%p: !llvm.ptr<1> {llvm.returned}) -> !llvm.ptr<1> attributes {no_inline} {
  llvm.return %p : !llvm.ptr<1>
}

// Near misses: a declaration, an aggregate, and a generic pointer, whose address may be taken.
// CHECK-LABEL: llvm.func @declared() -> !llvm.ptr<3>
// CHECK-NOT: addrspacecast
// CHECK: llvm.func @wrapped(%s: !llvm.struct<(ptr<3>)>) -> !llvm.struct<(ptr<3>)>
// CHECK-NOT: addrspacecast
// CHECK: llvm.call @declared() : () -> !llvm.ptr<3>
// CHECK-NOT: addrspacecast
llvm.func @declared() -> !llvm.ptr<3>
llvm.func @wrapped(%s: !llvm.struct<(ptr<3>)>) -> !llvm.struct<(ptr<3>)> {
  llvm.return %s : !llvm.struct<(ptr<3>)>
}
llvm.func @generic() -> !llvm.ptr {
  %shared = llvm.call @declared() : () -> !llvm.ptr<3>
  %self = llvm.mlir.addressof @generic : !llvm.ptr
  llvm.return %self : !llvm.ptr
}

// -----

llvm.func @slot(%p: !llvm.ptr<3>) -> !llvm.ptr<3> {
  llvm.return %p : !llvm.ptr<3>
}
llvm.mlir.global @table() : !llvm.ptr {
  // expected-error @+1 {{cannot take the address of @slot, which returns !llvm.ptr<3>}}
  %f = llvm.mlir.addressof @slot : !llvm.ptr
  llvm.return %f : !llvm.ptr
}

// -----

// A call keeps its attributes and its variable arguments, and loses the promise to return its argument.
// CHECK: llvm.func @variadic(%p: !llvm.ptr<3>, ...) -> !llvm.ptr {
// CHECK-NEXT: llvm.call @variadic(%p) vararg(!llvm.func<ptr (ptr<3>, ...)>) {other.note} : (!llvm.ptr<3>) -> !llvm.ptr{{$}}
llvm.func @variadic(%p: !llvm.ptr<3>, ...) -> !llvm.ptr<3> {
  %same = llvm.call @variadic(%p) vararg(!llvm.func<ptr<3> (ptr<3>, ...)>) {other.note} : (!llvm.ptr<3> {llvm.returned}) -> !llvm.ptr<3>
  llvm.return %same : !llvm.ptr<3>
}
