// RUN: mir-opt %s --legalize-for-libnvvm | filecheck %s

// CHECK-LABEL: @updates(
llvm.func @updates(%p: !llvm.ptr, %x: i32, %wide: i64) {
  // CHECK-NEXT: "atom.release.sys.exch.b32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
  %0 = llvm.atomicrmw xchg %p, %x release : !llvm.ptr, i32
  // CHECK-NEXT: "atom.release.sys.and.b32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
  %1 = llvm.atomicrmw _and %p, %x release : !llvm.ptr, i32
  // CHECK-NEXT: "atom.release.sys.or.b32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
  %2 = llvm.atomicrmw _or %p, %x release : !llvm.ptr, i32
  // CHECK-NEXT: "atom.release.sys.xor.b32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
  %3 = llvm.atomicrmw _xor %p, %x release : !llvm.ptr, i32
  // CHECK-NEXT: "atom.release.sys.max.s32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
  %4 = llvm.atomicrmw max %p, %x release : !llvm.ptr, i32
  // CHECK-NEXT: "atom.release.sys.max.u32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
  %5 = llvm.atomicrmw umax %p, %x release : !llvm.ptr, i32
  // CHECK-NEXT: "atom.release.sys.min.u32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
  %6 = llvm.atomicrmw umin %p, %x release : !llvm.ptr, i32
  // CHECK-NEXT: "atom.release.sys.inc.u32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
  %7 = llvm.atomicrmw uinc_wrap %p, %x release : !llvm.ptr, i32
  // CHECK-NEXT: "atom.release.sys.dec.u32 $0, [$1], $2;", "=r,l,r,~{memory}" %p, %x
  %8 = llvm.atomicrmw udec_wrap %p, %x release : !llvm.ptr, i32
  // CHECK-NEXT: [[ZERO:%.+]] = llvm.mlir.constant(0 : i64)
  // CHECK-NEXT: [[MINUS:%.+]] = llvm.sub [[ZERO]], %wide
  // CHECK-NEXT: "atom.relaxed.cluster.add.u64 $0, [$1], $2;", "=l,l,l,~{memory}" %p, [[MINUS]]
  %less = llvm.atomicrmw sub %p, %wide syncscope("cluster") monotonic : !llvm.ptr, i64
  llvm.return
}

// Floats and pointers travel in integer registers, and addresses are generic.
// CHECK-LABEL: @other_types(
llvm.func @other_types(%p: !llvm.ptr, %shared: !llvm.ptr<3>, %h: f16, %f: f32, %d: f64) -> !llvm.ptr {
  // CHECK-NEXT: [[BITS:%.+]] = llvm.bitcast %h : f16 to i16
  // CHECK-NEXT: [[OLD:%.+]] = {{.*}}"atom.relaxed.gpu.add.noftz.f16 $0, [$1], $2;", "=h,l,h,~{memory}" %p, [[BITS]]
  // CHECK-NEXT: llvm.bitcast [[OLD]] : i16 to f16
  %0 = llvm.atomicrmw fadd %p, %h syncscope("device") monotonic : !llvm.ptr, f16
  // CHECK-NEXT: [[GENERIC:%.+]] = llvm.addrspacecast %shared : !llvm.ptr<3> to !llvm.ptr
  // CHECK: "atom.relaxed.sys.add.f32 $0, [$1], $2;", "=r,l,r,~{memory}" [[GENERIC]],
  %1 = llvm.atomicrmw fadd %shared, %f monotonic : !llvm.ptr<3>, f32
  // CHECK: "atom.relaxed.sys.add.f64
  %2 = llvm.atomicrmw fadd %p, %d monotonic : !llvm.ptr, f64
  // CHECK: [[ADDRESS:%.+]] = llvm.ptrtoint %p : !llvm.ptr to i64
  // CHECK-NEXT: [[OLD:%.+]] = {{.*}}"atom.relaxed.gpu.exch.b64 $0, [$1], $2;", "=l,l,l,~{memory}" %p, [[ADDRESS]]
  // CHECK-NEXT: [[POINTER:%.+]] = llvm.inttoptr [[OLD]]
  // CHECK-NEXT: llvm.return [[POINTER]]
  %old = llvm.atomicrmw xchg %p, %p syncscope("device") monotonic : !llvm.ptr, !llvm.ptr
  llvm.return %old : !llvm.ptr
}

