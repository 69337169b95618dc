// RUN: mir-opt %s --host-place-shared --split-input-file --verify-diagnostics | filecheck %s

// CHECK-NOT: addr_space = 3
// CHECK: llvm.mlir.global internal @global
llvm.mlir.global internal @only_first() {addr_space = 3 : i32} : !llvm.array<3 x f64>
llvm.mlir.global internal @only_second() {addr_space = 3 : i32, alignment = 64 : i64} : i8
llvm.mlir.global internal @common() {addr_space = 3 : i32} : i32
llvm.mlir.global external @dynamic() {addr_space = 3 : i32, alignment = 128 : i64} : !llvm.array<0 x i8>
llvm.mlir.global internal @global() {addr_space = 1 : i32} : i32

// What both kernels use comes first.
// CHECK-LABEL: llvm.func internal @helper
// CHECK-NEXT: %[[OFFSET:.*]] = llvm.mlir.constant(1024 : i64)
// CHECK-NEXT: %[[WORD:.*]] = llvm.call @xmir.shared_at(%[[OFFSET]])
// CHECK-NEXT: %[[P:.*]] = llvm.inttoptr %[[WORD]] : i64 to !llvm.ptr<3>
// CHECK-NEXT: llvm.return %[[P]]
llvm.func internal @helper() -> !llvm.ptr<3> {
  %p = llvm.mlir.addressof @common : !llvm.ptr<3>
  llvm.return %p : !llvm.ptr<3>
}

// CHECK-LABEL: llvm.func @first
// CHECK-SAME: ["xmir-shared-bytes", "32"], ["xmir-dynamic-start", "1056"]
// CHECK-NEXT: llvm.mlir.constant(1032 : i64)
llvm.func @first() attributes {nvvm.kernel} {
  %p = llvm.mlir.addressof @only_first : !llvm.ptr<3>
  %q = llvm.call @helper() : () -> !llvm.ptr<3>
  llvm.return
}

// CHECK-LABEL: llvm.func @second
// CHECK-SAME: ["xmir-shared-bytes", "65"], ["xmir-dynamic-start", "1152"]
// CHECK-NEXT: llvm.mlir.constant(1088 : i64)
// CHECK: llvm.call @xmir.dynamic_shared()
llvm.func @second() attributes {nvvm.kernel} {
  %p = llvm.mlir.addressof @only_second : !llvm.ptr<3>
  %q = llvm.call @helper() : () -> !llvm.ptr<3>
  %r = llvm.mlir.addressof @dynamic : !llvm.ptr<3>
  llvm.return
}

// A near miss: global memory.
// CHECK-LABEL: llvm.func @third
// CHECK-SAME: ["xmir-shared-bytes", "0"], ["xmir-dynamic-start", "1024"]
// CHECK-NEXT: llvm.mlir.addressof @global
llvm.func @third() attributes {nvvm.kernel} {
  %p = llvm.mlir.addressof @global : !llvm.ptr<1>
  llvm.return
}

// -----

// A call through a pointer may reach any function whose address is taken. This one fills the window exactly.
// CHECK: llvm.func @calls_pointer{{.*}}["xmir-shared-bytes", "261120"]
llvm.mlir.global internal @whole() {addr_space = 3 : i32} : !llvm.array<261120 x i8>
llvm.func internal @user() {
  %p = llvm.mlir.addressof @whole : !llvm.ptr<3>
  llvm.return
}
llvm.func @takes_address() attributes {nvvm.kernel} {
  %f = llvm.mlir.addressof @user : !llvm.ptr
  llvm.return
}
llvm.func @calls_pointer(%f: !llvm.ptr) attributes {nvvm.kernel} {
  llvm.call %f() : !llvm.ptr, () -> ()
  llvm.return
}

// -----

// expected-error @+1 {{expected at most 261120 bytes of shared statics in a kernel, got 261121}}
llvm.mlir.global internal @too_large() {addr_space = 3 : i32} : !llvm.array<261121 x i8>
llvm.func @k() attributes {nvvm.kernel} {
  %p = llvm.mlir.addressof @too_large : !llvm.ptr<3>
  llvm.return
}

// -----

// A static lies past what each of its kernels has placed so far.
llvm.mlir.global internal @earlier() {addr_space = 3 : i32} : i64
llvm.mlir.global internal @later() {addr_space = 3 : i32} : i8
llvm.func @both() attributes {nvvm.kernel} {
  %0 = llvm.mlir.addressof @earlier : !llvm.ptr<3>
  %1 = llvm.mlir.addressof @later : !llvm.ptr<3>
  llvm.return
}
llvm.func @only_earlier() attributes {nvvm.kernel} {
  %0 = llvm.mlir.addressof @earlier : !llvm.ptr<3>
  llvm.return
}
// CHECK-LABEL: llvm.func @only_later
// CHECK-SAME: ["xmir-shared-bytes", "1"], ["xmir-dynamic-start", "1040"]
// CHECK-NEXT: llvm.mlir.constant(1032 : i64)
llvm.func @only_later() attributes {nvvm.kernel} {
  %0 = llvm.mlir.addressof @later : !llvm.ptr<3>
  llvm.return
}
