// RUN: mir-opt %s --lower-to-llvm | filecheck %s
// RUN: mir-opt %s -t cubin -o %t.cubin
// RUN: %if mlir-translate %{ mir-opt %s --lower-to-llvm | %mlir-translate --mlir-to-llvmir -o %t.ll %}

// CHECK-LABEL: @registers
// CHECK: nvvm.read.ptx.sreg.tid.y
// CHECK: nvvm.read.ptx.sreg.clock64
// CHECK: llvm.inline_asm {xmir.exact} "mov.u64 $0, %gridid;", "=l"
mir.func kernel @registers() {
  %y = mir.intrinsic "special_register"["tid.y"]() : () -> ui32
  %now = mir.intrinsic "special_register"["clock64"]() : () -> ui64
  %launch = mir.intrinsic "special_register"["gridid"]() : () -> ui64
  mir.return
}

// CHECK-LABEL: @barriers
// CHECK: nvvm.barrier0
// CHECK: "barrier.cluster.arrive.relaxed;", "~{memory}"
// CHECK: "barrier.cluster.wait;", "~{memory}"
// CHECK: "fence.proxy.async.shared::cta;", "~{memory}"
// CHECK: has_side_effects {xmir.exact} "nanosleep.u32 $0;", "r"
// CHECK: nvvm.barrier0
// CHECK: llvm.atomicrmw add {{.*}} syncscope("device") release
// CHECK: llvm.load {{.*}} atomic syncscope("device") acquire
// CHECK: nvvm.barrier0
mir.func kernel @barriers(%time: ui32) {
  mir.intrinsic "sync_threads"() : () -> ()
  mir.intrinsic "cluster_barrier"["arrive.relaxed"]() : () -> ()
  mir.intrinsic "cluster_barrier"["wait"]() : () -> ()
  mir.intrinsic "async_fence"["proxy.async.shared::cta"]() : () -> ()
  mir.intrinsic "nanosleep"(%time) : (ui32) -> ()
  mir.intrinsic "sync_grid"() : () -> ()
  mir.return
}

// CHECK-LABEL: @warps
// CHECK: has_side_effects {xmir.exact} "activemask.b32 $0;"
// CHECK: nvvm.bar.warp.sync
// CHECK: nvvm.shfl.sync bfly
// CHECK: nvvm.vote.sync ballot
// CHECK: nvvm.vote.sync uni
// CHECK: nvvm.match.sync any {{.*}} : i64 -> i32
// CHECK: nvvm.match.sync all
// CHECK: nvvm.redux.sync umax
// CHECK: elect.sync
mir.func kernel @warps(%x: ui32, %wide: ui64, %flag: i1) {
  %mask = mir.intrinsic "active_mask"() : () -> ui32
  mir.intrinsic "sync_warp"(%mask) : (ui32) -> ()
  %other = mir.intrinsic "shuffle"["bfly"](%mask, %x, %x, %x) : (ui32, ui32, ui32, ui32) -> ui32
  %votes = mir.intrinsic "ballot"(%mask, %flag) : (ui32, i1) -> ui32
  %agreed = mir.intrinsic "vote"["uni"](%mask, %flag) : (ui32, i1) -> i1
  %peers = mir.intrinsic "match_any"(%mask, %wide) : (ui32, ui64) -> ui32
  %all = mir.intrinsic "match_all"(%mask, %x) : (ui32, ui32) -> ui32
  %most = mir.intrinsic "warp_reduce"["umax"](%mask, %x) : (ui32, ui32) -> ui32
  %leader, %is_leader = mir.intrinsic "elect"(%mask) : (ui32) -> (ui32, i1)
  mir.return
}

