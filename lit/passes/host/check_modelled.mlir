// RUN: mir-opt %s --host-check-modelled --remarks --split-input-file --verify-diagnostics | filecheck %s

// A kernel that needs a GPU goes. Near misses: a modelled intrinsic, one of LLVM's own, empty assembly, and PTX
// that no kernel reaches.
// CHECK-NOT: @tuned
// CHECK: llvm.func @portable
// CHECK: llvm.func @unused
// expected-remark @+1 {{@tuned is left out: the cpu device cannot run inline PTX (`pmevent ...`)}}
llvm.func @tuned() attributes {nvvm.kernel} {
  llvm.inline_asm has_side_effects "pmevent 1;", "" : () -> ()
  llvm.return
}
llvm.func @portable() attributes {nvvm.kernel} {
  %mask = llvm.call_intrinsic "llvm.nvvm.activemask"() : () -> i32
  %count = llvm.call_intrinsic "llvm.ctpop"(%mask) : (i32) -> i32
  llvm.inline_asm has_side_effects " ", "" : () -> ()
  llvm.return
}
llvm.func @unused() {
  llvm.inline_asm has_side_effects "pmevent 2;", "" : () -> ()
  llvm.return
}

// -----

llvm.func @helper() {
  // expected-error @+1 {{the cpu device does not model `llvm.nvvm.wgmma.fence.sync.aligned`}}
  llvm.call_intrinsic "llvm.nvvm.wgmma.fence.sync.aligned"() : () -> ()
  llvm.return
}
llvm.func @only_kernel() attributes {nvvm.kernel} {
  // expected-note @+1 {{reached from here}}
  llvm.call @helper() : () -> ()
  llvm.return
}

// -----

// What would be wrong on a GPU too is an error, although another kernel could run.
llvm.func @elsewhere()
llvm.func @vprintf(!llvm.ptr) -> i32
llvm.func @__nv_rsqrtf(i32) -> i32
llvm.func @fine() attributes {nvvm.kernel} {
  llvm.return
}
llvm.func @wrong(%p: !llvm.ptr, %x: i32, %wide: i128) attributes {nvvm.kernel} {
  // expected-error @+1 {{the cpu device cannot run inline PTX}}
  llvm.inline_asm has_side_effects "pmevent 1;", "" : () -> ()
  // expected-error @+1 {{`elsewhere` is not defined, and the cpu device has no model of it}}
  llvm.call @elsewhere() : () -> ()
  // expected-error @+1 {{the cpu device has no model of `vprintf` as !llvm.func<i32 (ptr)>}}
  %n = llvm.call @vprintf(%p) : (!llvm.ptr) -> i32
  // expected-error @+1 {{the cpu device has no model of `__nv_rsqrtf` as !llvm.func<i32 (i32)>}}
  %r = llvm.call @__nv_rsqrtf(%x) : (i32) -> i32
  // expected-error @+1 {{the cpu device has no model of `llvm.nvvm.mapa` as !llvm.func<ptr (ptr, i128)>}}
  %q = llvm.call_intrinsic "llvm.nvvm.mapa"(%p, %wide) : (!llvm.ptr, i128) -> !llvm.ptr
  // expected-error @+1 {{the cpu device has no model of `llvm.nvvm.activemask` as !llvm.func<struct<(i32, i1)> ()>}}
  %pair = llvm.call_intrinsic "llvm.nvvm.activemask"() : () -> !llvm.struct<(i32, i1)>
  llvm.return
}

// -----

llvm.mlir.global internal @tile() {addr_space = 3 : i32} : i32
llvm.mlir.global internal @holder() : !llvm.ptr<3> {
  // expected-error @+1 {{a static cannot hold the address of `tile`, which is in shared memory}}
  %p = llvm.mlir.addressof @tile : !llvm.ptr<3>
  llvm.return %p : !llvm.ptr<3>
}

// -----

// What Python can see is always loaded, so what it reaches cannot be left out.
llvm.func @fine() attributes {nvvm.kernel} {
  llvm.return
}
llvm.func @pointed_to() {
  // expected-error @below {{the cpu device cannot run inline PTX (`pmevent ...`)}}
  llvm.inline_asm has_side_effects "pmevent 1;", "" : () -> ()
  llvm.return
}
llvm.mlir.global internal @table() : !llvm.ptr {
  // expected-note @below {{reached from here}}
  %f = llvm.mlir.addressof @pointed_to : !llvm.ptr
  llvm.return %f : !llvm.ptr
}

// -----

// A fault in a library is reported at the user's call.
llvm.func @library() {
  llvm.call_intrinsic "llvm.nvvm.wgmma.fence.sync.aligned"() : () -> () loc("/rustc/library.rs":1:1)
  llvm.return
}
llvm.func @k() attributes {nvvm.kernel} {
  // expected-error @below {{the cpu device does not model}}
  llvm.call @library() : () -> ()
  llvm.return
}

// -----

// CHECK: llvm.func @stays
llvm.func @stays() attributes {nvvm.kernel} {
  llvm.return
}
// expected-remark @below {{@goes is left out: the cpu device does not model}}
llvm.func @goes() attributes {nvvm.kernel} {
  llvm.call_intrinsic "llvm.nvvm.wgmma.fence.sync.aligned"() : () -> ()
  llvm.return
}
