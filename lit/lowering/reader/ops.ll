; What the passes see: ops and properties of the dialects, wherever those have one.
; RUN: python %inputs/read_back.py %s --mlir | filecheck %s

; CHECK: attributes {llvm.optimizer_rounds = 2 : i32}
; CHECK-NEXT: llvm.mlir.global internal @number(5 : i32)
@number = internal global i32 5
; CHECK-NEXT: llvm.mlir.global internal @unset(){{.*}} : i32{{$}}
@unset = internal global i32 undef
; CHECK-NEXT: llvm.mlir.global external hidden @bytes(dense<[1, 2]> : tensor<2xi8>) {{{.*}}dso_local
@bytes = dso_local hidden global [2 x i8] [i8 1, i8 2]
; CHECK-NEXT: @halves(dense<[1, 2]> : tensor<2xi16>)
@halves = global [2 x i16] [i16 1, i16 2]
; CHECK-NEXT: @words(dense<[1, 2]> : vector<2xi32>)
@words = global <2 x i32> <i32 1, i32 2>
; CHECK-NEXT: @doubles(dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf64>)
@doubles = global [2 x double] [double 1.000000e+00, double 2.000000e+00]

; CHECK: llvm.func local_unnamed_addr fastcc @fast(!llvm.ptr {llvm.nocapture}) attributes {always_inline, no_unwind}
declare fastcc void @fast(ptr captures(none)) local_unnamed_addr #0
; CHECK-NEXT: llvm.func @elsewhere() attributes {nvvm.kernel}
declare ptx_kernel void @elsewhere()

; Each constant is made once, at the top.
; CHECK-LABEL: @constants(
; CHECK-NEXT: [[ADDRESS:%.+]] = llvm.mlir.addressof @number
; CHECK-NEXT: [[BITS:%.+]] = llvm.ptrtoint [[ADDRESS]] {{{.*}}folded}
; CHECK-NEXT: [[SEVEN:%.+]] = llvm.mlir.constant(7 : i64)
; CHECK-NEXT: [[ONE:%.+]] = llvm.mlir.constant(1 : i32)
; CHECK-NEXT: llvm.add [[BITS]], [[SEVEN]]
; CHECK-NEXT: llvm.mul [[SEVEN]], [[BITS]]
; CHECK-NEXT: llvm.alloca [[ONE]] x i8
define void @constants() {
  %1 = add i64 ptrtoint (ptr @number to i64), 7
  %2 = mul i64 7, ptrtoint (ptr @number to i64)
  %3 = alloca i8, align 1
  ret void
}

; CHECK-LABEL: @calls(
; CHECK: llvm.call fastcc @fast(%{{.+}}) {convergent, no_unwind, will_return}
; CHECK-NEXT: llvm.intr.smax(
; CHECK-NEXT: "llvm.intr.abs"(%{{.+}}) <{is_int_min_poison = true}>
; CHECK-NEXT: llvm.intr.trap
define void @calls(ptr %p, i32 %x) {
  call fastcc void @fast(ptr %p) #1
  %1 = call i32 @llvm.smax.i32(i32 %x, i32 %x)
  %2 = call i32 @llvm.abs.i32(i32 %x, i1 noundef true)
  call void @llvm.trap()
  ret void
}

; An intrinsic without an op may be speculated only if its declaration allows it in every way.
; CHECK-LABEL: @speculation(
; CHECK-NEXT: llvm.call_intrinsic "llvm.nvvm.free"() {speculatable}
; CHECK-NEXT: llvm.call_intrinsic "llvm.nvvm.convergent"() :
; CHECK-NEXT: llvm.call_intrinsic "llvm.nvvm.reading"() :
; CHECK-NEXT: llvm.call_intrinsic "llvm.nvvm.partial"() :
; CHECK-NEXT: llvm.call_intrinsic "llvm.nvvm.returning"() {only_computes}
define void @speculation() {
  call void @llvm.nvvm.free()
  call void @llvm.nvvm.convergent()
  call void @llvm.nvvm.reading()
  call void @llvm.nvvm.partial()
  call void @llvm.nvvm.returning()
  ret void
}
declare void @llvm.nvvm.free() #2
declare void @llvm.nvvm.convergent() #3
declare void @llvm.nvvm.reading() #4
declare void @llvm.nvvm.partial() #5
declare void @llvm.nvvm.returning() #7

; CHECK-LABEL: @kernel(
; CHECK-SAME: attributes {nvvm.kernel, nvvm.maxnreg = 32 : i32, nvvm.reqntid = array<i32: 8, 4>} {
; CHECK: nvvm.barrier0
; CHECK-NEXT: nvvm.barrier id = %{{.+}}{{$}}
; CHECK-NEXT: nvvm.shfl.sync down {{[^{]*}} : f32 -> f32
; CHECK-NEXT: nvvm.match.sync any
; CHECK-NEXT: nvvm.match.sync all
define ptx_kernel void @kernel(i32 %x, float %f) #6 {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %x)
  %1 = call float @llvm.nvvm.shfl.sync.down.f32(i32 %x, float %f, i32 %x, i32 %x)
  %2 = call i32 @llvm.nvvm.match.any.sync.i32(i32 %x, i32 %x)
  %3 = call { i32, i1 } @llvm.nvvm.match.all.sync.i64p(i32 %x, i64 0)
  ret void
}

; CHECK-LABEL: @metadata(
; CHECK-NEXT: llvm.load %{{.+}} invariant {alignment = 4 : i64, nontemporal}
; CHECK-NEXT: llvm.noalias_addrspace = array<i32: 5, 6>
; CHECK-NEXT: llvm.metadata = {noalias.addrspace = [1 : i32, 2 : i32, 5 : i32, 6 : i32]}
; CHECK-NEXT: llvm.metadata = {noalias = [{id = 12 : i64, items = ["scope"]}]}
; CHECK-NEXT: llvm.select{{.*}} {llvm.metadata = {prof = ["branch_weights", 1 : i32, 2 : i32]}}
; CHECK-NEXT: llvm.cond_br %{{.+}} weights([1, 2])
; CHECK-SAME: {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}{{$}}
; CHECK: {loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}{{$}}
; CHECK: {loop_annotation = #llvm.loop_annotation<unroll = <disable = false>>}{{$}}
; CHECK: {loop_annotation = #llvm.loop_annotation<unroll = <count = 3 : i32>>}{{$}}
define void @metadata(ptr %p, i1 %c) {
  %1 = load i32, ptr %p, align 4, !invariant.load !0, !nontemporal !0
  %2 = load atomic i32, ptr %p monotonic, align 4, !noalias.addrspace !1
  %3 = load atomic i32, ptr %p monotonic, align 4, !noalias.addrspace !2
  fence acquire, !noalias !13
  %4 = select i1 %c, i32 %1, i32 %2, !prof !3
  br i1 %c, label %5, label %6, !prof !3, !llvm.loop !4
5:
  br label %5, !llvm.loop !6
6:
  br label %7, !llvm.loop !8
7:
  br label %7, !llvm.loop !10
}

attributes #0 = { alwaysinline nounwind }
attributes #1 = { convergent nounwind willreturn }
attributes #2 = { speculatable memory(none) }
attributes #3 = { convergent speculatable memory(none) }
attributes #4 = { speculatable memory(read) }
attributes #5 = { memory(none) }
attributes #6 = { "nvvm.maxnreg"="32" "nvvm.reqntid"="8,4" }
attributes #7 = { willreturn memory(none) }
!0 = !{}
!1 = !{i32 5, i32 6}
!2 = !{i32 1, i32 2, i32 5, i32 6}
!3 = !{!"branch_weights", i32 1, i32 2}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.unroll.full"}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.unroll.enable"}
!10 = distinct !{!10, !11}
!11 = !{!"llvm.loop.unroll.count", i32 3}
!12 = distinct !{!12, !"scope"}
!13 = !{!12}
