// libNVVM's two dialects lack most of LLVM's newer flags, and the older has typed pointers.
// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s --check-prefix=LLVM
// RUN: mir-opt %s -t nvvm --no-line-info --arch sm_100 | filecheck %s --check-prefixes=CHECK,OPAQUE
// RUN: mir-opt %s -t nvvm --no-line-info --arch sm_90 | filecheck %s --check-prefixes=CHECK,TYPED

// LLVM: target datalayout = "e-
// CHECK: target triple = "nvptx64-nvidia-cuda"
llvm.mlir.global external @visible(1 : i32) {addr_space = 1 : i32} : i32
llvm.mlir.global external @generic(2 : i32) : i32
llvm.mlir.global external @declared() {addr_space = 1 : i32} : i32
llvm.mlir.global internal @hidden(3 : i32) : i32

// LLVM: @offset = internal global ptr getelementptr inbounds (i32, ptr @hidden, i32 1)
// OPAQUE: @offset = internal global ptr getelementptr (i32, ptr @hidden, i32 1)
// TYPED: @offset = internal global i8* bitcast (i32* getelementptr (i32, i32* bitcast (i8* bitcast (i32* @hidden to i8*) to i32*), i32 1) to i8*)
llvm.mlir.global internal @offset() : !llvm.ptr {
  %base = llvm.mlir.addressof @hidden : !llvm.ptr
  %next = llvm.getelementptr inbounds %base[1] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return %next : !llvm.ptr
}

// TYPED: @bytes = internal global i8* getelementptr (i8, i8* bitcast (i32 (i8*, ...)* @variadic to i8*), i32 2)
llvm.mlir.global internal @bytes() : !llvm.ptr {
  %base = llvm.mlir.addressof @variadic : !llvm.ptr
  %next = llvm.getelementptr %base[2] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return %next : !llvm.ptr
}
llvm.func @variadic(!llvm.ptr, ...) -> i32

