; One of everything that the reader knows, as LLVM's optimiser may leave it.
target triple = "nvptx64-nvidia-cuda"

@bytes = internal unnamed_addr addrspace(1) constant [5 x i8] c"a\\\22\00\FF", align 1
@numbers = addrspace(4) externally_initialized global [2 x [2 x i32]] [[2 x i32] [i32 1, i32 -2], [2 x i32] zeroinitializer], align 4
@floats = private addrspace(1) constant [3 x float] [float 1.5, float 0x7FF4000000000000, float -0.0]
@zeros = internal addrspace(1) global [4096 x i64] zeroinitializer, align 8
@tile = internal addrspace(3) global [64 x i8] undef, align 16
@dynamic = external addrspace(3) global [0 x i8], align 16
@"odd name" = internal addrspace(1) global <{ ptr, i8, [2 x ptr], i128 }> <{ ptr @helper, i8 undef, [2 x ptr] [ptr null, ptr getelementptr inbounds nuw (i8, ptr addrspacecast (ptr addrspace(1) @bytes to ptr), i64 2)], i128 -170141183460469231731687303715884105728 }>

declare i32 @outside(ptr noundef, ...) convergent nounwind

define internal fastcc noundef nofpclass(nan ninf) float @helper(ptr noalias writeonly captures(address, ret: provenance) initializes((0, 4), (8, 12)) dereferenceable(12) %p, ptr byval({ i32, i64 }) align 8 captures(none) %q, i24 zeroext range(i24 1, 5) %n) unnamed_addr mustprogress nofree noinline memory(read, argmem: readwrite, inaccessiblemem: none) "key"="value" "flag" {
  ret float 0x36A0000000000000
}

define i64 @arithmetic(i32 %a, i64 %b, float %x, half %h, bfloat %g, <4 x i16> %v) {
  %1 = add nuw nsw i32 %a, -1
  %2 = udiv exact i32 %1, %a
  %3 = or disjoint i32 %2, 1
  %4 = zext nneg i32 %3 to i64
  %5 = trunc nuw nsw i64 %b to i1
  %6 = icmp samesign ult i64 %4, ptrtoint (ptr addrspace(1) @zeros to i64)
  %7 = fmul nnan contract float %x, 2.5
  %8 = fneg nsz float %7
  %9 = fptrunc contract float %8 to half
  %10 = fadd half %9, 0xH7C01
  %11 = fcmp ninf uno half %10, %h
  %12 = fcmp true bfloat %g, 0xR3F80
  %13 = select nsz i1 %11, float %8, float poison, !prof !0, !unpredictable !1
  %14 = freeze float %13
  %15 = uitofp nneg i32 %a to double
  %16 = add <4 x i16> %v, splat (i16 3)
  %17 = shl <4 x i16> %16, <i16 1, i16 poison, i16 2, i16 3>
  %18 = shufflevector <4 x i16> %17, <4 x i16> poison, <2 x i32> <i32 3, i32 0>
  %19 = shufflevector <2 x i16> %18, <2 x i16> poison, <4 x i32> zeroinitializer
  %20 = insertelement <4 x i16> %19, i16 7, i64 1
  %21 = extractelement <4 x i16> %20, i32 %a
  %22 = select <2 x i1> <i1 true, i1 false>, <2 x i16> %18, <2 x i16> zeroinitializer
  %23 = insertvalue { i32, [2 x i16] } { i32 1, [2 x i16] poison }, i16 %21, 1, 0
  %24 = extractvalue { i32, [2 x i16] } %23, 0
  %25 = fdiv float %x, %14, !fpmath !2
  ret i64 sub (i64 0, i64 ptrtoint (ptr addrspace(1) @zeros to i64))
}

define void @memory(ptr %p, i64 %i) {
  %slot = alloca [4 x i32], align 16
  %many = alloca i8, i64 %i, align 1
  call void @llvm.lifetime.start.p0(ptr nonnull %slot)
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %field = getelementptr inbounds nuw { i8, [4 x i32] }, ptr %p, i64 %i, i32 1, i64 2
  %shared = getelementptr nusw i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %x = load i32, ptr %field, align 4, !range !6, !invariant.load !1, !alias.scope !3, !noundef !1
  store volatile i32 %x, ptr %shared, align 4, !tbaa !7, !noalias !3, !nontemporal !10
  %y = load atomic i32, ptr %p syncscope("block") acquire, align 4, !noalias.addrspace !11
  store atomic i32 %y, ptr %p seq_cst, align 4
  %old = atomicrmw volatile and ptr %p, i32 %y syncscope("device") acq_rel, align 4
  %pair = cmpxchg weak ptr %p, i32 %old, i32 0 release monotonic, align 4
  fence syncscope("cluster") seq_cst
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %slot, ptr align 4 %p, i64 16, i1 true)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16), "nonnull"(ptr %field) ]
  ret void
}

define ptx_kernel void @calls(ptr %p, i32 %n) "nvvm.maxntid"="64,2,1" "nvvm.maxclusterrank"="4" {
  %thread = call range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %bits = call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 range(i32 0, 64) %thread, i1 true)
  %x = tail call nnan fastcc float @helper(ptr nonnull %p, ptr byval({ i32, i64 }) align 8 %p, i24 zeroext 2) nounwind
  %y = call float @llvm.nvvm.fma.rm.f(float %x, float %x, float %x)
  %z = call { float, i1 } @llvm.nvvm.shfl.sync.bfly.f32p(i32 -1, float %y, i32 1, i32 31)
  %all = call i1 @llvm.nvvm.vote.all.sync(i32 -1, i1 true)
  %same = call i32 @llvm.nvvm.match.any.sync.i64(i32 -1, i64 5)
  %sum = call i32 @llvm.nvvm.redux.sync.umax(i32 %bits, i32 -1)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %n)
  call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 1, i32 64)
  %printed = call i32 (ptr, ...) @outside(ptr %p, i32 %n) convergent
  call void %p(i32 %n)
  %lane = tail call i32 asm sideeffect "mov.u32 $0, %laneid; // \22;\0A", "=r,~{memory}"() convergent nounwind memory(inaccessiblemem: readwrite)
  ret void
}

define i32 @flow(i32 %n, i1 %c) {
entry:
  br label %head

uses_what_comes_later:
  %twice = add i32 %next, %next
  ret i32 %twice

head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  switch i32 %i, label %latch [
    i32 -7, label %joined
    i32 9, label %joined
    i32 10, label %never
  ], !prof !12

latch:
  br i1 %c, label %head, label %uses_what_comes_later, !prof !0, !llvm.loop !13

joined:
  %result = phi i32 [ %n, %head ], [ %n, %head ]
  ret i32 %result

never:
  unreachable
}

!0 = !{!"branch_weights", i32 -2147483648, i32 1}
!1 = !{}
!2 = !{float 2.5}
!3 = !{!4}
!4 = distinct !{!4, !5, !"scope"}
!5 = distinct !{!5, !"domain"}
!6 = !{i32 0, i32 4}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"root"}
!10 = !{i32 1}
!11 = !{i32 5, i32 6}
!12 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
!13 = distinct !{!13, !14, !15, !16}
!14 = !{!"llvm.loop.unroll.count", i32 4}
!15 = !{!"llvm.loop.mustprogress"}
!16 = !{!"llvm.loop.peeled.count", i32 1}
