// `values.mlir` has the values that the expansions compute.
// RUN: mir-opt %s --legalize-for-libnvvm --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: @ordered
// CHECK-NEXT: "atom.acquire.gpu.add.u32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
// CHECK-NEXT: "atom.relaxed.sys.min.s32 $0, [$1], $2;"
// CHECK-NEXT: "fence.sc.cta;"
// CHECK-NEXT: "atom.acq_rel.cta.cas.b32 $0, [$1], $2, $3;"
// CHECK: "ld.acquire.sys.b32 $0, [$1];"
// CHECK-NEXT: "fence.sc.sys;"
// CHECK-NEXT: "st.release.sys.b32 [$0], $1;"
// CHECK-NEXT: "fence.acq_rel.gpu;", "~{memory}"
// CHECK-NEXT: has_side_effects "", "~{memory}"
// CHECK-NEXT: llvm.load volatile %p {alignment
llvm.func @ordered(%p: !llvm.ptr, %x: i32) {
  %a = llvm.atomicrmw add %p, %x syncscope("device") acquire : !llvm.ptr, i32
  %b = llvm.atomicrmw min %p, %x monotonic : !llvm.ptr, i32
  %c = llvm.cmpxchg %p, %x, %x syncscope("block") seq_cst monotonic : !llvm.ptr, i32
  %d = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %x, %p atomic seq_cst {alignment = 4 : i64} : i32, !llvm.ptr
  llvm.fence syncscope("device") release
  llvm.fence syncscope("singlethread") seq_cst
  %e = llvm.load %p atomic unordered {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return
}

// CHECK-LABEL: @no_instruction
// CHECK: "ld.relaxed.gpu.b32 $0, [$1];"
// CHECK: ^[[LOOP:.*]](%[[OLD:.*]]: i32):
// CHECK: llvm.fsub
// CHECK: %[[FOUND:.*]] = llvm.inline_asm has_side_effects "atom.release.gpu.cas.b32
// CHECK: llvm.cond_br %{{.*}}, ^[[LOOP]](%[[FOUND]] : i32)
llvm.func @no_instruction(%p: !llvm.ptr, %x: f32) -> f32 {
  %old = llvm.atomicrmw fsub %p, %x syncscope("device") release : !llvm.ptr, f32
  llvm.return %old : f32
}

// CHECK-LABEL: @lacking
// CHECK-NOT: {{llvm.intr\.|\.sat}}
// CHECK: llvm.call @__nv_rintf(%f)
// CHECK-NEXT: "redux.sync.max.u32 $0, $1, $2;", "=r,r,r" %x, %x
// CHECK-NEXT: llvm.inline_asm {xmir.exact} "mov.u32 $0, %cluster_ctaid.y;", "=r"
// CHECK-NEXT: "barrier.sync.aligned $0, $1;", "r,r,~{memory}" %x, %x
llvm.func @lacking(%x: i32, %f: f32) {
  %a = llvm.intr.sadd.sat(%x, %x) : (i32, i32) -> i32
  %b = llvm.call_intrinsic "llvm.fptosi.sat.i32.f32"(%f) : (f32) -> i32
  %c = llvm.intr.roundeven(%f) : (f32) -> f32
  %d = nvvm.redux.sync umax %x, %x : i32 -> i32
  %e = nvvm.read.ptx.sreg.cluster.ctaid.y : i32
  nvvm.barrier id = %x number_of_threads = %x
  llvm.return
}

// Near misses: what every libNVVM gets right.
// CHECK-LABEL: @left_alone
// CHECK-NEXT: llvm.atomicrmw add %p, %x syncscope("device") monotonic
// CHECK-NEXT: llvm.load volatile %p :
// CHECK-NEXT: llvm.intr.ctpop
// CHECK-NEXT: llvm.intr.fshl
// CHECK-NEXT: nvvm.read.ptx.sreg.tid.x
// CHECK-NEXT: nvvm.barrier0
llvm.func @left_alone(%p: !llvm.ptr, %x: i32) {
  %a = llvm.atomicrmw add %p, %x syncscope("device") monotonic : !llvm.ptr, i32
  %b = llvm.load volatile %p : !llvm.ptr -> i32
  %c = llvm.intr.ctpop(%x) : (i32) -> i32
  %d = llvm.intr.fshl(%x, %x, %x) : (i32, i32, i32) -> i32
  %e = nvvm.read.ptx.sreg.tid.x : i32
  nvvm.barrier0
  llvm.return
}

// -----

llvm.func @too_wide(%p: !llvm.ptr, %x: i128) {
  // expected-error @+1 {{libNVVM has no atomic operations on i128}}
  %old = llvm.atomicrmw xchg %p, %x monotonic : !llvm.ptr, i128
  llvm.return
}

// -----

llvm.func @unknown_scope() {
  // expected-error @+1 {{expected a syncscope among}}
  llvm.fence syncscope("agent") acquire
  llvm.return
}

// -----

// CHECK-LABEL: @volatile_copies
// CHECK: "llvm.intr.memmove"{{.*}}isVolatile = false
// CHECK: llvm.load volatile
// CHECK: llvm.store volatile
// CHECK: llvm.call_intrinsic "llvm.memmove"(%p, %q, %n, %no)
// CHECK: llvm.load volatile
// CHECK: llvm.store volatile
// CHECK-NOT: memmove
llvm.func @volatile_copies(%p: !llvm.ptr, %q: !llvm.ptr, %n: i64) {
  %no = llvm.mlir.constant(false) : i1
  %yes = llvm.mlir.constant(true) : i1
  "llvm.intr.memcpy"(%p, %q, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memcpy"(%p, %q, %n) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.call_intrinsic "llvm.memmove"(%p, %q, %n, %no) : (!llvm.ptr, !llvm.ptr, i64, i1) -> ()
  llvm.call_intrinsic "llvm.memmove.p0.p0.i64"(%p, %q, %n, %yes) : (!llvm.ptr, !llvm.ptr, i64, i1) -> ()
  llvm.return
}
