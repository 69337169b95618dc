// RUN: mir-opt %s --legalize-for-libnvvm | filecheck %s

// CHECK-LABEL: @registers(
llvm.func @registers() {
  // CHECK-NEXT: llvm.inline_asm {xmir.exact} "mov.u32 $0, %clusterid.x;", "=r" :
  %0 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.clusterid.x"() : () -> i32
  // CHECK-NEXT: llvm.inline_asm {xmir.exact} "mov.u32 $0, %nclusterid.z;", "=r" :
  %1 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.nclusterid.z"() : () -> i32
  // CHECK-NEXT: llvm.inline_asm {xmir.exact} "mov.u32 $0, %cluster_ctarank;", "=r" :
  %2 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.cluster.ctarank"() : () -> i32
  // CHECK-NEXT: llvm.inline_asm {xmir.exact} "mov.u32 $0, %cluster_nctaid.y;", "=r" :
  %3 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.cluster.nctaid.y"() : () -> i32
  // CHECK-NEXT: llvm.inline_asm {xmir.exact} "mov.u32 $0, %dynamic_smem_size;", "=r" :
  %4 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.dynamic_smem_size"() : () -> i32
  // CHECK-NEXT: llvm.inline_asm {xmir.exact} "mov.u32 $0, %total_smem_size;", "=r" :
  %5 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.total_smem_size"() : () -> i32
  // Two reads of these may differ.
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "mov.u64 $0, %clock64;", "=l" :
  %6 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.clock64"() : () -> i64
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "mov.u64 $0, %globaltimer;", "=l" :
  %7 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.globaltimer"() : () -> i64
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "mov.u32 $0, %clock;", "=r" :
  %8 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.clock"() : () -> i32
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "mov.u32 $0, %smid;", "=r" :
  %9 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.smid"() : () -> i32
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "mov.u32 $0, %warpid;", "=r" :
  %10 = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.warpid"() : () -> i32
  llvm.return
}

// CHECK-LABEL: @warps(
llvm.func @warps(%mask: i32, %x: i32, %lane: i32, %bounds: i32, %f: f32) {
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "activemask.b32 $0;", "=r" :
  %0 = llvm.call_intrinsic "llvm.nvvm.activemask"() : () -> i32
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "redux.sync.add.s32 $0, $1, $2;", "=r,r,r" %x, %mask :
  %1 = llvm.call_intrinsic "llvm.nvvm.redux.sync.add"(%x, %mask) : (i32, i32) -> i32
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "redux.sync.min.s32 $0, $1, $2;", "=r,r,r" %x, %mask :
  %2 = llvm.call_intrinsic "llvm.nvvm.redux.sync.min"(%x, %mask) : (i32, i32) -> i32
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "redux.sync.min.u32 $0, $1, $2;", "=r,r,r" %x, %mask :
  %3 = llvm.call_intrinsic "llvm.nvvm.redux.sync.umin"(%x, %mask) : (i32, i32) -> i32
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "redux.sync.xor.b32 $0, $1, $2;", "=r,r,r" %x, %mask :
  %4 = llvm.call_intrinsic "llvm.nvvm.redux.sync.xor"(%x, %mask) : (i32, i32) -> i32
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "shfl.sync.down.b32 $0|$1, $3, $4, $5, $2;", "=f,=b,r,f,r,r" %mask, %f, %lane, %bounds :
  %5 = llvm.call_intrinsic "llvm.nvvm.shfl.sync.down.f32p"(%mask, %f, %lane, %bounds) : (i32, f32, i32, i32) -> !llvm.struct<(f32, i1)>
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "elect.sync $0|$1, $2;", "=r,=b,r" %mask :
  %6 = llvm.call_intrinsic "llvm.nvvm.elect.sync"(%mask) : (i32) -> !llvm.struct<(i32, i1)>
  llvm.return
}

// CHECK-LABEL: @blocks(
llvm.func @blocks(%id: i32, %count: i32, %p: !llvm.ptr, %shared: !llvm.ptr<3>) {
  // CHECK-NEXT: llvm.inline_asm has_side_effects "barrier.sync.aligned $0;", "r,~{memory}" %id :
  nvvm.barrier id = %id
  // CHECK-NEXT: llvm.inline_asm has_side_effects "barrier.sync $0;", "r,~{memory}" %id :
  llvm.call_intrinsic "llvm.nvvm.barrier.cta.sync.all"(%id) : (i32) -> ()
  // CHECK-NEXT: llvm.inline_asm has_side_effects "barrier.arrive.aligned $0, $1;", "r,r,~{memory}" %id, %count :
  llvm.call_intrinsic "llvm.nvvm.barrier.cta.arrive.aligned.count"(%id, %count) : (i32, i32) -> ()
  // CHECK-NEXT: llvm.inline_asm has_side_effects "barrier.cluster.arrive.relaxed.aligned;", "~{memory}" :
  llvm.call_intrinsic "llvm.nvvm.barrier.cluster.arrive.relaxed.aligned"() : () -> ()
  // CHECK-NEXT: llvm.inline_asm has_side_effects "barrier.cluster.wait;", "~{memory}" :
  llvm.call_intrinsic "llvm.nvvm.barrier.cluster.wait"() : () -> ()
  // CHECK-NEXT: llvm.inline_asm has_side_effects "fence.sc.cluster;", "~{memory}" :
  llvm.call_intrinsic "llvm.nvvm.fence.sc.cluster"() : () -> ()
  // CHECK-NEXT: llvm.inline_asm has_side_effects {xmir.exact} "nanosleep.u32 $0;", "r" %count :
  llvm.call_intrinsic "llvm.nvvm.nanosleep"(%count) : (i32) -> ()
  // CHECK-NEXT: llvm.inline_asm {xmir.exact} "mapa.u64 $0, $1, $2;", "=l,l,r" %p, %id :
  %0 = llvm.call_intrinsic "llvm.nvvm.mapa"(%p, %id) : (!llvm.ptr, i32) -> !llvm.ptr
  // Near misses: an operand that no register holds, and a name that is not NVPTX's.
  // CHECK-NEXT: llvm.call_intrinsic "llvm.nvvm.mapa"(%shared
  %1 = llvm.call_intrinsic "llvm.nvvm.mapa"(%shared, %id) : (!llvm.ptr<3>, i32) -> !llvm.ptr
  // CHECK-NEXT: llvm.call_intrinsic "llvm.nanosleep"
  llvm.call_intrinsic "llvm.nanosleep"(%count) : (i32) -> ()
  llvm.return
}

