; What LLVM writes otherwise than we do keeps its meaning.
; RUN: python %inputs/read_back.py %s | filecheck %s

source_filename = "<string>"
target datalayout = "e-i64:64"

%pair = type { i8, %"inner type" }
%"inner type" = type <{ i16 }>

; CHECK: @__unnamed_0 = internal constant { i8, <{ i16 }> } zeroinitializer
@0 = internal constant %pair zeroinitializer
; CHECK-NEXT: @decimal = internal constant [2 x double] [double 0x3FF8000000000000, double 0xBFE0000000000000]
@decimal = internal constant [2 x double] [double 1.500000e+00, double -5.000000e-01]
; CHECK-NEXT: @backslash = internal constant [3 x i8] c"\5C5C"
@backslash = internal constant [3 x i8] c"\\5C"
; CHECK-NEXT: @"caf\C3\A9\FF" = internal constant i8 0
@"caf\C3\A9\FF" = internal constant i8 0
; CHECK-NEXT: @splat = internal constant <3 x i16> <i16 7, i16 7, i16 7>
@splat = internal constant <3 x i16> splat (i16 7)
; CHECK-NEXT: @bytes = internal constant <2 x i8> <i8 9, i8 -1>
@bytes = internal constant <2 x i8> <i8 9, i8 -1>
; CHECK-NEXT: @partly = internal constant [2 x i32] [i32 1, i32 undef]
@partly = internal constant [2 x i32] [i32 1, i32 undef]
; CHECK-NEXT: @promise = internal constant i64 add (i64 ptrtoint (ptr @__unnamed_0 to i64), i64 1)
@promise = internal constant i64 add nsw (i64 ptrtoint (ptr @0 to i64), i64 1)

; The entry block has the number after those of the parameters. A value may be used above its definition.
; CHECK-LABEL: define i32 @order(
; CHECK-SAME: ptr nocapture %a2) nounwind cold "a\22b"="c" memory(none, argmem: read) {
; CHECK-NEXT: b0:
; CHECK-NEXT: br label %b2
; CHECK-NEXT: b1:
; CHECK-NEXT: ret i32 [[SUM:%[a-z0-9_]+]]
; CHECK-NEXT: b2:
; CHECK-NEXT: [[COUNT:%.+]] = phi i32 [ %a0, %b0 ], [ [[SUM]], %b2 ]
; CHECK-NEXT: [[REAL:%.+]] = phi float [ 0x0000000000000000, %b0 ], [ %{{.+}}, %b2 ]
; CHECK-NEXT: [[SUM]] = add i32 [[COUNT]], 1
; CHECK-NEXT: br i1 %a1, label %b1, label %b2{{$}}
define i32 @order(i32 %0, i1 %done, ptr captures(none) %1) #0 {
  br label %"the loop"

exit:                                             ; preds = %"the loop"
  ret i32 %sum

"the loop":
  %count = phi i32 [ %0, %2 ], [ %sum, %"the loop" ]
  %real = phi nnan float [ 0.000000e+00, %2 ], [ %real, %"the loop" ]
  %sum = add i32 %count, 1, !annotation !0
  br i1 %done, label %exit, label %"the loop", !srcloc !0
}

