// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

// A count is a ui32 at every width. Only the `nonzero` forms make zero poison.
// CHECK-LABEL: @counts(
mir.func @counts(%word: ui32, %byte: si8, %wide: ui128) {
  // CHECK: = call i32 @llvm.ctpop.i32(i32 %a0)
  %0 = mir.intrinsic "ctpop"(%word) : (ui32) -> ui32
  // CHECK-NEXT: [[NARROW:%.+]] = call i8 @llvm.ctlz.i8(i8 %a1, i1 false)
  // CHECK-NEXT: zext i8 [[NARROW]] to i32
  %1 = mir.intrinsic "ctlz"(%byte) : (si8) -> ui32
  // CHECK-NEXT: [[WIDE:%.+]] = call i128 @llvm.cttz.i128(i128 %a2, i1 false)
  // CHECK-NEXT: trunc i128 [[WIDE]] to i32
  %2 = mir.intrinsic "cttz"(%wide) : (ui128) -> ui32
  // CHECK-NEXT: @llvm.ctlz.i32(i32 %a0, i1 true)
  %3 = mir.intrinsic "ctlz_nonzero"(%word) : (ui32) -> ui32
  // CHECK-NEXT: @llvm.cttz.i32(i32 %a0, i1 true)
  %4 = mir.intrinsic "cttz_nonzero"(%word) : (ui32) -> ui32
  mir.return
}

// CHECK-LABEL: @reversals(
mir.func @reversals(%half: ui16, %byte: ui8) -> ui8 {
  // CHECK: @llvm.bswap.i16(i16 %a0)
  %0 = mir.intrinsic "bswap"(%half) : (ui16) -> ui16
  // CHECK-NEXT: @llvm.bitreverse.i8(i8 %a1)
  %1 = mir.intrinsic "bitreverse"(%byte) : (ui8) -> ui8
  // LLVM has no swap of one byte.
  // CHECK-NEXT: ret i8 %a1
  %same = mir.intrinsic "bswap"(%byte) : (ui8) -> ui8
  mir.return %same : ui8
}

// CHECK-LABEL: @rotations(
mir.func @rotations(%wide: ui64, %byte: ui8, %amount: ui32) {
  // CHECK: [[AMOUNT:%.+]] = zext i32 %a2 to i64
  // CHECK-NEXT: [[REDUCED:%.+]] = and i64 [[AMOUNT]], 63
  // CHECK-NEXT: @llvm.fshl.i64(i64 %a0, i64 %a0, i64 [[REDUCED]])
  %0 = mir.intrinsic "rotate_left"(%wide, %amount) : (ui64, ui32) -> ui64
  // CHECK-NEXT: [[AMOUNT:%.+]] = trunc i32 %a2 to i8
  // CHECK-NEXT: [[REDUCED:%.+]] = and i8 [[AMOUNT]], 7
  // CHECK-NEXT: @llvm.fshr.i8(i8 %a1, i8 %a1, i8 [[REDUCED]])
  %1 = mir.intrinsic "rotate_right"(%byte, %amount) : (ui8, ui32) -> ui8
  mir.return
}

// CHECK-LABEL: @by_signedness(
mir.func @by_signedness(%s: si32, %t: si32, %u: ui32, %v: ui32, %huge: ui128, %divisor: ui128) {
  // CHECK: @llvm.sadd.sat.i32(i32 %a0, i32 %a1)
  %0 = mir.intrinsic "saturating_add"(%s, %t) : (si32, si32) -> si32
  // CHECK-NEXT: @llvm.uadd.sat.i32(i32 %a2, i32 %a3)
  %1 = mir.intrinsic "saturating_add"(%u, %v) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @llvm.ssub.sat.i32(i32 %a0, i32 %a1)
  %2 = mir.intrinsic "saturating_sub"(%s, %t) : (si32, si32) -> si32
  // CHECK-NEXT: @llvm.usub.sat.i32(i32 %a2, i32 %a3)
  %3 = mir.intrinsic "saturating_sub"(%u, %v) : (ui32, ui32) -> ui32
  // CHECK-NEXT: sdiv exact i32 %a0, %a1
  %4 = mir.intrinsic "exact_div"(%s, %t) : (si32, si32) -> si32
  // CHECK-NEXT: udiv exact i32 %a2, %a3
  %5 = mir.intrinsic "exact_div"(%u, %v) : (ui32, ui32) -> ui32
  // CHECK-NEXT: @__xmir_divide_u128(i128 %a4, i128 %a5)
  %6 = mir.intrinsic "exact_div"(%huge, %divisor) : (ui128, ui128) -> ui128
  mir.return
}
