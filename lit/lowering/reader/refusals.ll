; A function that holds what the reader does not know stays text, and says why. Anywhere else, that is an error.
; RUN: python %inputs/read_back.py %s --mlir | filecheck %s

; CHECK-LABEL: @instruction(
; CHECK-NEXT: reason = "the instruction 'va_arg' is not known"
define void @instruction(ptr %p, i32 %x) {
  %1 = va_arg ptr %p, i32
  ret void
}

; CHECK-LABEL: @type(
; CHECK-NEXT: reason = "the type 'fp128' is not known"
define void @type(ptr %p, i32 %x) {
  %1 = load fp128, ptr %p, align 16
  ret void
}

; CHECK-LABEL: @undefined_type(
; CHECK-NEXT: reason = "the type '%nowhere' is not known"
define void @undefined_type() {
  %1 = alloca %nowhere, align 1
  ret void
}

; CHECK-LABEL: @huge_type(
; CHECK-NEXT: reason = "the type{{.*}} is past the dialect's limits"
define void @huge_type(ptr %p, i32 %x) {
  %1 = load <99999999999 x i8>, ptr %p, align 1
  ret void
}

; CHECK-LABEL: @constant(
; CHECK-NEXT: reason = "the constant 'blockaddress' is not known"
define void @constant(ptr %p, i32 %x) {
  store ptr blockaddress(@constant, %next), ptr %p, align 8
  ret void
}

; CHECK-LABEL: @number_as_pointer(
; CHECK-NEXT: reason = "expected a constant of type !llvm.ptr, got 1"
define void @number_as_pointer(ptr %p, i32 %x) {
  store ptr 1, ptr %p, align 8
  ret void
}

; CHECK-LABEL: @vector_of_indices(
; CHECK-NEXT: reason = "a vector of indices into a struct is not known"
define void @vector_of_indices(ptr %p, i32 %x) {
  %1 = getelementptr [2 x { i8 }], ptr %p, i64 0, <2 x i64> zeroinitializer
  ret void
}

; CHECK-LABEL: @vector_of_bases(
; CHECK-NEXT: reason = "a constant 'getelementptr' of vectors is not known"
define void @vector_of_bases(ptr %p, i32 %x) {
  store <2 x ptr> getelementptr (i8, <2 x ptr> zeroinitializer, i64 1), ptr %p, align 16
  ret void
}

; CHECK-LABEL: @operation(
; CHECK-NEXT: reason = "expected {{.*}}, got 'rotate'"
define void @operation(ptr %p, i32 %x) {
  %1 = atomicrmw rotate ptr %p, i32 %x monotonic, align 4
  ret void
}

; CHECK-LABEL: @no_alignment(
; CHECK-NEXT: reason = "expected ',', got the end of the line"
define void @no_alignment(ptr %p, i32 %x) {
  %1 = load i32, ptr %p
  ret void
}

; CHECK-LABEL: @alignment(
; CHECK-NEXT: reason = "expected an integer, got 'four'"
define void @alignment(ptr %p, i32 %x) {
  %1 = load i32, ptr %p, align four
  ret void
}

; CHECK-LABEL: @cut_short(
; CHECK-NEXT: reason = "expected more, got the end of the line"
define void @cut_short(ptr %p, i32 %x) {
  %1 = zext i32 %x to
  ret void
}

; CHECK-LABEL: @left_over(
; CHECK-NEXT: reason = "expected the end of the line, got 'twice'"
define void @left_over(ptr %p, i32 %x) {
  fence acquire twice
  ret void
}

; CHECK-LABEL: @bundle(
; CHECK-NEXT: reason = "expected the end of the line, got '['"
define void @bundle(ptr %p, i32 %x) {
  call void %p() [ "deopt"() ]
  ret void
}

; CHECK-LABEL: @undefined(
; CHECK-NEXT: reason = "%y is never defined"
define void @undefined(ptr %p, i32 %x) {
  %1 = add i32 %x, %y
  ret void
}

; CHECK-LABEL: @no_block(
; CHECK-NEXT: reason = "expected a block, got '%nowhere'"
define void @no_block(ptr %p, i32 %x) {
  br label %nowhere
  ret void
}

; CHECK-LABEL: @variadic_intrinsic(
; CHECK-NEXT: reason = "an intrinsic with a variable number of arguments is not known"
define void @variadic_intrinsic(ptr %p, i32 %x) {
  call void (...) @llvm.fake.use(i32 %x)
  ret void
}

; CHECK-LABEL: @flag(
; CHECK-NEXT: reason = "expected a literal as the last argument of llvm.intr.ctlz"
define void @flag(ptr %p, i32 %x) {
  %1 = call i32 @llvm.ctlz.i32(i32 %x, i1 undef)
  ret void
}

; CHECK-LABEL: @attribute(
; CHECK-NEXT: reason = "the function attribute 'naked' is not known"
define void @attribute(ptr %p, i32 %x) #0 {
  ret void
}

; CHECK-LABEL: @memory(
; CHECK-NEXT: reason = "expected a kind of memory, got 'elsewhere:'"
define void @memory(ptr %p, i32 %x) #1 {
  ret void
}

; CHECK-LABEL: @section(
; CHECK-NEXT: reason = "expected '{', got 'section'"
define void @section(ptr %p, i32 %x) section "s" {
  ret void
}

; CHECK-LABEL: @metadata(
; CHECK-NEXT: reason = "the metadata '!mmra' is not known"
define void @metadata(ptr %p, i32 %x) {
  fence acquire, !mmra !0
  ret void
}

; CHECK-LABEL: @inline_node(
; CHECK-NEXT: reason = "expected a numbered metadata node, got '!'"
define void @inline_node(ptr %p, i32 %x) {
  fence acquire, !noalias !{}
  ret void
}

; CHECK-LABEL: @cycle(
; CHECK-NEXT: reason = "metadata that forms a cycle is not known"
define void @cycle(ptr %p, i32 %x) {
  fence acquire, !noalias !1
  ret void
}

; CHECK-LABEL: @distinct(
; CHECK-NEXT: reason = "distinct metadata that does not start with itself is not known"
define void @distinct(ptr %p, i32 %x) {
  fence acquire, !noalias !3
  ret void
}

; CHECK-LABEL: @symbol_in_metadata(
; CHECK-NEXT: reason = "metadata that holds a constant other than a number is not known"
define void @symbol_in_metadata(ptr %p, i32 %x) {
  fence acquire, !noalias !4
  ret void
}

; The text goes without its source lines, and with all that it refers to but for intrinsics.
; CHECK-LABEL: @kept(
; CHECK-NEXT: words = ["acquire", "call", "define", "fence", "ptr", "ret", "void"]
; CHECK-SAME: lines = ["define void @kept ( ptr %p ) #0 {", "fence acquire , !noalias !1", "call void @llvm.donothing ( )", "ret void", "}"]
; CHECK-SAME: definitions = ["!1 = !{!2}", "!2 = !{!1}", "attributes #0 = { naked }"]
define void @kept(ptr %p) #0 !dbg !6 {
  fence acquire, !dbg !7, !noalias !1
  call void @llvm.donothing()
  ret void, !dbg !7
}
declare void @llvm.donothing()

attributes #0 = { naked }
attributes #1 = { memory(elsewhere: read) }
!0 = !{}
!1 = !{!2}
!2 = !{!1}
!3 = distinct !{}
!4 = !{ptr @kept}
!5 = !DIFile(filename: "k.rs", directory: "/src")
!6 = distinct !DISubprogram(name: "kept", file: !5, line: 1)
!7 = !DILocation(line: 2, scope: !6)

; -----

; CHECK: error: 'module' is not known
module asm ".global .u32 x;"

; -----

; CHECK: error: expected 'global', got 'alias', in: @other = alias i32, ptr @one
@other = alias i32, ptr @one

; -----

; CHECK: error: expected 'align', got 'section'
@placed = global i32 0, section "s"

; -----

; CHECK: error: expected the end of the line, got ','
@tagged = global i32 0, align 4, !tag !0

; -----

; CHECK: error: expected the end of the line, got 'gc', in: declare void @f()
declare void @f() gc "shadow-stack"
