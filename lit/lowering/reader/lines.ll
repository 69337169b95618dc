; Source lines become locations, and come back as LLVM placed them.
; RUN: python %inputs/read_back.py %s --mlir --lines | filecheck %s
; RUN: python %inputs/read_back.py %s --lines | filecheck %s --check-prefix=TEXT

; CHECK: #[[INLINED:.+]] = loc(callsite("/src/helper.rs":20:0 at "/src/k.rs":4:9))
; CHECK: @located(
; CHECK: llvm.freeze{{.*}} loc("/src/k.rs":4:9)
; CHECK-NEXT: llvm.freeze{{.*}} loc(#[[INLINED]])
; CHECK-NEXT: llvm.freeze{{.*}} loc("/src/k.rs":0:0)
; CHECK: } loc("/src/k.rs":3:0)
; TEXT: @located(i32 %a0) !dbg ![[FUNCTION:[0-9]+]] {
; TEXT: freeze i32 %a0, !dbg ![[OWN:[0-9]+]]
; TEXT-NEXT: freeze i32 %a0, !dbg ![[INLINED:[0-9]+]]
; TEXT-NEXT: freeze i32 %a0, !dbg ![[MERGED:[0-9]+]]
; TEXT-NEXT: freeze i32 %a0{{$}}
; TEXT-NEXT: call void @located(i32 %a0), !dbg
; TEXT-NEXT: ret void{{$}}
define void @located(i32 %x) !dbg !2 {
  %1 = freeze i32 %x, !dbg !4
  %2 = freeze i32 %x, !dbg !5
  %3 = freeze i32 %x, !dbg !6
  %4 = freeze i32 %x, !dbg !7
  call void @located(i32 %x)
  ret void
}

; Lines in a function that has none of its own are dropped.
; TEXT: @not_located() {
; TEXT: ret void{{$}}
define void @not_located() {
  ret void, !dbg !4
}

; TEXT: ![[FUNCTION]] = distinct !DISubprogram(name: "located",
; TEXT: ![[OWN]] = !DILocation(line: 4, column: 9, scope: ![[FUNCTION]])
; TEXT: ![[INLINED]] = !DILocation(line: 20, column: 0,
; TEXT: ![[MERGED]] = !DILocation(line: 0, column: 0, scope: ![[FUNCTION]])
!0 = !DIFile(filename: "k.rs", directory: "/src")
!1 = !DIFile(filename: "helper.rs", directory: "/src")
!2 = distinct !DISubprogram(name: "located", scope: !0, file: !0, line: 3)
!3 = distinct !DILexicalBlockFile(scope: !2, file: !1, discriminator: 0)
!4 = !DILocation(line: 4, column: 9, scope: !2)
!5 = !DILocation(line: 20, scope: !3, inlinedAt: !4)
!6 = !DILocation(scope: !2)
!7 = !DILocation(line: 2147483648, scope: !2)
