// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: mir-opt %s -t llvm --no-line-info --fp-contract fast | filecheck %s --check-prefix=FUSED

// A name that PTX cannot spell is changed, and a string stays text.
// CHECK: @[[ODD:_a_b___c.[0-9]+]] = internal constant [4 x i8] c"\22\5C\0A\FF"
llvm.mlir.global internal constant @"a.b\22\0A@c"("\22\5C\0A\FF")

// CHECK-LABEL: define float @floats(
// CHECK: fmul float %a0, 0x7FF4000020000000
// CHECK-NEXT: fadd nnan float
// FUSED: fmul contract float
// FUSED-NEXT: fadd nnan contract float
// FUSED-NEXT: fdiv float
llvm.func @floats(%x: f32) -> f32 {
  %signalling = llvm.mlir.constant(0x7FA00001 : f32) : f32
  %product = llvm.fmul %x, %signalling : f32
  %sum = llvm.fadd %product, %x {fastmathFlags = #llvm.fastmath<nnan>} : f32
  %quotient = llvm.fdiv %sum, %x : f32
  llvm.return %quotient : f32
}

// Two edges to one block carry different values. A block that nothing reaches is left out.
// CHECK-LABEL: define i32 @edges(
// CHECK: br i1 %a0, label %b2, label %b0.1, !prof ![[WEIGHTS:[0-9]+]]
// CHECK-NEXT: b2:
// CHECK-NEXT: phi i32 [ %a1, %b0 ], [ %a2, %b0.1 ]{{$}}
// CHECK: b0.1:
// CHECK-NEXT: br label %b2
llvm.func @edges(%c: i1, %x: i32, %y: i32) -> i32 {
  llvm.cond_br %c weights([3, 1]), ^join(%x : i32), ^join(%y : i32)
^dead:
  llvm.br ^join(%x : i32)
^join(%r: i32):
  llvm.return %r : i32
}

// Both back edges share one node.
// CHECK-LABEL: define void @loop(
// CHECK: br i1 %a0, label %b1, label %b2, !llvm.loop ![[LOOP:[0-9]+]]
// CHECK: br label %b1, !llvm.loop ![[LOOP]]
#by4 = #llvm.loop_annotation<unroll = <count = 4 : i32>>
llvm.func @loop(%c: i1) {
  llvm.br ^head
^head:
  llvm.cond_br %c, ^head, ^latch {loop_annotation = #by4}
^latch:
  llvm.br ^head {loop_annotation = #by4}
}

// A call takes its callee's way of passing arguments. Only assembly that may synchronise is convergent.
// CHECK-LABEL: define ptx_kernel void @kernel(ptr %a0) convergent nounwind "nvvm.maxntid"="64,2" "nvvm.minctasm"="3" {
// CHECK: call void @by_value(ptr byval(i64) align 8 @[[ODD]]){{$}}
// CHECK-NEXT: call void %a0() convergent
// CHECK-NEXT: asm "mov.u32 $0, 1;", "=r"() nounwind convergent willreturn memory(none)
// CHECK-NEXT: asm sideeffect "bar.sync 0;", ""() nounwind convergent{{$}}
// CHECK-NEXT: asm "ld.u32 $0, [$1];", "=r,l"(ptr %a0) nounwind convergent{{$}}
// CHECK-NEXT: call range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
llvm.func @kernel(%p: !llvm.ptr) attributes {nvvm.kernel, nvvm.maxntid = array<i32: 64, 2>, nvvm.minctasm = 3 : i32} {
  %odd = llvm.mlir.addressof @"a.b\22\0A@c" : !llvm.ptr
  llvm.call @by_value(%odd) : (!llvm.ptr) -> ()
  llvm.call %p() : !llvm.ptr, () -> ()
  %one = llvm.inline_asm "mov.u32 $0, 1;", "=r" : () -> i32
  llvm.inline_asm has_side_effects "bar.sync 0;", "" : () -> ()
  %loaded = llvm.inline_asm "ld.u32 $0, [$1];", "=r,l" %p : (!llvm.ptr) -> i32
  %t = nvvm.read.ptx.sreg.tid.x range <i32, 0, 64> : i32
  llvm.return
}
llvm.func @by_value(!llvm.ptr {llvm.byval = i64, llvm.align = 8 : i64})

// CHECK: ![[WEIGHTS]] = !{!"branch_weights", i32 3, i32 1}
// CHECK: ![[BY4:[0-9]+]] = !{!"llvm.loop.unroll.count", i32 4}
// CHECK: ![[LOOP]] = distinct !{![[LOOP]], ![[BY4]]}
