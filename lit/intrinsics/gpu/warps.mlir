// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: mir-opt %s -t cubin -o %t.cubin

// CHECK-LABEL: @values(
mir.func kernel @values(%mask: ui32, %x: ui32, %lane: ui32, %bounds: ui32, %wide: ui64) {
  // CHECK: call i32 asm sideeffect "activemask.b32 $0;", "=r"()
  %0 = mir.intrinsic "active_mask"() : () -> ui32
  // CHECK-NEXT: @llvm.nvvm.bar.warp.sync(i32 %a0)
  mir.intrinsic "sync_warp"(%mask) : (ui32) -> ()
  // CHECK-NEXT: @llvm.nvvm.shfl.sync.idx.i32(i32 %a0, i32 %a1, i32 %a2, i32 %a3)
  %1 = mir.intrinsic "shuffle"["idx"](%mask, %x, %lane, %bounds) : (ui32, ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.shfl.sync.up.i32(i32 %a0, i32 %a1, i32 %a2, i32 %a3)
  %2 = mir.intrinsic "shuffle"["up"](%mask, %x, %lane, %bounds) : (ui32, ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.shfl.sync.down.i32(i32 %a0, i32 %a1, i32 %a2, i32 %a3)
  %3 = mir.intrinsic "shuffle"["down"](%mask, %x, %lane, %bounds) : (ui32, ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.shfl.sync.bfly.i32(i32 %a0, i32 %a1, i32 %a2, i32 %a3)
  %4 = mir.intrinsic "shuffle"["bfly"](%mask, %x, %lane, %bounds) : (ui32, ui32, ui32, ui32) -> ui32
  // A reduction takes its mask last.
  // CHECK-NEXT: @llvm.nvvm.redux.sync.add(i32 %a1, i32 %a0)
  %5 = mir.intrinsic "warp_reduce"["add"](%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.and(i32 %a1, i32 %a0)
  %6 = mir.intrinsic "warp_reduce"["and"](%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.or(i32 %a1, i32 %a0)
  %7 = mir.intrinsic "warp_reduce"["or"](%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.xor(i32 %a1, i32 %a0)
  %8 = mir.intrinsic "warp_reduce"["xor"](%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.umin(i32 %a1, i32 %a0)
  %9 = mir.intrinsic "warp_reduce"["umin"](%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.umax(i32 %a1, i32 %a0)
  %10 = mir.intrinsic "warp_reduce"["umax"](%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.min(i32 %a1, i32 %a0)
  %11 = mir.intrinsic "warp_reduce"["min"](%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.redux.sync.max(i32 %a1, i32 %a0)
  %12 = mir.intrinsic "warp_reduce"["max"](%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.match.any.sync.i32(i32 %a0, i32 %a1)
  %13 = mir.intrinsic "match_any"(%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: [[PAIR:%.+]] = call { i32, i1 } @llvm.nvvm.match.all.sync.i32p(i32 %a0, i32 %a1)
  // CHECK-NEXT: extractvalue { i32, i1 } [[PAIR]], 0
  %14 = mir.intrinsic "match_all"(%mask, %x) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.nvvm.match.any.sync.i64(i32 %a0, i64 %a4)
  %15 = mir.intrinsic "match_any"(%mask, %wide) : (ui32, ui64) -> ui32
  // CHECK-NEXT: [[PAIR:%.+]] = call { i32, i1 } @llvm.nvvm.match.all.sync.i64p(i32 %a0, i64 %a4)
  // CHECK-NEXT: extractvalue { i32, i1 } [[PAIR]], 0
  %16 = mir.intrinsic "match_all"(%mask, %wide) : (ui32, ui64) -> ui32
  // CHECK-NEXT: [[PAIR:%.+]] = call { i32, i32 } asm sideeffect "{ .reg .pred p; elect.sync $0|p, $2; selp.u32 $1, 1, 0, p; }", "=r,=r,r"(i32 %a0)
  // CHECK: [[CHOSEN:%.+]] = extractvalue { i32, i32 } [[PAIR]], 1
  // CHECK-NEXT: icmp ne i32 [[CHOSEN]], 0
  %leader, %is_leader = mir.intrinsic "elect"(%mask) : (ui32) -> (ui32, i1)
  mir.return
}

// CHECK-LABEL: @votes(
mir.func kernel @votes(%mask: ui32, %flag: i1) {
  // CHECK: [[FLAG:%.+]] = trunc i8 %a1 to i1
  // CHECK-NEXT: call i32 @llvm.nvvm.vote.ballot.sync(i32 %a0, i1 [[FLAG]])
  %0 = mir.intrinsic "ballot"(%mask, %flag) : (ui32, i1) -> ui32
  // CHECK-NEXT: call i1 @llvm.nvvm.vote.all.sync(i32 %a0, i1 [[FLAG]])
  %1 = mir.intrinsic "vote"["all"](%mask, %flag) : (ui32, i1) -> i1
  // CHECK-NEXT: call i1 @llvm.nvvm.vote.any.sync(i32 %a0, i1 [[FLAG]])
  %2 = mir.intrinsic "vote"["any"](%mask, %flag) : (ui32, i1) -> i1
  // CHECK-NEXT: call i1 @llvm.nvvm.vote.uni.sync(i32 %a0, i1 [[FLAG]])
  %3 = mir.intrinsic "vote"["uni"](%mask, %flag) : (ui32, i1) -> i1
  mir.return
}
