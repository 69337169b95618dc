// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s
// RUN: mir-opt %s -t cubin -o %t.cubin

// Arithmetic has no side effects, so that the optimiser may merge and drop it.
// CHECK-LABEL: @floats(
mir.func kernel @floats(%x: f32, %y: f32, %z: f32, %a: ui32, %b: ui32, %c: ui32, %d: f64, %e: f64, %h: ui16, %i: ui16) {
  // CHECK: call float asm "abs.f32 $0, $1;", "=f,f"(float %a0)
  %0 = mir.intrinsic "instruction"["abs.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "neg.ftz.f32 $0, $1;", "=f,f"(float %a0)
  %1 = mir.intrinsic "instruction"["neg.ftz.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "rcp.rn.f32 $0, $1;", "=f,f"(float %a0)
  %2 = mir.intrinsic "instruction"["rcp.rn.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "sqrt.rz.f32 $0, $1;", "=f,f"(float %a0)
  %3 = mir.intrinsic "instruction"["sqrt.rz.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "rsqrt.approx.f32 $0, $1;", "=f,f"(float %a0)
  %4 = mir.intrinsic "instruction"["rsqrt.approx.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "sin.approx.f32 $0, $1;", "=f,f"(float %a0)
  %5 = mir.intrinsic "instruction"["sin.approx.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "cos.approx.f32 $0, $1;", "=f,f"(float %a0)
  %6 = mir.intrinsic "instruction"["cos.approx.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "ex2.approx.ftz.f32 $0, $1;", "=f,f"(float %a0)
  %7 = mir.intrinsic "instruction"["ex2.approx.ftz.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "lg2.approx.f32 $0, $1;", "=f,f"(float %a0)
  %8 = mir.intrinsic "instruction"["lg2.approx.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "tanh.approx.f32 $0, $1;", "=f,f"(float %a0)
  %9 = mir.intrinsic "instruction"["tanh.approx.f32"](%x) : (f32) -> f32
  // CHECK-NEXT: call float asm "add.rm.sat.f32 $0, $1, $2;", "=f,f,f"(float %a0, float %a1)
  %10 = mir.intrinsic "instruction"["add.rm.sat.f32"](%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float asm "sub.rp.f32 $0, $1, $2;", "=f,f,f"(float %a0, float %a1)
  %11 = mir.intrinsic "instruction"["sub.rp.f32"](%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float asm "mul.rz.f32 $0, $1, $2;", "=f,f,f"(float %a0, float %a1)
  %12 = mir.intrinsic "instruction"["mul.rz.f32"](%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float asm "div.approx.f32 $0, $1, $2;", "=f,f,f"(float %a0, float %a1)
  %13 = mir.intrinsic "instruction"["div.approx.f32"](%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float asm "min.NaN.f32 $0, $1, $2;", "=f,f,f"(float %a0, float %a1)
  %14 = mir.intrinsic "instruction"["min.NaN.f32"](%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float asm "max.xorsign.abs.f32 $0, $1, $2;", "=f,f,f"(float %a0, float %a1)
  %15 = mir.intrinsic "instruction"["max.xorsign.abs.f32"](%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float asm "fma.rz.ftz.f32 $0, $1, $2, $3;", "=f,f,f,f"(float %a0, float %a1, float %a2)
  %16 = mir.intrinsic "instruction"["fma.rz.ftz.f32"](%x, %y, %z) : (f32, f32, f32) -> f32
  // CHECK-NEXT: call double asm "div.rm.f64 $0, $1, $2;", "=d,d,d"(double %a6, double %a7)
  %17 = mir.intrinsic "instruction"["div.rm.f64"](%d, %e) : (f64, f64) -> f64
  // CHECK-NEXT: call i16 asm "add.rn.f16 $0, $1, $2;", "=h,h,h"(i16 %a8, i16 %a9)
  %18 = mir.intrinsic "instruction"["add.rn.f16"](%h, %i) : (ui16, ui16) -> ui16
  // CHECK-NEXT: call i32 asm "fma.rn.relu.bf16x2 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %19 = mir.intrinsic "instruction"["fma.rn.relu.bf16x2"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  mir.return
}

// CHECK-LABEL: @conversions(
mir.func kernel @conversions(%x: f32, %y: f32, %z: f32, %a: ui32, %b: ui32, %c: ui32, %d: f64, %e: f64, %h: ui16, %i: ui16) {
  // CHECK: call i32 asm "cvt.rna.tf32.f32 $0, $1;", "=r,f"(float %a0)
  %0 = mir.intrinsic "instruction"["cvt.rna.tf32.f32"](%x) : (f32) -> ui32
  // CHECK-NEXT: call i32 asm "cvt.rn.f16x2.f32 $0, $1, $2;", "=r,f,f"(float %a0, float %a1)
  %1 = mir.intrinsic "instruction"["cvt.rn.f16x2.f32"](%x, %y) : (f32, f32) -> ui32
  // CHECK-NEXT: call i16 asm "cvt.rn.satfinite.e4m3x2.f32 $0, $1, $2;", "=h,f,f"(float %a0, float %a1)
  %2 = mir.intrinsic "instruction"["cvt.rn.satfinite.e4m3x2.f32"](%x, %y) : (f32, f32) -> ui16
  // CHECK-NEXT: call i32 asm "cvt.rn.f16x2.e5m2x2 $0, $1;", "=r,h"(i16 %a8)
  %3 = mir.intrinsic "instruction"["cvt.rn.f16x2.e5m2x2"](%h) : (ui16) -> ui32
  mir.return
}

// CHECK-LABEL: @integers(
mir.func kernel @integers(%x: f32, %y: f32, %z: f32, %a: ui32, %b: ui32, %c: ui32, %d: f64, %e: f64, %h: ui16, %i: ui16) {
  // CHECK: call i32 asm "prmt.b32 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %0 = mir.intrinsic "instruction"["prmt.b32"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "prmt.b32.f4e $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %1 = mir.intrinsic "instruction"["prmt.b32.f4e"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "prmt.b32.b4e $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %2 = mir.intrinsic "instruction"["prmt.b32.b4e"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "prmt.b32.rc8 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %3 = mir.intrinsic "instruction"["prmt.b32.rc8"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "prmt.b32.ecl $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %4 = mir.intrinsic "instruction"["prmt.b32.ecl"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "prmt.b32.ecr $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %5 = mir.intrinsic "instruction"["prmt.b32.ecr"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "prmt.b32.rc16 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %6 = mir.intrinsic "instruction"["prmt.b32.rc16"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "dp4a.u32.u32 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %7 = mir.intrinsic "instruction"["dp4a.u32.u32"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "dp4a.s32.s32 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %8 = mir.intrinsic "instruction"["dp4a.s32.s32"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "dp2a.lo.u32.u32 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %9 = mir.intrinsic "instruction"["dp2a.lo.u32.u32"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  // CHECK-NEXT: call i32 asm "dp2a.lo.s32.s32 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a3, i32 %a4, i32 %a5)
  %10 = mir.intrinsic "instruction"["dp2a.lo.s32.s32"](%a, %b, %c) : (ui32, ui32, ui32) -> ui32
  mir.return
}

// CHECK-LABEL: @atomic_pairs(
mir.func kernel @atomic_pairs(%place: !mir.ptr<mut ui32>, %pair: ui32) {
  // CHECK: call i32 asm sideeffect "atom.add.noftz.f16x2 $0, [$1], $2;", "=r,l,r,~{memory}"(ptr %a0, i32 %a1)
  %0 = mir.intrinsic "atomic_add_pair"["f16x2"](%place, %pair) : (!mir.ptr<mut ui32>, ui32) -> ui32
  // CHECK-NEXT: call i32 asm sideeffect "atom.add.noftz.bf16x2 $0, [$1], $2;", "=r,l,r,~{memory}"(ptr %a0, i32 %a1)
  %1 = mir.intrinsic "atomic_add_pair"["bf16x2"](%place, %pair) : (!mir.ptr<mut ui32>, ui32) -> ui32
  mir.return
}
