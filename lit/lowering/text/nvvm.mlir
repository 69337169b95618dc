// RUN: mir-opt %s -t nvvm --no-line-info --arch sm_90 | filecheck %s --check-prefixes=CHECK,TYPED
// RUN: mir-opt %s -t nvvm --no-line-info --arch sm_100 | filecheck %s --check-prefixes=CHECK,OPAQUE

llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<4 x f32>

// TYPED: define void @k(i64* byval align 8 %a0, i8* noalias %a1)
// TYPED: %[[PAIR:.*]] = bitcast i64* %a0 to i8*
// TYPED-NEXT: %[[FLOAT:.*]] = bitcast i8* %[[PAIR]] to float*
// TYPED-NEXT: %[[X:.*]] = load float, float* %[[FLOAT]]
// TYPED-NEXT: fsub float 0x8000000000000000, %[[X]]
// TYPED-NEXT: bitcast i8 addrspace(3)* bitcast ([4 x float] addrspace(3)* @tile to i8 addrspace(3)*) to float addrspace(3)*
// TYPED: call void @llvm.memset.p0i8.i64(i8* %a1, i8 undef, i64 0, i1 false)
// OPAQUE: define void @k(ptr byval(i64) align 8 %a0, ptr noalias noundef %a1)
// OPAQUE: fneg float
// OPAQUE-NEXT: store float %{{.*}}, ptr addrspace(3) @tile
// OPAQUE-NEXT: call void @llvm.memset.p0.i64(ptr %a1, i8 poison, i64 0, i1 false)
// CHECK-NEXT: call void @llvm.nvvm.barrier0()
// CHECK: declare void @llvm.nvvm.barrier0()
// CHECK: !nvvmir.version
// TYPED: !{void (i64*, i8*)* @k, !"kernel", i32 1}
// OPAQUE: !{ptr @k, !"kernel", i32 1}
// CHECK-NEXT: @k, !"maxntidx", i32 64}
// CHECK-NEXT: @k, !"maxntidy", i32 1}
llvm.func @k(%pair: !llvm.ptr {llvm.byval = i64, llvm.align = 8 : i64}, %p: !llvm.ptr {llvm.noalias, llvm.noundef})
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 64>} {
  %x = llvm.load %pair : !llvm.ptr -> f32
  %negated = llvm.fneg %x : f32
  %tile = llvm.mlir.addressof @tile : !llvm.ptr<3>
  llvm.store %negated, %tile : f32, !llvm.ptr<3>
  %byte = llvm.mlir.poison : i8
  %length = llvm.mlir.zero : i64
  "llvm.intr.memset"(%p, %byte, %length) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  nvvm.barrier0
  llvm.return
}
