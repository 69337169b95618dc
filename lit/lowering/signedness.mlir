// Each operator, with the instruction that its type's sign chooses and its operands in order.
// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

// CHECK-LABEL: @unsigned(
mir.func @unsigned(%x: ui64, %y: ui64) {
  // CHECK: udiv i64 %a0, %a1
  %0 = mir.div %x, %y : ui64
  // CHECK-NEXT: urem i64 %a0, %a1
  %1 = mir.rem %x, %y : ui64
  // CHECK-NEXT: sub nuw i64 %a0, %a1
  %2 = mir.sub unchecked %x, %y : ui64
  // CHECK-NEXT: lshr i64 %a0, %a1
  %3 = mir.shr unchecked %x, %y : ui64, ui64
  // CHECK-NEXT: icmp eq i64 %a0, %a1
  %4 = mir.cmp eq %x, %y : ui64
  // CHECK-NEXT: icmp ne i64 %a0, %a1
  %5 = mir.cmp ne %x, %y : ui64
  // CHECK-NEXT: icmp ult i64 %a0, %a1
  %6 = mir.cmp lt %x, %y : ui64
  // CHECK-NEXT: icmp uge i64 %a0, %a1
  %7 = mir.cmp ge %x, %y : ui64
  // CHECK-NEXT: [[ABOVE:%.+]] = icmp ugt i64 %a0, %a1
  // CHECK-NEXT: [[ONE:%.+]] = zext i1 [[ABOVE]] to i8
  // CHECK-NEXT: [[BELOW:%.+]] = icmp ult i64 %a0, %a1
  // CHECK-NEXT: [[MINUS:%.+]] = zext i1 [[BELOW]] to i8
  // CHECK-NEXT: sub i8 [[ONE]], [[MINUS]]
  %8 = mir.three_way %x, %y : ui64
  // CHECK-NEXT: [[PAIR:%.+]] = call { i64, i1 } @llvm.usub.with.overflow.i64(i64 %a0, i64 %a1)
  // CHECK-NEXT: [[WRAPPED:%.+]] = extractvalue { i64, i1 } [[PAIR]], 0
  // CHECK-NEXT: [[LOST:%.+]] = extractvalue { i64, i1 } [[PAIR]], 1
  %wrapped, %lost = mir.sub_overflow %x, %y : ui64
  // CHECK-NEXT: select i1 [[LOST]], i64 [[WRAPPED]], i64 %a1
  %9 = mir.select %lost, %wrapped, %y : ui64
  // CHECK-NEXT: uitofp i64 %a0 to float
  %10 = mir.int_to_float %x : ui64 to f32
  mir.return
}

// CHECK-LABEL: @signed(
mir.func @signed(%x: si64, %y: si64) {
  // CHECK: sdiv i64 %a0, %a1
  %0 = mir.div %x, %y : si64
  // CHECK-NEXT: srem i64 %a0, %a1
  %1 = mir.rem %x, %y : si64
  // CHECK-NEXT: sub nsw i64 %a0, %a1
  %2 = mir.sub unchecked %x, %y : si64
  // CHECK-NEXT: ashr i64 %a0, %a1
  %3 = mir.shr unchecked %x, %y : si64, si64
  // CHECK-NEXT: icmp sle i64 %a0, %a1
  %4 = mir.cmp le %x, %y : si64
  // CHECK-NEXT: icmp sgt i64 %a0, %a1
  %5 = mir.cmp gt %x, %y : si64
  // CHECK-NEXT: @llvm.sadd.with.overflow.i64(i64 %a0, i64 %a1)
  %6, %7 = mir.add_overflow %x, %y : si64
  // CHECK: sitofp i64 %a0 to double
  %8 = mir.int_to_float %x : si64 to f64
  mir.return
}

// CHECK-LABEL: @floats(
mir.func @floats(%x: f32, %y: f32, %half: f16) {
  // CHECK: fdiv float %a0, %a1
  %0 = mir.div %x, %y : f32
  // CHECK-NEXT: fcmp oge float %a0, %a1
  %1 = mir.cmp ge %x, %y : f32
  // CHECK-NEXT: @llvm.fptosi.sat.i64.f32(float %a0)
  %2 = mir.float_to_int %x : f32 to si64
  // CHECK-NEXT: [[WIDE:%.+]] = fpext half %a2 to float
  // CHECK-NEXT: @llvm.fptoui.sat.i8.f32(float [[WIDE]])
  %3 = mir.float_to_int %half : f16 to ui8
  mir.return
}

// Wide pointers are ordered by address, and then by length.
// CHECK-LABEL: @wide_pointers(
// CHECK: [[BY_ADDRESS:%.+]] = icmp ult ptr %a0, %a2
// CHECK-NEXT: [[SAME:%.+]] = icmp eq ptr %a0, %a2
// CHECK-NEXT: [[BY_LENGTH:%.+]] = icmp ult i64 %a1, %a3
// CHECK-NEXT: select i1 [[SAME]], i1 [[BY_LENGTH]], i1 [[BY_ADDRESS]]
mir.func @wide_pointers(%a: !mir.ptr<!mir.str>, %b: !mir.ptr<!mir.str>) {
  %0 = mir.cmp lt %a, %b : !mir.ptr<!mir.str>
  mir.return
}
