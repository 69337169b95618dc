// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: mir-opt %s -t cubin -o %t.cubin

// CHECK-LABEL: @place(
mir.func kernel @place() {
  // CHECK: call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %0 = mir.intrinsic "special_register"["tid.x"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %1 = mir.intrinsic "special_register"["tid.y"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %2 = mir.intrinsic "special_register"["tid.z"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %3 = mir.intrinsic "special_register"["ntid.x"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %4 = mir.intrinsic "special_register"["ntid.y"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  %5 = mir.intrinsic "special_register"["ntid.z"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %6 = mir.intrinsic "special_register"["ctaid.x"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %7 = mir.intrinsic "special_register"["ctaid.y"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
  %8 = mir.intrinsic "special_register"["ctaid.z"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %9 = mir.intrinsic "special_register"["nctaid.x"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %10 = mir.intrinsic "special_register"["nctaid.y"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %11 = mir.intrinsic "special_register"["nctaid.z"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()
  %12 = mir.intrinsic "special_register"["clusterid.x"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.clusterid.y()
  %13 = mir.intrinsic "special_register"["clusterid.y"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.clusterid.z()
  %14 = mir.intrinsic "special_register"["clusterid.z"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.nclusterid.x()
  %15 = mir.intrinsic "special_register"["nclusterid.x"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.nclusterid.y()
  %16 = mir.intrinsic "special_register"["nclusterid.y"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.nclusterid.z()
  %17 = mir.intrinsic "special_register"["nclusterid.z"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctaid.x()
  %18 = mir.intrinsic "special_register"["cluster.ctaid.x"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctaid.y()
  %19 = mir.intrinsic "special_register"["cluster.ctaid.y"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctaid.z()
  %20 = mir.intrinsic "special_register"["cluster.ctaid.z"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctaid.x()
  %21 = mir.intrinsic "special_register"["cluster.nctaid.x"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctaid.y()
  %22 = mir.intrinsic "special_register"["cluster.nctaid.y"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctaid.z()
  %23 = mir.intrinsic "special_register"["cluster.nctaid.z"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctarank()
  %24 = mir.intrinsic "special_register"["cluster.ctarank"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
  %25 = mir.intrinsic "special_register"["cluster.nctarank"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %26 = mir.intrinsic "special_register"["laneid"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.lanemask.eq()
  %27 = mir.intrinsic "special_register"["lanemask.eq"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.lanemask.lt()
  %28 = mir.intrinsic "special_register"["lanemask.lt"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.lanemask.le()
  %29 = mir.intrinsic "special_register"["lanemask.le"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.lanemask.gt()
  %30 = mir.intrinsic "special_register"["lanemask.gt"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.lanemask.ge()
  %31 = mir.intrinsic "special_register"["lanemask.ge"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.warpid()
  %32 = mir.intrinsic "special_register"["warpid"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.nwarpid()
  %33 = mir.intrinsic "special_register"["nwarpid"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.smid()
  %34 = mir.intrinsic "special_register"["smid"]() : () -> ui32
  // CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.nsmid()
  %35 = mir.intrinsic "special_register"["nsmid"]() : () -> ui32
  mir.return
}

// CHECK-LABEL: @clocks(
mir.func kernel @clocks() {
  // CHECK: call i32 @llvm.nvvm.read.ptx.sreg.clock()
  %0 = mir.intrinsic "special_register"["clock"]() : () -> ui32
  // CHECK-NEXT: call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  %1 = mir.intrinsic "special_register"["clock64"]() : () -> ui64
  // CHECK-NEXT: call i64 @llvm.nvvm.read.ptx.sreg.globaltimer()
  %2 = mir.intrinsic "special_register"["globaltimer"]() : () -> ui64
  mir.return
}

// The nvvm dialect has no op for these, or none of their width.
// CHECK-LABEL: @by_assembly(
mir.func kernel @by_assembly() {
  // CHECK: call i64 asm "mov.u64 $0, %gridid;", "=l"() nounwind willreturn memory(none)
  %0 = mir.intrinsic "special_register"["gridid"]() : () -> ui64
  // CHECK-NEXT: call i32 asm "mov.u32 $0, %envreg1;", "=r"() nounwind willreturn memory(none)
  %1 = mir.intrinsic "special_register"["envreg1"]() : () -> ui32
  // CHECK-NEXT: call i32 asm "mov.u32 $0, %envreg2;", "=r"() nounwind willreturn memory(none)
  %2 = mir.intrinsic "special_register"["envreg2"]() : () -> ui32
  // CHECK-NEXT: call i32 asm "mov.u32 $0, %dynamic_smem_size;", "=r"() nounwind willreturn memory(none)
  %3 = mir.intrinsic "special_register"["dynamic_smem_size"]() : () -> ui32
  // CHECK-NEXT: call i32 asm "mov.u32 $0, %total_smem_size;", "=r"() nounwind willreturn memory(none)
  %4 = mir.intrinsic "special_register"["total_smem_size"]() : () -> ui32
  mir.return
}
