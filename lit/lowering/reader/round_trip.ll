; This file is written as it prints, so reading must lead back to its own text.
; RUN: grep -v -e '^;' -e '^$' %s > %t.expected
; RUN: python %inputs/read_back.py %s | grep -v '^$' | diff %t.expected -

target triple = "nvptx64-nvidia-cuda"

@outside = external addrspace(3) global [0 x i8], align 16
@tile = internal addrspace(3) global [4 x [2 x float]] undef, align 4
@visible = addrspace(1) global i32 undef
@settable = addrspace(4) externally_initialized global [2 x i16] [i16 -1, i16 2]
@text = private unnamed_addr constant [4 x i8] c"a\22\5C\FF"
@"two words" = weak_odr local_unnamed_addr global i128 -170141183460469231731687303715884105728
@floats = internal constant { half, bfloat, float, double } { half 0xH3C00, bfloat 0xR3F80, float 0x7FF4000020000000, double 0x8000000000000000 }
@lanes = internal constant <2 x float> <float 0x3FF0000000000000, float 0xC000000000000000>
@longs = internal constant [2 x i64] [i64 1, i64 -2]
@flags = internal constant [2 x i1] [i1 true, i1 false]
@zeros = internal constant { i32, {} } zeroinitializer
@packed = internal constant <{ i8, ptr, [2 x ptr] }> <{ i8 1, ptr null, [2 x ptr] [ptr @text, ptr poison] }>
@addresses = internal constant <2 x ptr> <ptr @text, ptr null>
@inside = internal constant ptr getelementptr inbounds nuw (i8, ptr addrspacecast (ptr addrspace(1) @visible to ptr), i64 2)
@field = internal constant ptr getelementptr (<{ i8, ptr, [2 x ptr] }>, ptr @packed, i64 0, i32 2, i64 1)
@distance = internal constant i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 add (i64 ptrtoint (ptr @lanes to i64), i64 1)) to i32)
@flipped = internal constant ptr inttoptr (i64 xor (i64 ptrtoint (ptr @text to i64), i64 1) to ptr)

declare i32 @variadic(ptr nonnull, ...)

declare noalias noundef ptr @facts(ptr byval({ i8, i64 }) align 8, i8 signext, ptr nocapture readonly dereferenceable(4), ptr captures(address, ret: address, provenance), ptr writeonly initializes((0, 4), (8, 12)), i32 range(i32 -1, 5), float nofpclass(nan inf))

define internal fastcc void @arithmetic(i32 %a0, i32 %a1, float %a2, float %a3, <2 x i32> %a4) unnamed_addr {
b0:
  %v1 = add nuw nsw i32 %a0, %a1
  %v2 = sub nsw i32 %a0, -1
  %v3 = mul <2 x i32> %a4, <i32 1, i32 2>
  %v4 = shl nuw i32 %a0, %a1
  %v5 = udiv exact i32 %a0, %a1
  %v6 = or disjoint i32 %a0, %a1
  %v7 = fadd nnan contract float %a2, %a3
  %v8 = fdiv fast float %a2, 0x4000000000000000
  %v9 = fneg nsz float %a2
  %v10 = freeze i32 %a0
  %v11 = icmp samesign ult i32 %a0, %a1
  %v12 = icmp eq <2 x i32> %a4, zeroinitializer
  %v13 = fcmp ninf une float %a2, %a3
  %v14 = fcmp true float %a2, %a3
  %v15 = select nnan i1 %v11, float %a2, float %a3
  %v16 = select i1 true, i32 undef, i32 poison
  %v17 = trunc nuw i32 %a0 to i7
  %v18 = zext nneg i32 %a0 to i64
  %v19 = fpext nnan float %a2 to double
  %v20 = bitcast <2 x i32> %a4 to double
  ret void
}

define { i32, [2 x float] } @members({ i32, [2 x float] } %a0, <2 x float> %a1, i32 %a2) {
b0:
  %v1 = extractvalue { i32, [2 x float] } %a0, 1, 0
  %v2 = insertvalue { i32, [2 x float] } %a0, float %v1, 1, 1
  %v3 = extractelement <2 x float> %a1, i32 %a2
  %v4 = insertelement <2 x float> %a1, float %v3, i64 1
  %v5 = shufflevector <2 x float> %a1, <2 x float> %v4, <3 x i32> <i32 0, i32 3, i32 undef>
  ret { i32, [2 x float] } %v2
}