; CHECK-LABEL: @used_above(
; CHECK: freeze i32 [[LATER:%.+]]
; CHECK: [[LATER]] = add i32 %a0, 1
define void @used_above(i32 %x) {
  br label %first
second:
  %frozen = freeze i32 %later
  ret void
first:
  %later = add i32 %x, 1
  br label %second
}

; CHECK-LABEL: @cases(
; CHECK: switch i8 %a0, label %b1 [ i8 -1, label %b2 i8 4, label %b1 ], !prof
; CHECK-NEXT: b1:
; CHECK-NEXT: phi i32 [ 5, %b0 ], [ 5, %b0 ]
; CHECK: b2:
; CHECK-NEXT: phi i8 [ %a0, %b0 ]
define void @cases(i8 %x) {
start:
  switch i8 %x, label %other [
    i8 -1, label %last
    i8 4, label %other
  ], !prof !1
other:
  %five = phi i32 [ 5, %start ], [ 5, %start ]
  ret void
last:
  %same = phi i8 [ %x, %start ]
  ret void
}

; CHECK-LABEL: @widest_switch(
; CHECK: switch i64 %a0
define void @widest_switch(i64 %x) {
  switch i64 %x, label %done [
    i64 1, label %done
  ]
done:
  ret void
}

; The dialect has no switch this wide.
; CHECK-LABEL: @wide_switch(
; CHECK: b0:
; CHECK-NEXT: br label %b1{{$}}
; CHECK-NEXT: b1:
; CHECK-NEXT: [[SECOND:%.+]] = icmp eq i128 %a0, 2
; CHECK-NEXT: br i1 [[SECOND]], label %b4, label %b2{{$}}
; CHECK-NEXT: b2:
; CHECK-NEXT: [[FIRST:%.+]] = icmp eq i128 %a0, 18446744073709551616
; CHECK-NEXT: br i1 [[FIRST]], label %b5, label %b3{{$}}
; CHECK-NEXT: b3:
; CHECK-NEXT: phi i8 [ 9, %b2 ]
define void @wide_switch(i128 %x) {
start:
  switch i128 %x, label %other [
    i128 18446744073709551616, label %one
    i128 2, label %two
  ], !prof !1
other:
  %nine = phi i8 [ 9, %start ]
  ret void
two:
  ret void
one:
  unreachable
}

; CHECK-LABEL: @no_cases(
; CHECK: phi i8 [ 9, %b0 ]
define void @no_cases(i128 %x) {
start:
  switch i128 %x, label %other [
  ]
other:
  %nine = phi i8 [ 9, %start ]
  ret void
}

; CHECK-LABEL: @masks(
; CHECK: <2 x i32> <i32 0, i32 0>
; CHECK-NEXT: <1 x i32> <i32 undef>
; CHECK-NEXT: <1 x i32> <i32 undef>
; CHECK-NEXT: <2 x i32> <i32 undef, i32 1>
define void @masks(<2 x i8> %v) {
  %1 = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> zeroinitializer
  %2 = shufflevector <2 x i8> %v, <2 x i8> poison, <1 x i32> poison
  %3 = shufflevector <2 x i8> %v, <2 x i8> poison, <1 x i32> undef
  %4 = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 poison, i32 1>
  ret void
}

; Assembly that states no effects may have any.
; CHECK-LABEL: @calls(
; CHECK: call void asm "", ""() memory(readwrite)
; CHECK-NEXT: call noundef i32 @llvm.nvvm.brev32(i32 noundef %a0){{$}}
; CHECK-NEXT: call void @llvm.experimental.noalias.scope.decl(metadata ![[SCOPES:[0-9]+]])
define void @calls(i32 %x) {
  call void asm "", ""()
  %1 = tail call noundef i32 @llvm.nvvm.brev32(i32 noundef %x) #0
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  ret void
}
declare i32 @llvm.nvvm.brev32(i32) #0
declare void @llvm.experimental.noalias.scope.decl(metadata) #0

; CHECK-LABEL: @groups(
; CHECK-SAME: ) alwaysinline "flag" memory(read, argmem: readwrite, inaccessiblemem: none)
; CHECK-SAME: "nvvm.maxntid"="64,2" "nvvm.cluster_dim"="2,1,1" "nvvm.minctasm"="3" "nvvm.maxclusterrank"="4" {
; CHECK: call void %a0() convergent nounwind willreturn memory(none){{$}}
; CHECK-NEXT: tail call i32 asm "brev.b32 $0, $1;", "=r,r"(i32 %a1) convergent nounwind willreturn memory(none){{$}}
; CHECK-NEXT: call void asm sideeffect alignstack inteldialect "", "~{memory}"() memory(readwrite){{$}}
define ptx_kernel void @groups(ptr %f, i32 %x) #1 {
  call void %f() #2, !callees !0
  %1 = tail call i32 asm "brev.b32 $0, $1;", "=r,r"(i32 %x) #2
  call void asm sideeffect alignstack inteldialect "", "~{memory}"()
  ret void
}

; CHECK-LABEL: @loops(
; CHECK: br label %b1, !llvm.loop ![[DISABLED:[0-9]+]]
; CHECK: br label %b2, !llvm.loop ![[ENABLED:[0-9]+]]
; CHECK: br label %b3, !llvm.loop ![[BOTH:[0-9]+]]
; CHECK: br label %b3, !llvm.loop ![[OTHER:[0-9]+]]
define void @loops() {
  br label %1, !llvm.loop !4
1:
  br label %2, !llvm.loop !6
2:
  br label %3, !llvm.loop !8
3:
  br label %3, !llvm.loop !10
}

; CHECK: ![[DOMAIN:[0-9]+]] = distinct !{![[DOMAIN]]}
; CHECK-NEXT: ![[SCOPE:[0-9]+]] = distinct !{![[SCOPE]], ![[DOMAIN]]}
; CHECK-NEXT: ![[SCOPES]] = !{![[SCOPE]]}
; CHECK-NEXT: ![[DISABLE:[0-9]+]] = !{!"llvm.loop.unroll.disable"}
; CHECK-NEXT: ![[DISABLED]] = distinct !{![[DISABLED]], ![[DISABLE]]}
; CHECK-NEXT: ![[ENABLE:[0-9]+]] = !{!"llvm.loop.unroll.enable"}
; CHECK-NEXT: ![[ENABLED]] = distinct !{![[ENABLED]], ![[ENABLE]]}
; CHECK-NEXT: ![[FULL:[0-9]+]] = !{!"llvm.loop.unroll.full"}
; CHECK-NEXT: ![[BOTH]] = distinct !{![[BOTH]], ![[FULL]], ![[ENABLE]]}
; CHECK-NEXT: ![[PROGRESS:[0-9]+]] = !{!"llvm.loop.mustprogress"}
; CHECK-NEXT: ![[OTHER]] = distinct !{![[OTHER]], ![[PROGRESS]]}
attributes #0 = { cold nounwind memory(argmem: read) "a\22b"="c" }
attributes #1 = { alwaysinline memory(read, argmem: readwrite, inaccessiblemem: none) "flag" "nvvm.cluster_dim"="2,1,1" "nvvm.maxclusterrank"="4" "nvvm.maxntid"="64,2" "nvvm.minctasm"="3" }
attributes #2 = { convergent nounwind willreturn memory(none) }
!0 = !{!"only for messages"}
!1 = !{!"branch_weights", !"expected", i32 1, i32 2, i32 3}
!2 = !{!3}
!3 = distinct !{!3, !12}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.unroll.enable"}
!8 = distinct !{!8, !9, !7}
!9 = !{!"llvm.loop.unroll.full"}
!10 = distinct !{!10, !11}
!11 = !{!"llvm.loop.mustprogress"}
!12 = distinct !{!12}