// Arithmetic has no effects, so that the optimiser may merge and drop it.
// CHECK-LABEL: @arithmetic
// CHECK: llvm.inline_asm {xmir.exact} "fma.rz.ftz.f32 $0, $1, $2, $3;", "=f,f,f,f"
// CHECK: llvm.inline_asm {xmir.exact} "cvt.rn.satfinite.e4m3x2.f32 $0, $1, $2;", "=h,f,f"
// CHECK: has_side_effects "atom.add.noftz.bf16x2 $0, [$1], $2;", "=r,l,r,~{memory}"
// CHECK: llvm.inline_asm "add.u32 $0, $0, 1;", "=r,0"
// CHECK: llvm.call @vprintf
mir.func kernel @arithmetic(%x: f32, %pair: ui32, %place: !mir.ptr<mut ui32>) {
  %y = mir.intrinsic "instruction"["fma.rz.ftz.f32"](%x, %x, %x) : (f32, f32, f32) -> f32
  %packed = mir.intrinsic "instruction"["cvt.rn.satfinite.e4m3x2.f32"](%x, %y) : (f32, f32) -> ui16
  %old = mir.intrinsic "atomic_add_pair"["bf16x2"](%place, %pair) : (!mir.ptr<mut ui32>, ui32) -> ui32
  %next = mir.intrinsic "inline_ptx"["add.u32 $0, $0, 1;", "=r,0", false, ""](%old) : (ui32) -> ui32
  %count = mir.intrinsic "vprintf"(%place, %place) : (!mir.ptr<mut ui32>, !mir.ptr<mut ui32>) -> si32
  mir.return
}

// CHECK-LABEL: @pipeline
// CHECK: llvm.mlir.addressof @__xmir_dynamic_shared : !llvm.ptr<3>
// CHECK: llvm.ptrtoint {{.*}} : !llvm.ptr<3> to i32
// CHECK: "mapa.u64 $0, $1, $2;"
// CHECK: "mbarrier.init.shared.b64 [$0], $1;", "r,r,~{memory}"
// CHECK: "cp.async.cg.shared.global [$0], [$1], 16;", "r,l,~{memory}"
// CHECK: "cp.async.ca.shared.global [$0], [$1], 4, $2;", "r,l,r,~{memory}"
// CHECK: "cp.async.commit_group;"
// CHECK: "cp.async.wait_group 2;", "~{memory}"
// CHECK: "mbarrier.arrive.expect_tx.shared::cta.b64 $0, [$1], $2;"
// CHECK: mbarrier.try_wait.shared::cta.b64 p, [$1], $2;
// CHECK: "mbarrier.inval.shared.b64 [$0];"
// CHECK: "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {$0, $1}, [$2];"
// CHECK: "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;"
// CHECK: "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {$0, $1}, {$2, $3}, {$4}, {$5, $6};"
// CHECK: "stmatrix.sync.aligned.m8n8.x2.shared.b16 [$0], {$1, $2};"
// One global serves every use, with the largest alignment.
// CHECK: llvm.mlir.global external @__xmir_dynamic_shared() {{.*}}alignment = 128
!p = !mir.ptr<mut ui8>
mir.func kernel @pipeline(%source: !p, %n: ui32) {
  %tile = mir.intrinsic "dynamic_shared"[128]() : () -> !p
  %barrier = mir.intrinsic "dynamic_shared"[8]() : () -> !p
  %address = mir.intrinsic "shared_address"(%tile) : (!p) -> ui32
  %theirs = mir.intrinsic "map_shared"(%tile, %n) : (!p, ui32) -> !p
  mir.intrinsic "mbarrier_init"(%barrier, %n) : (!p, ui32) -> ()
  mir.intrinsic "cp_async"["cg", 16](%tile, %source) : (!p, !p) -> ()
  mir.intrinsic "cp_async_zfill"["ca", 4](%tile, %source, %n) : (!p, !p, ui32) -> ()
  mir.intrinsic "cp_async_commit"() : () -> ()
  mir.intrinsic "cp_async_wait"[2]() : () -> ()
  %token = mir.intrinsic "mbarrier_arrive"["expect"](%barrier, %n) : (!p, ui32) -> ui64
  %done = mir.intrinsic "mbarrier_test"["try"](%barrier, %token) : (!p, ui64) -> i1
  mir.intrinsic "mbarrier_inval"(%barrier) : (!p) -> ()
  %a0, %a1 = mir.intrinsic "ldmatrix"[true](%tile) : (!p) -> (ui32, ui32)
  %b = mir.intrinsic "movmatrix"(%a0) : (ui32) -> ui32
  %d0, %d1 = mir.intrinsic "mma"["m16n8k8.row.col.f16.f16.f16.f16"](%a0, %a1, %b, %n, %n)
    : (ui32, ui32, ui32, ui32, ui32) -> (ui32, ui32)
  mir.intrinsic "stmatrix"[false](%tile, %d0, %d1) : (!p, ui32, ui32) -> ()
  mir.return
}