// PTX has one ordering for both outcomes, so it is the stronger of the two.
// CHECK-LABEL: @exchanges(
llvm.func @exchanges(%p: !llvm.ptr, %old: i32, %new: i32) {
  // CHECK-NEXT: [[FOUND:%.+]] = {{.*}}"atom.acquire.sys.cas.b32 $0, [$1], $2, $3;", "=r,l,r,r,~{memory}" %p, %old, %new
  // CHECK-NEXT: [[SAME:%.+]] = llvm.icmp "eq" [[FOUND]], %old
  // CHECK: llvm.insertvalue [[FOUND]], %{{.+}}[0]
  // CHECK-NEXT: llvm.insertvalue [[SAME]], %{{.+}}[1]
  %0 = llvm.cmpxchg %p, %old, %new monotonic acquire : !llvm.ptr, i32
  // CHECK-NEXT: "atom.acq_rel.sys.cas.b32
  %1 = llvm.cmpxchg %p, %old, %new release acquire : !llvm.ptr, i32
  // CHECK: "atom.release.sys.cas.b32
  %2 = llvm.cmpxchg %p, %old, %new release monotonic : !llvm.ptr, i32
  // CHECK: "fence.sc.sys;", "~{memory}"
  // CHECK-NEXT: "atom.acq_rel.sys.cas.b32
  %3 = llvm.cmpxchg %p, %old, %new monotonic seq_cst : !llvm.ptr, i32
  llvm.return
}

// CHECK-LABEL: @transfers(
llvm.func @transfers(%p: !llvm.ptr, %byte: i8, %word: i32) {
  // CHECK-NEXT: "fence.sc.sys;"
  // CHECK-NEXT: "ld.acquire.sys.b32 $0, [$1];", "=r,l,~{memory}" %p
  %0 = llvm.load %p atomic seq_cst {alignment = 4 : i64} : !llvm.ptr -> i32
  // CHECK-NEXT: [[WIDE:%.+]] = llvm.zext %byte : i8 to i16
  // CHECK-NEXT: "st.relaxed.sys.b8 [$0], $1;", "l,h,~{memory}" %p, [[WIDE]]
  llvm.store %byte, %p atomic monotonic {alignment = 1 : i64} : i8, !llvm.ptr
  // CHECK-NEXT: llvm.store volatile %word, %p {alignment = 4 : i64} :
  llvm.store %word, %p atomic syncscope("block") unordered {alignment = 4 : i64} : i32, !llvm.ptr
  // CHECK-NEXT: "fence.sc.cluster;", "~{memory}"
  llvm.fence syncscope("cluster") seq_cst
  // CHECK-NEXT: llvm.store %word, %p :
  "llvm.store"(%word, %p) <{ordering = 0 : i64}> : (i32, !llvm.ptr) -> ()
  // CHECK-NEXT: llvm.return
  llvm.return
}

// Below 32 bits an update is a loop, and a byte is swapped inside its word.
// CHECK-LABEL: @byte(
// CHECK-NEXT: [[LOADED:%.+]] = {{.*}}"ld.relaxed.gpu.b8 $0, [$1];", "=h,l,~{memory}" %p
// CHECK-NEXT: [[BYTE:%.+]] = llvm.trunc [[LOADED]] : i16 to i8
// CHECK-NEXT: [[FIRST:%.+]] = llvm.zext [[BYTE]] : i8 to i16
// CHECK-NEXT: llvm.br ^[[LOOP:.+]]([[FIRST]] : i16)
// CHECK-NEXT: ^[[LOOP]]([[EXPECTED:%[a-z0-9_]+]]: i16):
// CHECK-NEXT: [[OLD:%.+]] = llvm.trunc [[EXPECTED]]
// CHECK-NEXT: [[SUM:%.+]] = llvm.add [[OLD]], %x
// CHECK-NEXT: [[NEW:%.+]] = llvm.zext [[SUM]]
// CHECK-NEXT: [[FOUND:%.+]] = llvm.inline_asm has_side_effects "{ .reg .b64 word;
// CHECK-SAME: atom.acquire.gpu.cas.b32 found, [word], wanted, next;
// CHECK-SAME: %p, [[EXPECTED]], [[NEW]]
// CHECK-NEXT: [[SAME:%.+]] = llvm.icmp "eq" [[FOUND]], [[EXPECTED]]
// CHECK-NEXT: llvm.cond_br [[SAME]], ^[[REST:.+]], ^[[LOOP]]([[FOUND]] : i16)
// CHECK-NEXT: ^[[REST]]:
// CHECK-NEXT: llvm.return [[OLD]]
llvm.func @byte(%p: !llvm.ptr, %x: i8) -> i8 {
  %old = llvm.atomicrmw add %p, %x syncscope("device") acquire : !llvm.ptr, i8
  llvm.return %old : i8
}

// The loop's own intrinsic is expanded too.
// CHECK-LABEL: @half_word(
// CHECK-NOT: minimum
// CHECK: "atom.relaxed.sys.cas.b16 $0, [$1], $2, $3;", "=h,l,h,h,~{memory}"
llvm.func @half_word(%p: !llvm.ptr, %x: f16) {
  %old = llvm.atomicrmw fminimum %p, %x monotonic : !llvm.ptr, f16
  llvm.return
}