define void @memory(ptr %a0, i32 %a1, ptr addrspace(3) %a2, float %a3) {
b0:
  %v1 = alloca [4 x i8], align 4
  %v2 = alloca i64, i32 %a1, align 8
  %v3 = getelementptr inbounds nuw { i8, float }, ptr %a0, i32 %a1, i32 1
  %v4 = getelementptr nusw i8, ptr addrspace(3) %a2, i64 -4
  %v5 = load volatile i16, ptr %v3, align 2
  %v6 = load atomic volatile i32, ptr %a0 syncscope("block") acquire, align 4
  store volatile i32 %a1, ptr addrspace(3) %v4, align 1
  store atomic i32 %a1, ptr %a0 seq_cst, align 4
  %v7 = atomicrmw volatile and ptr %a0, i32 %a1 syncscope("device") monotonic, align 4
  %v8 = atomicrmw fadd ptr addrspace(3) %a2, float %a3 release, align 4
  %v9 = cmpxchg weak volatile ptr %a0, i32 %a1, i32 7 syncscope("cluster") acq_rel acquire, align 4
  %v10 = cmpxchg ptr %a0, ptr null, ptr %a0 monotonic monotonic, align 8
  %v11 = getelementptr { i8 }, ptr %a0, <2 x i64> <i64 1, i64 2>
  %v12 = getelementptr [2 x i8], <2 x ptr> %v11, i64 0, <2 x i64> zeroinitializer
  fence syncscope("singlethread") release
  call void @llvm.lifetime.start.p0(ptr %v1)
  call void @llvm.memcpy.p0.p3.i32(ptr align 4 %v1, ptr addrspace(3) %a2, i32 %a1, i1 true)
  call void @llvm.memset.p0.i64(ptr %a0, i8 1, i64 4, i1 false)
  call void @llvm.lifetime.end.p0(ptr %v1)
  unreachable
}

define void @calls(ptr %a0, i32 %a1, float %a2, i1 %a3) {
b0:
  %v1 = tail call noundef i32 (ptr, ...) @variadic(ptr nonnull %a0, i32 %a1)
  notail call fastcc void %a0(i8 zeroext 1)
  %v2 = call nnan float %a0(float %a2)
  %v3 = call afn float @llvm.sqrt.f32(float %a2)
  %v4 = call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %a1, i1 true)
  %v5 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a1, i32 1)
  %v6 = call <2 x bfloat> @llvm.fabs.v2bf16(<2 x bfloat> poison)
  call void @llvm.assume(i1 %a3)
  call void @llvm.assume(i1 true) [ "align"(ptr %a0, i64 16), "nonnull"(ptr %a0) ]
  ret void
}

define ptx_kernel void @kernel(i32 %a0, i1 %a1, float %a2, i64 %a3) {
b0:
  %v1 = call range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %v2 = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 1)
  call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 0, i32 %a0)
  call void @llvm.nvvm.bar.warp.sync(i32 %a0)
  %v3 = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 -1, i32 %a0, i32 1, i32 0)
  %v4 = call { float, i1 } @llvm.nvvm.shfl.sync.idx.f32p(i32 -1, float %a2, i32 %a0, i32 31)
  %v5 = call i1 @llvm.nvvm.vote.any.sync(i32 %a0, i1 %a1)
  %v6 = call i32 @llvm.nvvm.match.any.sync.i64(i32 %a0, i64 %a3)
  %v7 = call { i32, i1 } @llvm.nvvm.match.all.sync.i32p(i32 -1, i32 %a0)
  %v8 = call i32 @llvm.nvvm.redux.sync.umin(i32 %a0, i32 -1)
  call void @llvm.nvvm.exit()
  unreachable
}

define i8 @branches(i1 %a0, i8 %a1) {
b0:
  br i1 %a0, label %b1, label %b2, !prof !0
b1:
  br label %b2
b2:
  %v1 = phi i8 [ 1, %b0 ], [ %a1, %b1 ]
  %v2 = phi i1 [ %a0, %b0 ], [ false, %b1 ]
  ret i8 %v1
}

define void @metadata(ptr %a0) {
b0:
  %v1 = load i32, ptr %a0, align 4, !invariant.load !1
  store i32 %v1, ptr %a0, align 4, !nontemporal !2
  %v2 = load i32, ptr %a0, align 4, !range !3, !noundef !1
  %v3 = atomicrmw xchg ptr %a0, i32 1 monotonic, align 4, !noalias.addrspace !4
  %v4 = load atomic i32, ptr %a0 monotonic, align 4, !noalias.addrspace !4
  %v5 = fdiv float undef, undef, !fpmath !5
  %v6 = extractvalue { i32 } undef, 0, !noundef !1
  store i32 0, ptr %a0, align 4, !alias.scope !8, !noalias !8
  br label %b1
b1:
  br label %b1, !llvm.loop !11
}

!0 = !{!"branch_weights", i32 3, i32 1}
!1 = !{}
!2 = !{i32 1}
!3 = !{i32 -1, i32 4}
!4 = !{i32 5, i32 6}
!5 = !{float 0x4004000000000000}
!6 = distinct !{!6, !"domain"}
!7 = distinct !{!7, !6}
!8 = !{!7}
!9 = !{!"llvm.loop.unroll.count", i32 4}
!10 = !{!"llvm.loop.mustprogress"}
!11 = distinct !{!11, !9, !10}
