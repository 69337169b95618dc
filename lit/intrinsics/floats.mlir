// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

// CHECK-LABEL: @exact(
mir.func @exact(%x: f32, %y: f32, %z: f32, %d: f64, %h: f16) {
  // CHECK: call float @llvm.sqrt.f32(float %a0)
  %0 = mir.intrinsic "sqrt"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @llvm.fabs.f32(float %a0)
  %1 = mir.intrinsic "fabs"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @llvm.floor.f32(float %a0)
  %2 = mir.intrinsic "floor"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @llvm.ceil.f32(float %a0)
  %3 = mir.intrinsic "ceil"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @llvm.trunc.f32(float %a0)
  %4 = mir.intrinsic "trunc"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @llvm.round.f32(float %a0)
  %5 = mir.intrinsic "round"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @llvm.rint.f32(float %a0)
  %6 = mir.intrinsic "round_ties_even"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @llvm.copysign.f32(float %a0, float %a1)
  %7 = mir.intrinsic "copysign"(%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float @llvm.minnum.f32(float %a0, float %a1)
  %8 = mir.intrinsic "minnum"(%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float @llvm.maxnum.f32(float %a0, float %a1)
  %9 = mir.intrinsic "maxnum"(%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float @llvm.fma.f32(float %a0, float %a1, float %a2)
  %10 = mir.intrinsic "fma"(%x, %y, %z) : (f32, f32, f32) -> f32
  // CHECK-NEXT: call double @llvm.sqrt.f64(double %a3)
  %11 = mir.intrinsic "sqrt"(%d) : (f64) -> f64
  // CHECK-NEXT: call half @llvm.fabs.f16(half %a4)
  %12 = mir.intrinsic "fabs"(%h) : (f16) -> f16
  mir.return
}

// CHECK-LABEL: @libdevice(
mir.func @libdevice(%x: f32, %y: f32) {
  // CHECK: call float @__nv_sinf(float %a0)
  %0 = mir.intrinsic "sin"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_cosf(float %a0)
  %1 = mir.intrinsic "cos"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_tanf(float %a0)
  %2 = mir.intrinsic "tan"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_asinf(float %a0)
  %3 = mir.intrinsic "asin"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_acosf(float %a0)
  %4 = mir.intrinsic "acos"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_atanf(float %a0)
  %5 = mir.intrinsic "atan"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_sinhf(float %a0)
  %6 = mir.intrinsic "sinh"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_coshf(float %a0)
  %7 = mir.intrinsic "cosh"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_tanhf(float %a0)
  %8 = mir.intrinsic "tanh"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_asinhf(float %a0)
  %9 = mir.intrinsic "asinh"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_acoshf(float %a0)
  %10 = mir.intrinsic "acosh"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_atanhf(float %a0)
  %11 = mir.intrinsic "atanh"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_expf(float %a0)
  %12 = mir.intrinsic "exp"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_exp2f(float %a0)
  %13 = mir.intrinsic "exp2"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_exp10f(float %a0)
  %14 = mir.intrinsic "exp10"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_expm1f(float %a0)
  %15 = mir.intrinsic "expm1"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_logf(float %a0)
  %16 = mir.intrinsic "log"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_log2f(float %a0)
  %17 = mir.intrinsic "log2"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_log10f(float %a0)
  %18 = mir.intrinsic "log10"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_log1pf(float %a0)
  %19 = mir.intrinsic "log1p"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_cbrtf(float %a0)
  %20 = mir.intrinsic "cbrt"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_tgammaf(float %a0)
  %21 = mir.intrinsic "tgamma"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_lgammaf(float %a0)
  %22 = mir.intrinsic "lgamma"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_erff(float %a0)
  %23 = mir.intrinsic "erf"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_erfcf(float %a0)
  %24 = mir.intrinsic "erfc"(%x) : (f32) -> f32
  // CHECK-NEXT: call float @__nv_powf(float %a0, float %a1)
  %25 = mir.intrinsic "pow"(%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float @__nv_atan2f(float %a0, float %a1)
  %26 = mir.intrinsic "atan2"(%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float @__nv_hypotf(float %a0, float %a1)
  %27 = mir.intrinsic "hypot"(%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float @__nv_fdimf(float %a0, float %a1)
  %28 = mir.intrinsic "fdim"(%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float @__nv_fmodf(float %a0, float %a1)
  %29 = mir.intrinsic "fmod"(%x, %y) : (f32, f32) -> f32
  // CHECK-NEXT: call float @__nv_nextafterf(float %a0, float %a1)
  %30 = mir.intrinsic "nextafter"(%x, %y) : (f32, f32) -> f32
  mir.return
}

// CHECK-LABEL: @other_widths(
mir.func @other_widths(%x: f64, %y: f64, %h: f16) {
  // CHECK: call double @__nv_pow(double %a0, double %a1)
  %0 = mir.intrinsic "pow"(%x, %y) : (f64, f64) -> f64
  // libdevice has nothing for halves.
  // CHECK-NEXT: [[WIDE:%.+]] = fpext half %a2 to float
  // CHECK-NEXT: [[SINE:%.+]] = call float @__nv_sinf(float [[WIDE]])
  // CHECK-NEXT: fptrunc float [[SINE]] to half
  %1 = mir.intrinsic "sin"(%h) : (f16) -> f16
  mir.return
}

// CHECK-LABEL: @to_integers(
mir.func @to_integers(%x: f64) {
  // CHECK: fptosi double %a0 to i64
  %0 = mir.intrinsic "float_to_int_unchecked"(%x) : (f64) -> si64
  // CHECK-NEXT: fptoui double %a0 to i8
  %1 = mir.intrinsic "float_to_int_unchecked"(%x) : (f64) -> ui8
  // CHECK-NEXT: call i128 @__xmir_f64_to_u128(double %a0)
  %2 = mir.intrinsic "float_to_int_unchecked"(%x) : (f64) -> ui128
  mir.return
}

// Square and multiply from the lowest bit up, then divide for a negative exponent, as native Rust does.
// CHECK-LABEL: @power(
// CHECK: [[NEGATIVE:%.+]] = icmp slt i32 %a1, 0
// CHECK-NEXT: [[MINUS:%.+]] = sub i32 0, %a1
// CHECK-NEXT: [[MAGNITUDE:%.+]] = select i1 [[NEGATIVE]], i32 [[MINUS]], i32 %a1
// CHECK: [[PRODUCT:%.+]] = phi double [ 0x3FF0000000000000, %b0 ]
// CHECK-NEXT: [[SQUARE:%.+]] = phi double [ %a0, %b0 ]
// CHECK-NEXT: [[LEFT:%.+]] = phi i32 [ [[MAGNITUDE]], %b0 ]
// CHECK-NEXT: [[BIT:%.+]] = and i32 [[LEFT]], 1
// CHECK-NEXT: [[ODD:%.+]] = icmp ne i32 [[BIT]], 0
// CHECK-NEXT: [[TIMES:%.+]] = fmul double [[PRODUCT]], [[SQUARE]]
// CHECK-NEXT: [[NEXT:%.+]] = select i1 [[ODD]], double [[TIMES]], double [[PRODUCT]]
// CHECK-NEXT: [[REST:%.+]] = lshr i32 [[LEFT]], 1
// CHECK-NEXT: icmp ne i32 [[REST]], 0
// CHECK-NEXT: fmul double [[SQUARE]], [[SQUARE]]
// CHECK: [[INVERSE:%.+]] = fdiv double 0x3FF0000000000000, [[NEXT]]
// CHECK-NEXT: select i1 [[NEGATIVE]], double [[INVERSE]], double [[NEXT]]
mir.func @power(%x: f64, %n: si32) {
  %0 = mir.intrinsic "powi"(%x, %n) : (f64, si32) -> f64
  mir.return
}

// CHECK: declare float @__nv_powf(float, float)
// CHECK: declare double @__nv_pow(double, double)