// CHECK-LABEL: @roundings(
llvm.func @roundings(%x: f32) {
  // CHECK-NEXT: llvm.call @__nv_truncf(%x)
  %0 = llvm.intr.trunc(%x) : (f32) -> f32
  // CHECK-NEXT: llvm.call @__nv_ceilf(%x)
  %1 = llvm.intr.ceil(%x) : (f32) -> f32
  // CHECK-NEXT: llvm.call @__nv_roundf(%x)
  %2 = llvm.intr.round(%x) : (f32) -> f32
  // CHECK-NEXT: llvm.call @__nv_rintf(%x)
  %3 = llvm.intr.rint(%x) : (f32) -> f32
  // CHECK-NEXT: llvm.call @__nv_rintf(%x)
  %4 = llvm.intr.nearbyint(%x) : (f32) -> f32
  llvm.return
}

// What libNVVM has stays, and so does a call of the wrong shape, for libNVVM to report.
// CHECK-LABEL: @near_misses(
llvm.func @near_misses(%x: i32, %wide: i64, %f: f32, %d: f64) {
  // CHECK-NEXT: "llvm.floor"(%f)
  %0 = llvm.call_intrinsic "llvm.floor"(%f) : (f32) -> f32
  // CHECK-NEXT: "llvm.fshr"(%wide, %wide, %wide)
  %1 = llvm.call_intrinsic "llvm.fshr"(%wide, %wide, %wide) : (i64, i64, i64) -> i64
  // CHECK-NEXT: "llvm.ceil"(%f)
  %2 = llvm.call_intrinsic "llvm.ceil"(%f) : (f32) -> f64
  // CHECK-NEXT: "llvm.ceil"(%x)
  %3 = llvm.call_intrinsic "llvm.ceil"(%x) : (i32) -> i32
  // CHECK-NEXT: "llvm.smin"(%x)
  %4 = llvm.call_intrinsic "llvm.smin"(%x) : (i32) -> i32
  // CHECK-NEXT: "llvm.smin"(%x, %wide)
  %5 = llvm.call_intrinsic "llvm.smin"(%x, %wide) : (i32, i64) -> i32
  // CHECK-NEXT: "llvm.smin"(%x, %x)
  %6 = llvm.call_intrinsic "llvm.smin"(%x, %x) : (i32, i32) -> i64
  // CHECK-NEXT: "llvm.scmp"(%x, %x)
  %7 = llvm.call_intrinsic "llvm.scmp"(%x, %x) : (i32, i32) -> f32
  // CHECK-NEXT: "llvm.fabs"(%f)
  %8 = llvm.call_intrinsic "llvm.fabs"(%f) : (f32) -> f64
  // CHECK-NEXT: "llvm.copysign"(%f, %f)
  %9 = llvm.call_intrinsic "llvm.copysign"(%f, %f) : (f32, f32) -> f64
  // CHECK-NEXT: "llvm.minimum"(%f, %f)
  %10 = llvm.call_intrinsic "llvm.minimum"(%f, %f) : (f32, f32) -> f64
  // CHECK-NEXT: "llvm.fptosi.sat"(%f)
  %11 = llvm.call_intrinsic "llvm.fptosi.sat"(%f) : (f32) -> f32
  // CHECK-NEXT: "llvm.sadd.with.overflow"(%x, %x)
  %12 = llvm.call_intrinsic "llvm.sadd.with.overflow"(%x, %x) : (i32, i32) -> i32
  // CHECK-NEXT: "llvm.sadd.with.overflow"(%x, %wide)
  %13 = llvm.call_intrinsic "llvm.sadd.with.overflow"(%x, %wide) : (i32, i64) -> !llvm.struct<(i32, i1)>
  // CHECK-NEXT: "llvm.abs"()
  %14 = llvm.call_intrinsic "llvm.abs"() : () -> i32
  // CHECK-NEXT: llvm.fneg %f
  %negated = llvm.fneg %f : f32
  llvm.return
}
