// Each expansion, on constants at its edges, which LLVM then folds. The expected values are those of LLVM's manual.
// RUN: mir-opt %s --legalize-for-libnvvm -o %t
// RUN: filecheck %s --input-file %t --check-prefix=EXPANDED
// RUN: mir-opt %t --llvm-optimize -t llvm --no-line-info | filecheck %s

// Only the 64-bit halves of the widest counts are left to libNVVM.
// EXPANDED-NOT: {{llvm.call_intrinsic.* -> (vector|f32|i32|i128|!llvm)|llvm.fneg}}

!bytes = vector<6xi8>
!floats = vector<6xf32>
!pair = !llvm.struct<(i8, i1)>
!wide_pair = !llvm.struct<(i128, i1)>

// CHECK-LABEL: @bytes(
llvm.func @bytes(%out: !llvm.ptr) {
  %x = llvm.mlir.constant(dense<[127, -128, -1, 5, 0, -100]> : !bytes) : !bytes
  %y = llvm.mlir.constant(dense<[1, 1, 1, 5, -128, -100]> : !bytes) : !bytes
  %amount = llvm.mlir.constant(dense<[0, 1, 7, 8, 11, -1]> : !bytes) : !bytes
  %no = llvm.mlir.constant(false) : i1
  // CHECK: <i8 1, i8 -128, i8 -1, i8 5, i8 -128, i8 -100>
  %0 = llvm.call_intrinsic "llvm.smin"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %0, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 127, i8 1, i8 1, i8 5, i8 0, i8 -100>
  %1 = llvm.call_intrinsic "llvm.smax"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %1, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 1, i8 1, i8 1, i8 5, i8 0, i8 -100>
  %2 = llvm.call_intrinsic "llvm.umin"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %2, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 127, i8 -128, i8 -1, i8 5, i8 -128, i8 -100>
  %3 = llvm.call_intrinsic "llvm.umax"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %3, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 127, i8 -127, i8 0, i8 10, i8 -128, i8 -128>
  %4 = llvm.call_intrinsic "llvm.sadd.sat"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %4, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 126, i8 -128, i8 -2, i8 0, i8 127, i8 0>
  %5 = llvm.call_intrinsic "llvm.ssub.sat"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %5, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 -128, i8 -127, i8 -1, i8 10, i8 -128, i8 -1>
  %6 = llvm.call_intrinsic "llvm.uadd.sat"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %6, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 126, i8 127, i8 -2, i8 0, i8 0, i8 0>
  %7 = llvm.call_intrinsic "llvm.usub.sat"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %7, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 1, i8 -1, i8 -1, i8 0, i8 1, i8 0>
  %8 = llvm.call_intrinsic "llvm.scmp"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %8, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 1, i8 1, i8 1, i8 0, i8 -1, i8 0>
  %9 = llvm.call_intrinsic "llvm.ucmp"(%x, %y) : (!bytes, !bytes) -> !bytes
  llvm.store volatile %9, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 127, i8 -128, i8 1, i8 5, i8 0, i8 100>
  %10 = llvm.call_intrinsic "llvm.abs"(%x, %no) : (!bytes, i1) -> !bytes
  llvm.store volatile %10, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 127, i8 0, i8 -128, i8 5, i8 4, i8 78>
  %11 = llvm.call_intrinsic "llvm.fshl"(%x, %y, %amount) : (!bytes, !bytes, !bytes) -> !bytes
  llvm.store volatile %11, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 1, i8 0, i8 -2, i8 5, i8 16, i8 57>
  %12 = llvm.call_intrinsic "llvm.fshr"(%x, %y, %amount) : (!bytes, !bytes, !bytes) -> !bytes
  llvm.store volatile %12, %out : !bytes, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @overflow(
llvm.func @overflow(%out: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i8) : i8
  %one = llvm.mlir.constant(1 : i8) : i8
  %minus_one = llvm.mlir.constant(-1 : i8) : i8
  %least = llvm.mlir.constant(-128 : i8) : i8
  %most = llvm.mlir.constant(127 : i8) : i8
  // CHECK: { i8 -128, i1 true }
  %0 = llvm.call_intrinsic "llvm.sadd.with.overflow"(%most, %one) : (i8, i8) -> !pair
  llvm.store volatile %0, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 127, i1 true }
  %1 = llvm.call_intrinsic "llvm.sadd.with.overflow"(%least, %minus_one) : (i8, i8) -> !pair
  llvm.store volatile %1, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 127, i1 false }
  %2 = llvm.call_intrinsic "llvm.sadd.with.overflow"(%most, %zero) : (i8, i8) -> !pair
  llvm.store volatile %2, %out : !pair, !llvm.ptr
  // CHECK-NEXT: zeroinitializer
  %3 = llvm.call_intrinsic "llvm.sadd.with.overflow"(%one, %minus_one) : (i8, i8) -> !pair
  llvm.store volatile %3, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 127, i1 true }
  %4 = llvm.call_intrinsic "llvm.ssub.with.overflow"(%least, %one) : (i8, i8) -> !pair
  llvm.store volatile %4, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 -128, i1 true }
  %5 = llvm.call_intrinsic "llvm.ssub.with.overflow"(%zero, %least) : (i8, i8) -> !pair
  llvm.store volatile %5, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 1, i1 false }
  %6 = llvm.call_intrinsic "llvm.ssub.with.overflow"(%one, %zero) : (i8, i8) -> !pair
  llvm.store volatile %6, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 2, i1 false }
  %7 = llvm.call_intrinsic "llvm.ssub.with.overflow"(%one, %minus_one) : (i8, i8) -> !pair
  llvm.store volatile %7, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 0, i1 true }
  %8 = llvm.call_intrinsic "llvm.uadd.with.overflow"(%minus_one, %one) : (i8, i8) -> !pair
  llvm.store volatile %8, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 -128, i1 false }
  %9 = llvm.call_intrinsic "llvm.uadd.with.overflow"(%most, %one) : (i8, i8) -> !pair
  llvm.store volatile %9, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 1, i1 false }
  %10 = llvm.call_intrinsic "llvm.uadd.with.overflow"(%one, %zero) : (i8, i8) -> !pair
  llvm.store volatile %10, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 -1, i1 true }
  %11 = llvm.call_intrinsic "llvm.usub.with.overflow"(%zero, %one) : (i8, i8) -> !pair
  llvm.store volatile %11, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 127, i1 false }
  %12 = llvm.call_intrinsic "llvm.usub.with.overflow"(%least, %one) : (i8, i8) -> !pair
  llvm.store volatile %12, %out : !pair, !llvm.ptr
  // CHECK-NEXT: zeroinitializer
  %13 = llvm.call_intrinsic "llvm.usub.with.overflow"(%one, %one) : (i8, i8) -> !pair
  llvm.store volatile %13, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 -128, i1 true }
  %14 = llvm.call_intrinsic "llvm.smul.with.overflow"(%least, %minus_one) : (i8, i8) -> !pair
  llvm.store volatile %14, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 -127, i1 false }
  %15 = llvm.call_intrinsic "llvm.smul.with.overflow"(%most, %minus_one) : (i8, i8) -> !pair
  llvm.store volatile %15, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 -128, i1 true }
  %16 = llvm.call_intrinsic "llvm.umul.with.overflow"(%least, %minus_one) : (i8, i8) -> !pair
  llvm.store volatile %16, %out : !pair, !llvm.ptr
  // CHECK-NEXT: { i8 -128, i1 false }
  %17 = llvm.call_intrinsic "llvm.umul.with.overflow"(%least, %one) : (i8, i8) -> !pair
  llvm.store volatile %17, %out : !pair, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @wide_products(
llvm.func @wide_products(%out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i128) : i128
  %two = llvm.mlir.constant(2 : i128) : i128
  %minus_one = llvm.mlir.constant(-1 : i128) : i128
  %minus_two = llvm.mlir.constant(-2 : i128) : i128
  %low = llvm.mlir.constant(18446744073709551615 : i128) : i128
  %high = llvm.mlir.constant(18446744073709551616 : i128) : i128
  %above = llvm.mlir.constant(18446744073709551618 : i128) : i128
  %quarter = llvm.mlir.constant(85070591730234615865843651857942052864 : i128) : i128
  %least = llvm.mlir.constant(-170141183460469231731687303715884105728 : i128) : i128
  %most = llvm.mlir.constant(170141183460469231731687303715884105727 : i128) : i128
  // CHECK: { i128 0, i1 true }
  %0 = llvm.call_intrinsic "llvm.umul.with.overflow"(%high, %high) : (i128, i128) -> !wide_pair
  llvm.store volatile %0, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 -36893488147419103231, i1 false }
  %1 = llvm.call_intrinsic "llvm.umul.with.overflow"(%low, %low) : (i128, i128) -> !wide_pair
  llvm.store volatile %1, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 18446744073709551614, i1 true }
  %2 = llvm.call_intrinsic "llvm.umul.with.overflow"(%low, %above) : (i128, i128) -> !wide_pair
  llvm.store volatile %2, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 18446744073709551614, i1 true }
  %3 = llvm.call_intrinsic "llvm.umul.with.overflow"(%above, %low) : (i128, i128) -> !wide_pair
  llvm.store volatile %3, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 -18446744073709551616, i1 false }
  %4 = llvm.call_intrinsic "llvm.umul.with.overflow"(%high, %low) : (i128, i128) -> !wide_pair
  llvm.store volatile %4, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 0, i1 true }
  %5 = llvm.call_intrinsic "llvm.umul.with.overflow"(%least, %two) : (i128, i128) -> !wide_pair
  llvm.store volatile %5, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 0, i1 true }
  %6 = llvm.call_intrinsic "llvm.umul.with.overflow"(%two, %least) : (i128, i128) -> !wide_pair
  llvm.store volatile %6, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 -170141183460469231731687303715884105728, i1 false }
  %7 = llvm.call_intrinsic "llvm.umul.with.overflow"(%quarter, %two) : (i128, i128) -> !wide_pair
  llvm.store volatile %7, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 -1, i1 false }
  %8 = llvm.call_intrinsic "llvm.umul.with.overflow"(%minus_one, %one) : (i128, i128) -> !wide_pair
  llvm.store volatile %8, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 -170141183460469231731687303715884105728, i1 true }
  %9 = llvm.call_intrinsic "llvm.smul.with.overflow"(%quarter, %two) : (i128, i128) -> !wide_pair
  llvm.store volatile %9, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 -170141183460469231731687303715884105728, i1 false }
  %10 = llvm.call_intrinsic "llvm.smul.with.overflow"(%quarter, %minus_two) : (i128, i128) -> !wide_pair
  llvm.store volatile %10, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 -170141183460469231731687303715884105728, i1 true }
  %11 = llvm.call_intrinsic "llvm.smul.with.overflow"(%least, %minus_one) : (i128, i128) -> !wide_pair
  llvm.store volatile %11, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 -170141183460469231731687303715884105728, i1 false }
  %12 = llvm.call_intrinsic "llvm.smul.with.overflow"(%least, %one) : (i128, i128) -> !wide_pair
  llvm.store volatile %12, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 -170141183460469231731687303715884105727, i1 false }
  %13 = llvm.call_intrinsic "llvm.smul.with.overflow"(%most, %minus_one) : (i128, i128) -> !wide_pair
  llvm.store volatile %13, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 170141183460469231731687303715884105727, i1 false }
  %14 = llvm.call_intrinsic "llvm.smul.with.overflow"(%most, %one) : (i128, i128) -> !wide_pair
  llvm.store volatile %14, %out : !wide_pair, !llvm.ptr
  // CHECK-NEXT: { i128 0, i1 true }
  %15 = llvm.call_intrinsic "llvm.smul.with.overflow"(%high, %high) : (i128, i128) -> !wide_pair
  llvm.store volatile %15, %out : !wide_pair, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @by_halves(
llvm.func @by_halves(%out: !llvm.ptr) {
  %zero = llvm.mlir.constant(0x0 : i128) : i128
  %low = llvm.mlir.constant(0x6 : i128) : i128
  %high = llvm.mlir.constant(0x60000000000000000 : i128) : i128
  %both = llvm.mlir.constant(0x1000000000000000000000000000300 : i128) : i128
  %no = llvm.mlir.constant(false) : i1
  // CHECK: store volatile i128 3,
  %0 = llvm.call_intrinsic "llvm.ctpop"(%both) : (i128) -> i128
  llvm.store volatile %0, %out : i128, !llvm.ptr
  // CHECK-NEXT: store volatile i128 128,
  %1 = llvm.call_intrinsic "llvm.ctlz"(%zero, %no) : (i128, i1) -> i128
  llvm.store volatile %1, %out : i128, !llvm.ptr
  // CHECK-NEXT: store volatile i128 125,
  %2 = llvm.call_intrinsic "llvm.ctlz"(%low, %no) : (i128, i1) -> i128
  llvm.store volatile %2, %out : i128, !llvm.ptr
  // CHECK-NEXT: store volatile i128 7,
  %3 = llvm.call_intrinsic "llvm.ctlz"(%both, %no) : (i128, i1) -> i128
  llvm.store volatile %3, %out : i128, !llvm.ptr
  // CHECK-NEXT: store volatile i128 128,
  %4 = llvm.call_intrinsic "llvm.cttz"(%zero, %no) : (i128, i1) -> i128
  llvm.store volatile %4, %out : i128, !llvm.ptr
  // CHECK-NEXT: store volatile i128 65,
  %5 = llvm.call_intrinsic "llvm.cttz"(%high, %no) : (i128, i1) -> i128
  llvm.store volatile %5, %out : i128, !llvm.ptr
  // CHECK-NEXT: store volatile i128 8,
  %6 = llvm.call_intrinsic "llvm.cttz"(%both, %no) : (i128, i1) -> i128
  llvm.store volatile %6, %out : i128, !llvm.ptr
  // CHECK-NEXT: store volatile i128 15576890575604482885591488987660289,
  %7 = llvm.call_intrinsic "llvm.bswap"(%both) : (i128) -> i128
  llvm.store volatile %7, %out : i128, !llvm.ptr
  // CHECK-NEXT: store volatile i128 996920996838686904677855295210258560,
  %8 = llvm.call_intrinsic "llvm.bitreverse"(%both) : (i128) -> i128
  llvm.store volatile %8, %out : i128, !llvm.ptr
  llvm.return
}

// 0x7FC00000 is a NaN. LLVM writes a float as the bits of the same double.
// CHECK-LABEL: @floats(
llvm.func @floats(%out: !llvm.ptr) {
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %minus_two = llvm.mlir.constant(-2.0 : f32) : f32
  %zero = llvm.mlir.constant(0.0 : f32) : f32
  %minus_zero = llvm.mlir.constant(-0.0 : f32) : f32
  %nan = llvm.mlir.constant(0x7FC00000 : f32) : f32
  // CHECK: store volatile float 0xC000000000000000,
  %0 = llvm.call_intrinsic "llvm.minimum"(%one, %minus_two) : (f32, f32) -> f32
  llvm.store volatile %0, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0xC000000000000000,
  %1 = llvm.call_intrinsic "llvm.minimum"(%minus_two, %one) : (f32, f32) -> f32
  llvm.store volatile %1, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x8000000000000000,
  %2 = llvm.call_intrinsic "llvm.minimum"(%zero, %minus_zero) : (f32, f32) -> f32
  llvm.store volatile %2, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x7FF8000000000000,
  %3 = llvm.call_intrinsic "llvm.minimum"(%nan, %one) : (f32, f32) -> f32
  llvm.store volatile %3, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x7FF8000000000000,
  %4 = llvm.call_intrinsic "llvm.minimum"(%one, %nan) : (f32, f32) -> f32
  llvm.store volatile %4, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x3FF0000000000000,
  %5 = llvm.call_intrinsic "llvm.maximum"(%one, %minus_two) : (f32, f32) -> f32
  llvm.store volatile %5, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x0000000000000000,
  %6 = llvm.call_intrinsic "llvm.maximum"(%minus_zero, %zero) : (f32, f32) -> f32
  llvm.store volatile %6, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x3FF0000000000000,
  %7 = llvm.call_intrinsic "llvm.minimumnum"(%nan, %one) : (f32, f32) -> f32
  llvm.store volatile %7, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0xC000000000000000,
  %8 = llvm.call_intrinsic "llvm.maximumnum"(%minus_two, %nan) : (f32, f32) -> f32
  llvm.store volatile %8, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x3FF0000000000000,
  %9 = llvm.call_intrinsic "llvm.maximumnum"(%minus_two, %one) : (f32, f32) -> f32
  llvm.store volatile %9, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x8000000000000000,
  %10 = llvm.call_intrinsic "llvm.copysign"(%zero, %minus_two) : (f32, f32) -> f32
  llvm.store volatile %10, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x0000000000000000,
  %11 = llvm.call_intrinsic "llvm.copysign"(%minus_zero, %one) : (f32, f32) -> f32
  llvm.store volatile %11, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x0000000000000000,
  %12 = llvm.call_intrinsic "llvm.fabs"(%minus_zero) : (f32) -> f32
  llvm.store volatile %12, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x7FF8000000000000,
  %13 = llvm.call_intrinsic "llvm.fabs"(%nan) : (f32) -> f32
  llvm.store volatile %13, %out : f32, !llvm.ptr
  // CHECK-NEXT: store volatile float 0x3FF0000020000000,
  %odd = llvm.mlir.constant(0xBF800001 : f32) : f32
  %magnitude = llvm.call_intrinsic "llvm.fabs"(%odd) : (f32) -> f32
  llvm.store volatile %magnitude, %out : f32, !llvm.ptr
  // CHECK-NEXT: <2 x half> <half 0xHFD01, half 0xH3C00>
  %halves = llvm.mlir.constant(dense<[0x7D01, -1.0]> : vector<2xf16>) : vector<2xf16>
  %negated = llvm.fneg %halves : vector<2xf16>
  llvm.store volatile %negated, %out : vector<2xf16>, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @saturation(
llvm.func @saturation(%out: !llvm.ptr) {
  %x = llvm.mlir.constant(dense<[-129.0, -0.5, 126.5, 128.0, 300.0, 0x7FC00000]> : !floats) : !floats
  // CHECK: <i8 -128, i8 0, i8 126, i8 127, i8 127, i8 0>
  %0 = llvm.call_intrinsic "llvm.fptosi.sat"(%x) : (!floats) -> !bytes
  llvm.store volatile %0, %out : !bytes, !llvm.ptr
  // CHECK-NEXT: <i8 0, i8 0, i8 126, i8 -128, i8 -1, i8 0>
  %1 = llvm.call_intrinsic "llvm.fptoui.sat"(%x) : (!floats) -> !bytes
  llvm.store volatile %1, %out : !bytes, !llvm.ptr
  %half = llvm.mlir.constant(-3.5 : f16) : f16
  %single = llvm.mlir.constant(0x7F000000 : f32) : f32
  %double = llvm.mlir.constant(4294967294.5 : f64) : f64
  // CHECK-NEXT: store volatile i32 -3,
  %2 = llvm.call_intrinsic "llvm.fptosi.sat"(%half) : (f16) -> i32
  llvm.store volatile %2, %out : i32, !llvm.ptr
  // CHECK-NEXT: store volatile i32 -2,
  %3 = llvm.call_intrinsic "llvm.fptoui.sat"(%double) : (f64) -> i32
  llvm.store volatile %3, %out : i32, !llvm.ptr
  // 2^127 is the first float that an i128 cannot hold, and no float is too large for a u128.
  // CHECK-NEXT: store volatile i128 170141183460469231731687303715884105727,
  %4 = llvm.call_intrinsic "llvm.fptosi.sat"(%single) : (f32) -> i128
  llvm.store volatile %4, %out : i128, !llvm.ptr
  // CHECK-NEXT: store volatile i128 -170141183460469231731687303715884105728,
  %5 = llvm.call_intrinsic "llvm.fptoui.sat"(%single) : (f32) -> i128
  llvm.store volatile %5, %out : i128, !llvm.ptr
  llvm.return
}
