// The routines take magnitudes, and the sign is put back around them. `support.rs` checks the values.
// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

// A quotient is negative if just one operand is.
// CHECK-LABEL: @signed_quotient(
// CHECK: [[LEFT:%.+]] = ashr i128 %a0, 127
// CHECK-NEXT: [[RIGHT:%.+]] = ashr i128 %a1, 127
// CHECK-NEXT: [[FLIPPED:%.+]] = xor i128 %a0, [[LEFT]]
// CHECK-NEXT: [[DIVIDEND:%.+]] = sub i128 [[FLIPPED]], [[LEFT]]
// CHECK-NEXT: [[FLIPPED:%.+]] = xor i128 %a1, [[RIGHT]]
// CHECK-NEXT: [[DIVISOR:%.+]] = sub i128 [[FLIPPED]], [[RIGHT]]
// CHECK-NEXT: [[MAGNITUDE:%.+]] = call i128 @__xmir_divide_u128(i128 [[DIVIDEND]], i128 [[DIVISOR]])
// CHECK-NEXT: [[SIGN:%.+]] = xor i128 [[LEFT]], [[RIGHT]]
// CHECK-NEXT: [[FLIPPED:%.+]] = xor i128 [[MAGNITUDE]], [[SIGN]]
// CHECK-NEXT: [[QUOTIENT:%.+]] = sub i128 [[FLIPPED]], [[SIGN]]
// CHECK-NEXT: ret i128 [[QUOTIENT]]
mir.func @signed_quotient(%x: si128, %y: si128) -> si128 {
  %quotient = mir.div %x, %y : si128
  mir.return %quotient : si128
}

// CHECK-LABEL: @remainders(
mir.func @remainders(%x: ui128, %y: ui128, %f: f16, %g: f16, %h: f32) {
  // CHECK: [[QUOTIENT:%.+]] = call i128 @__xmir_divide_u128(i128 %a0, i128 %a1)
  // CHECK-NEXT: [[WHOLE:%.+]] = mul i128 [[QUOTIENT]], %a1
  // CHECK-NEXT: sub i128 %a0, [[WHOLE]]
  %0 = mir.rem %x, %y : ui128
  // CHECK-NEXT: [[F:%.+]] = fpext half %a2 to double
  // CHECK-NEXT: [[G:%.+]] = fpext half %a3 to double
  // CHECK-NEXT: [[REST:%.+]] = call double @__xmir_remainder_f64(double [[F]], double [[G]])
  // CHECK-NEXT: fptrunc double [[REST]] to half
  %1 = mir.rem %f, %g : f16
  // CHECK-NEXT: call float @__nv_fmodf(float %a4, float %a4)
  %2 = mir.rem %h, %h : f32
  mir.return
}

// CHECK-LABEL: @to_floats(
mir.func @to_floats(%u: ui128, %s: si128) {
  // CHECK: call double @__xmir_u128_to_f64(i128 %a0)
  %0 = mir.int_to_float %u : ui128 to f64
  // CHECK-NEXT: [[SINGLE:%.+]] = call float @__xmir_u128_to_f32(i128 %a0)
  // CHECK-NEXT: fptrunc float [[SINGLE]] to half
  %1 = mir.int_to_float %u : ui128 to f16
  // CHECK: [[MAGNITUDE:%.+]] = call float @__xmir_u128_to_f32(
  // CHECK-NEXT: [[NEGATIVE:%.+]] = icmp slt i128 %a1, 0
  // CHECK-NEXT: [[MINUS:%.+]] = fneg float [[MAGNITUDE]]
  // CHECK-NEXT: select i1 [[NEGATIVE]], float [[MINUS]], float [[MAGNITUDE]]
  %2 = mir.int_to_float %s : si128 to f32
  mir.return
}

// The magnitude is clamped to 2^127 below zero, and to one less above.
// CHECK-LABEL: @from_floats(
mir.func @from_floats(%x: f64) {
  // CHECK: call i128 @__xmir_f64_to_u128(double %a0)
  %0 = mir.float_to_int %x : f64 to ui128
  // CHECK-NEXT: [[NEGATIVE:%.+]] = fcmp olt double %a0, 0x0000000000000000
  // CHECK-NEXT: [[MINUS:%.+]] = fneg double %a0
  // CHECK-NEXT: [[SIZE:%.+]] = select i1 [[NEGATIVE]], double [[MINUS]], double %a0
  // CHECK-NEXT: [[MAGNITUDE:%.+]] = call i128 @__xmir_f64_to_u128(double [[SIZE]])
  // CHECK-NEXT: [[LIMIT:%.+]] = select i1 [[NEGATIVE]], i128 -170141183460469231731687303715884105728, i128 170141183460469231731687303715884105727
  // CHECK-NEXT: [[FITS:%.+]] = icmp ult i128 [[MAGNITUDE]], [[LIMIT]]
  // CHECK-NEXT: [[CLAMPED:%.+]] = select i1 [[FITS]], i128 [[MAGNITUDE]], i128 [[LIMIT]]
  // CHECK-NEXT: [[SIGN:%.+]] = sext i1 [[NEGATIVE]] to i128
  // CHECK-NEXT: xor i128 [[CLAMPED]], [[SIGN]]
  %1 = mir.float_to_int %x : f64 to si128
  mir.return
}

// A routine's loop keeps its hint, and the routine stays pure.
// CHECK-LABEL: define internal i128 @__xmir_divide_u128(
// CHECK-NOT: sideeffect
// CHECK: !"llvm.loop.unroll.disable"
