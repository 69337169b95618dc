// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

llvm.func @narrow(i8 {llvm.signext}, i16 {llvm.zeroext}, !llvm.ptr {llvm.sret = i32, llvm.align = 4 : i64})

// Only LLVM is trusted with `tail` and with a calling convention.
// CHECK-LABEL: @conventions(
llvm.func @conventions(%byte: i8, %half: i16, %p: !llvm.ptr) {
  // CHECK: {{^}}  call void @narrow(i8 noundef signext %a0, i16 zeroext %a1, ptr sret(i32) %a2){{$}}
  llvm.call tail @narrow(%byte, %half, %p) : (i8 {llvm.noundef, llvm.zeroext}, i16, !llvm.ptr) -> ()
  // CHECK-NEXT: call void @fast() convergent{{$}}
  llvm.call fastcc @fast() {convergent} : () -> ()
  llvm.return
}
// CHECK: declare void @fast() convergent nounwind{{$}}
llvm.func unnamed_addr fastcc @fast()

// An overloaded intrinsic gets the types that LLVM's manual gives it.
// CHECK-LABEL: @overloads(
llvm.func @overloads(%x: i32, %h: f16, %v: vector<2xi16>, %p: !llvm.ptr, %shared: !llvm.ptr<3>, %n: i64) {
  %no = llvm.mlir.constant(false) : i1
  // CHECK: @llvm.smax.v2i16(
  %0 = llvm.intr.smax(%v, %v) : (vector<2xi16>, vector<2xi16>) -> vector<2xi16>
  // CHECK-NEXT: @llvm.scmp.i8.i32(
  %1 = llvm.call_intrinsic "llvm.scmp"(%x, %x) : (i32, i32) -> i8
  // CHECK-NEXT: @llvm.ucmp.i8.i64(
  %2 = llvm.call_intrinsic "llvm.ucmp"(%n, %n) : (i64, i64) -> i8
  // CHECK-NEXT: @llvm.ldexp.f16.i64(
  %3 = llvm.call_intrinsic "llvm.ldexp"(%h, %n) : (f16, i64) -> f16
  // CHECK-NEXT: @llvm.powi.f16.i64(
  %4 = llvm.call_intrinsic "llvm.powi"(%h, %n) : (f16, i64) -> f16
  // CHECK-NEXT: @llvm.ptrmask.p3.i32(
  %5 = llvm.call_intrinsic "llvm.ptrmask"(%shared, %x) : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>
  // CHECK-NEXT: @llvm.memmove.p0.p3.i64(
  llvm.call_intrinsic "llvm.memmove"(%p, %shared, %n, %no) : (!llvm.ptr, !llvm.ptr<3>, i64, i1) -> ()
  // CHECK-NEXT: @llvm.stacksave.p0(
  %6 = llvm.call_intrinsic "llvm.stacksave"() : () -> !llvm.ptr
  // A call of the wrong shape is left for LLVM to report.
  // CHECK-NEXT: @llvm.memset(
  llvm.call_intrinsic "llvm.memset"(%p, %x) : (!llvm.ptr, i32) -> ()
  // CHECK-NEXT: @llvm.stacksave.unknown(
  %7 = llvm.call_intrinsic "llvm.stacksave"() : () -> !llvm.struct<()>
  // CHECK-NEXT: @llvm.stacksave.unknown(
  llvm.call_intrinsic "llvm.stacksave"() : () -> ()
  llvm.return
}

// CHECK-LABEL: @barriers(
llvm.func @barriers(%id: i32, %count: i32) {
  // CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  nvvm.barrier
  // CHECK-NEXT: @llvm.nvvm.barrier.cta.sync.aligned.count(i32 %a0, i32 %a1)
  nvvm.barrier id = %id number_of_threads = %count
  llvm.return
}

// A count of 0 or 1 unrolls nothing. Loops with different headers never share a node.
// CHECK-LABEL: @loops(
// CHECK: br label %b1, !llvm.loop ![[ONCE:[0-9]+]]
// CHECK: br label %b2, !llvm.loop ![[NEVER:[0-9]+]]
// CHECK: br label %b3, !llvm.loop ![[AGAIN:[0-9]+]]
llvm.func @loops() {
  llvm.br ^first {loop_annotation = #llvm.loop_annotation<unroll = <count = 1 : i32>>}
^first:
  llvm.br ^second {loop_annotation = #llvm.loop_annotation<unroll = <count = 0 : i32>>}
^second:
  llvm.br ^third {loop_annotation = #llvm.loop_annotation<unroll = <count = 0 : i32>>}
^third:
  llvm.return
}
// CHECK: ![[DISABLE:[0-9]+]] = !{!"llvm.loop.unroll.disable"}
// CHECK-NEXT: ![[ONCE]] = distinct !{![[ONCE]], ![[DISABLE]]}
// CHECK-NEXT: ![[NEVER]] = distinct !{![[NEVER]], ![[DISABLE]]}
// CHECK-NEXT: ![[AGAIN]] = distinct !{![[AGAIN]], ![[DISABLE]]}