// LLVM: @facts(ptr dead_on_return dead_on_unwind nofree noundef writable writeonly sret(i64) align 8 captures(address) initializes((0, 8)), i32 range(i32 0, 4), float nofpclass(nan)) willreturn convergent nounwind cold noreturn norecurse nosync{{$}}
// OPAQUE: @facts(ptr nofree noundef writeonly sret(i64) align 8, i32, float) convergent nounwind cold noreturn norecurse{{$}}
// TYPED: @facts(i8* align 8, i32, float) convergent nounwind cold noreturn norecurse{{$}}
llvm.func @facts(
  !llvm.ptr {llvm.sret = i64, llvm.align = 8 : i64, llvm.noundef, llvm.nofree, llvm.writeonly, llvm.writable, llvm.dead_on_unwind,
             llvm.dead_on_return, llvm.captures = "address", llvm.initializes = array<i64: 0, 8>, other.dialect},
  i32 {llvm.range = #llvm.constant_range<i32, 0, 4>}, f32 {llvm.nofpclass = "nan"}
) attributes {will_return, passthrough = ["cold", "noreturn", "norecurse", "nosync"], llvm.emit_c_interface}

// What LLVM and libdevice define is not marked as convergent.
// CHECK: declare float @__nv_sinf(float){{$}}
llvm.func @__nv_sinf(f32) -> f32
// CHECK: declare i32 @llvm.ctpop.i32(i32){{$}}
llvm.func @llvm.ctpop.i32(i32) -> i32

// CHECK-LABEL: @flags(
llvm.func @flags(%a: i32, %b: i32, %f: f32, %c: i1, %v: vector<2xf32>) {
  // OPAQUE: or disjoint i32 %a0, %a1
  // TYPED: or i32 %a0, %a1
  %0 = llvm.or disjoint %a, %b : i32
  // CHECK-NEXT: add nuw nsw i32 %a0, %a1
  %1 = llvm.add %a, %b overflow<nsw, nuw> : i32
  // CHECK-NEXT: zext i32 %a0 to i64
  %2 = llvm.zext nneg %a : i32 to i64
  // CHECK-NEXT: icmp ult i32 %a0, %a1
  %3 = llvm.icmp "ult" %a, %b {samesign} : i32
  // OPAQUE-NEXT: select nnan i1 %a3
  // TYPED-NEXT: select i1 %a3
  %4 = llvm.select %c, %f, %f {fastmathFlags = #llvm.fastmath<nnan>} : i1, f32
  // OPAQUE-NEXT: freeze <2 x float> %a4
  // TYPED-NEXT: select i1 true, <2 x float> %a4, <2 x float> %a4
  %5 = llvm.freeze %v : vector<2xf32>
  // OPAQUE-NEXT: fneg nsz <2 x float> %a4
  // TYPED-NEXT: fsub nsz <2 x float> <float 0x8000000000000000, float 0x8000000000000000>, %a4
  %6 = llvm.fneg %v {fastmathFlags = #llvm.fastmath<nsz>} : vector<2xf32>
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %7 = nvvm.read.ptx.sreg.tid.x range <i32, 0, 64> : i32
  // CHECK-NEXT: call i32 @llvm.ctpop.i32(i32 %a0)
  %8 = llvm.intr.ctpop(%a) : (i32) -> i32
  llvm.return
}

// CHECK-LABEL: @pointers(
llvm.func @pointers(%p: !llvm.ptr<1>, %x: i32, %f: !llvm.ptr, %c: i1) {
  %one = llvm.mlir.constant(1 : i32) : i32
  // OPAQUE: [[SLOT:%.+]] = alloca i64{{$}}
  // TYPED: [[TYPED:%.+]] = alloca i64{{$}}
  // TYPED-NEXT: [[SLOT:%.+]] = bitcast i64* [[TYPED]] to i8*
  %slot = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  // OPAQUE-NEXT: @llvm.lifetime.start.p0(i64 -1, ptr [[SLOT]])
  // TYPED-NEXT: @llvm.lifetime.start.p0i8(i64 -1, i8* [[SLOT]])
  llvm.intr.lifetime.start %slot : !llvm.ptr
  // LLVM takes a marker on nothing but a slot of its own.
  llvm.intr.lifetime.end %f : !llvm.ptr
  // CHECK-NEXT: alloca i8{{$}}
  // CHECK-NEXT: addrspacecast {{ptr|i8\*}} %{{.+}} to
  %local = llvm.alloca %one x i8 : (i32) -> !llvm.ptr<5>
  llvm.intr.lifetime.end %local : !llvm.ptr<5>
  // OPAQUE-NEXT: getelementptr inbounds { i8, float }, ptr addrspace(1) %a0, i32 %a1, i32 1
  // TYPED-NEXT: [[BASE:%.+]] = bitcast i8 addrspace(1)* %a0 to { i8, float } addrspace(1)*
  // TYPED-NEXT: [[FIELD:%.+]] = getelementptr inbounds { i8, float }, { i8, float } addrspace(1)* [[BASE]], i32 %a1, i32 1
  // TYPED-NEXT: bitcast float addrspace(1)* [[FIELD]] to i8 addrspace(1)*
  %0 = llvm.getelementptr inbounds|nuw %p[%x, 1] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.struct<(i8, f32)>
  // OPAQUE-NEXT: atomicrmw add ptr addrspace(1) %a0, i32 %a1 syncscope("device") monotonic, align 4
  // TYPED: atomicrmw add i32 addrspace(1)* %{{.+}}, i32 %a1 syncscope("device") monotonic{{$}}
  %1 = llvm.atomicrmw add %p, %x syncscope("device") monotonic {alignment = 4 : i64} : !llvm.ptr<1>, i32
  // OPAQUE-NEXT: call void %a2(i32 %a1) convergent
  // TYPED-NEXT: [[CALLEE:%.+]] = bitcast i8* %a2 to void (i32)*
  // TYPED-NEXT: call void [[CALLEE]](i32 %a1) convergent
  llvm.call %f(%x) : !llvm.ptr, (i32) -> ()
  // CHECK-NEXT: call void @llvm.assume(i1 %a3){{$}}
  llvm.intr.assume %c ["nonnull"(%f : !llvm.ptr)] : i1
  // OPAQUE-NEXT: "=r"() nounwind willreturn memory(none){{$}}
  // TYPED-NEXT: "=r"() nounwind readnone{{$}}
  %2 = llvm.inline_asm {xmir.exact} "mov.u32 $0, 1;", "=r" : () -> i32
  // OPAQUE-NEXT: nounwind convergent memory(inaccessiblemem: readwrite){{$}}
  // TYPED-NEXT: nounwind convergent inaccessiblememonly{{$}}
  llvm.inline_asm has_side_effects {xmir.exact} "pmevent 0;", "" : () -> ()
  llvm.return
}

// CHECK: define void @kernel() convergent nounwind {
llvm.func @kernel() attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 2, 3>, nvvm.cluster_max_blocks = 6 : i32, nvvm.maxnreg = 32 : i32} {
  llvm.return
}

// Linking keeps what the host can name. Each intrinsic is declared once.
// OPAQUE: @llvm.used = appending global [3 x ptr] [ptr addrspacecast (ptr addrspace(1) @visible to ptr), ptr @generic, ptr @kernel], section "llvm.metadata"
// TYPED: @llvm.used = appending global [3 x i8*] [i8* addrspacecast (i8 addrspace(1)* bitcast (i32 addrspace(1)* @visible to
// CHECK-NOT: @llvm.ctpop
// CHECK: declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
// CHECK-NOT: @llvm.ctpop
// CHECK: !nvvm.annotations = !{!0, !1, !2, !3, !4, !5}
// CHECK-NEXT: !nvvmir.version = !{![[VERSION:[0-9]+]]}
// CHECK-NEXT: @kernel, !"kernel", i32 1}
// CHECK-NEXT: @kernel, !"cluster_dim_x", i32 2}
// CHECK-NEXT: @kernel, !"cluster_dim_y", i32 3}
// CHECK-NEXT: @kernel, !"cluster_dim_z", i32 1}
// CHECK-NEXT: @kernel, !"maxclusterrank", i32 6}
// CHECK-NEXT: @kernel, !"maxnreg", i32 32}
// CHECK-NEXT: ![[VERSION]] = !{i32 2, i32 0, i32 3, i32 1}
