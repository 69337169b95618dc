// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

// CHECK-LABEL: @constants(
// CHECK: llvm.mlir.constant(0 : i32)
// CHECK: llvm.mlir.constant(-1 : i128)
// CHECK: llvm.mlir.constant(true)
// A signalling NaN stays bits, since parsers would quiet it.
// CHECK: %[[BITS:[a-z0-9_]+]] = llvm.mlir.constant(2141192193 : i32)
// CHECK: llvm.bitcast %[[BITS]] : i32 to f32
// CHECK: llvm.mlir.undef : f64
mir.func @constants() {
  %zero = mir.constant 0 : ui32
  %most = mir.constant 340282366920938463463374607431768211455 : ui128
  %yes = mir.constant true
  %nan = mir.constant 0x7FA00001 : f32
  %any = mir.undef : f64
  mir.return
}

// Only `unchecked` promises that nothing wraps.
// CHECK-LABEL: @wrapping(
// CHECK: llvm.add %[[U:[a-z0-9_]+]], %[[U]] : i32
// CHECK: llvm.sub %[[U]], %[[U]] overflow<nuw> : i32
// CHECK: llvm.mul %[[S:[a-z0-9_]+]], %[[S]] overflow<nsw> : i32
// CHECK: llvm.and
// CHECK: llvm.or
// CHECK: llvm.xor
// CHECK: %[[ZERO:[a-z0-9_]+]] = llvm.mlir.constant(0 : i32)
// CHECK: llvm.sub %[[ZERO]], %[[S]] : i32
// CHECK: %[[ONES:[a-z0-9_]+]] = llvm.mlir.constant(-1 : i32)
// CHECK: llvm.xor %[[S]], %[[ONES]]
mir.func @wrapping(%u: ui32, %s: si32) {
  %sum = mir.add %u, %u : ui32
  %difference = mir.sub unchecked %u, %u : ui32
  %product = mir.mul unchecked %s, %s : si32
  %both = mir.and %u, %u : ui32
  %either = mir.or %u, %u : ui32
  %mixed = mir.xor %u, %u : ui32
  %minus = mir.neg %s : si32
  %inverted = mir.not %s : si32
  mir.return
}

// CHECK-LABEL: @signedness(
// CHECK: llvm.udiv
// CHECK: llvm.sdiv
// CHECK: llvm.urem
// CHECK: llvm.srem
// CHECK: llvm.icmp "ult"
// CHECK: llvm.icmp "sge"
// CHECK: llvm.uadd.with.overflow
// CHECK: llvm.ssub.with.overflow
// CHECK: llvm.smul.with.overflow
// CHECK: llvm.icmp "sgt"
// CHECK: llvm.icmp "slt"
// CHECK: llvm.sub {{.*}} : i8
// CHECK: llvm.select
mir.func @signedness(%u: ui32, %s: si32) {
  %0 = mir.div %u, %u : ui32
  %1 = mir.div %s, %s : si32
  %2 = mir.rem %u, %u : ui32
  %3 = mir.rem %s, %s : si32
  %less = mir.cmp lt %u, %u : ui32
  %4 = mir.cmp ge %s, %s : si32
  %5, %6 = mir.add_overflow %u, %u : ui32
  %7, %8 = mir.sub_overflow %s, %s : si32
  %9, %10 = mir.mul_overflow %s, %s : si32
  %11 = mir.three_way %s, %s : si32
  %12 = mir.select %less, %u, %u : ui32
  mir.return
}

// CHECK-LABEL: @shifts(
// CHECK: %[[WIDE:[a-z0-9_]+]] = llvm.zext %{{[a-z0-9_]+}} : i8 to i64
// CHECK: %[[MASK:[a-z0-9_]+]] = llvm.mlir.constant(63 : i64)
// CHECK: %[[AMOUNT:[a-z0-9_]+]] = llvm.and %[[WIDE]], %[[MASK]]
// CHECK: llvm.shl %{{[a-z0-9_]+}}, %[[AMOUNT]] : i64
// CHECK-NOT: llvm.and
// CHECK: llvm.ashr
// CHECK: llvm.lshr
mir.func @shifts(%s: si64, %n: ui8) {
  %0 = mir.shl %s, %n : si64, ui8
  %1 = mir.shr unchecked %s, %n : si64, ui8
  %2 = mir.shr %n, %n : ui8, ui8
  mir.return
}

// CHECK-LABEL: @floats(
// CHECK: llvm.fadd %[[X:[a-z0-9_]+]], %[[X]] : f32
// CHECK: llvm.fsub
// CHECK: llvm.fmul %[[X]], %[[X]] : f32
// CHECK: llvm.fdiv
// CHECK: llvm.fneg
// CHECK: llvm.fcmp "une"
// CHECK: llvm.fcmp "oeq"
// CHECK: llvm.fcmp "olt"
mir.func @floats(%x: f32) {
  %0 = mir.add %x, %x : f32
  %1 = mir.sub %x, %x : f32
  %2 = mir.mul %x, %x : f32
  %3 = mir.div %x, %x : f32
  %4 = mir.neg %x : f32
  %5 = mir.cmp ne %x, %x : f32
  %6 = mir.cmp eq %x, %x : f32
  %7 = mir.cmp lt %x, %x : f32
  mir.return
}

// CHECK-LABEL: @wide_pointers(
// CHECK: %[[BY_ADDRESS:[a-z0-9_]+]] = llvm.icmp "ule" {{.*}} : !llvm.ptr
// CHECK: %[[SAME:[a-z0-9_]+]] = llvm.icmp "eq" {{.*}} : !llvm.ptr
// CHECK: %[[BY_LENGTH:[a-z0-9_]+]] = llvm.icmp "ule" {{.*}} : i64
// CHECK: llvm.select %[[SAME]], %[[BY_LENGTH]], %[[BY_ADDRESS]]
// CHECK-NOT: __xmir
mir.func @wide_pointers(%a: !mir.ptr<!mir.str>, %b: !mir.ptr<!mir.str>) {
  %0 = mir.cmp le %a, %b : !mir.ptr<!mir.str>
  mir.return
}
