// RUN: mir-opt %s --legalize-math | filecheck %s

// CHECK-LABEL: @routines(
llvm.func @routines(%x: f64, %y: f64, %n: i32) {
  // CHECK-NEXT: llvm.call @__nv_fmod(%x, %y)
  %remainder = llvm.frem %x, %y : f64
  // CHECK-NEXT: llvm.call @__nv_sin(%x)
  %sin = llvm.call_intrinsic "llvm.sin.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_cos(%x)
  %cos = llvm.call_intrinsic "llvm.cos.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_tan(%x)
  %tan = llvm.call_intrinsic "llvm.tan.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_asin(%x)
  %asin = llvm.call_intrinsic "llvm.asin.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_acos(%x)
  %acos = llvm.call_intrinsic "llvm.acos.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_atan(%x)
  %atan = llvm.call_intrinsic "llvm.atan.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_sinh(%x)
  %sinh = llvm.call_intrinsic "llvm.sinh.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_cosh(%x)
  %cosh = llvm.call_intrinsic "llvm.cosh.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_tanh(%x)
  %tanh = llvm.call_intrinsic "llvm.tanh.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_exp(%x)
  %exp = llvm.call_intrinsic "llvm.exp.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_exp2(%x)
  %exp2 = llvm.call_intrinsic "llvm.exp2.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_exp10(%x)
  %exp10 = llvm.call_intrinsic "llvm.exp10.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_log(%x)
  %log = llvm.call_intrinsic "llvm.log.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_log2(%x)
  %log2 = llvm.call_intrinsic "llvm.log2.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_log10(%x)
  %log10 = llvm.call_intrinsic "llvm.log10.f64"(%x) : (f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_pow(%x, %y)
  %pow = llvm.call_intrinsic "llvm.pow.f64"(%x, %y) : (f64, f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_atan2(%x, %y)
  %atan2 = llvm.call_intrinsic "llvm.atan2.f64"(%x, %y) : (f64, f64) -> f64
  // CHECK-NEXT: llvm.call @__nv_powi(%x, %n)
  %powi = llvm.call_intrinsic "llvm.powi.f64.i32"(%x, %n) : (f64, i32) -> f64
  // CHECK-NEXT: llvm.call @__nv_ldexp(%x, %n)
  %ldexp = llvm.call_intrinsic "llvm.ldexp.f64.i32"(%x, %n) : (f64, i32) -> f64
  llvm.return
}

// CHECK-LABEL: @half(
// CHECK-NEXT: [[WIDE:%.+]] = llvm.fpext %h : f16 to f32
// CHECK-NEXT: [[SINE:%.+]] = llvm.call @__nv_sinf([[WIDE]])
// CHECK-NEXT: [[NARROW:%.+]] = llvm.fptrunc [[SINE]] : f32 to f16
// CHECK-NEXT: llvm.return [[NARROW]]
llvm.func @half(%h: f16) -> f16 {
  %sine = llvm.intr.sin(%h) : (f16) -> f16
  llvm.return %sine : f16
}

// Each lane takes the same exponent.
// CHECK-LABEL: @lanes(
// CHECK: [[FIRST:%.+]] = llvm.extractelement %v
// CHECK-NEXT: llvm.call @__nv_powif([[FIRST]], %n)
// CHECK: [[SECOND:%.+]] = llvm.extractelement %v
// CHECK-NEXT: [[POWER:%.+]] = llvm.call @__nv_powif([[SECOND]], %n)
// CHECK: [[BOTH:%.+]] = llvm.insertelement [[POWER]],
// CHECK-NEXT: llvm.return [[BOTH]]
llvm.func @lanes(%v: vector<2xf32>, %n: i32) -> vector<2xf32> {
  %powers = llvm.call_intrinsic "llvm.powi.v2f32.i32"(%v, %n) : (vector<2xf32>, i32) -> vector<2xf32>
  llvm.return %powers : vector<2xf32>
}

// PTX has the first two, and the others have the wrong shape.
// CHECK-LABEL: @near_misses(
// CHECK-NOT: llvm.call @
llvm.func @near_misses(%x: f64, %n: i32) {
  %root = llvm.intr.sqrt(%x) : (f64) -> f64
  %quotient = llvm.fdiv %x, %x : f64
  %0 = llvm.call_intrinsic "llvm.sin"(%n) : (i32) -> i32
  %1 = llvm.call_intrinsic "llvm.pow"(%x) : (f64) -> f64
  llvm.call_intrinsic "llvm.sin"(%x) : (f64) -> ()
  llvm.return
}

// CHECK: llvm.func @__nv_sinf(f32) -> f32
