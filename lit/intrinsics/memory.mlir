// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

!words = !mir.ptr<mut ui32>

// Rust names the source first, and LLVM the target. Counts are in elements.
// CHECK-LABEL: @copies(
mir.func @copies(%source: !words, %target: !words, %count: ui64, %byte: ui8) {
  // CHECK: [[SIZE:%.+]] = mul nuw i64 %a2, 4
  // CHECK-NEXT: @llvm.memmove.p0.p0.i64(ptr align 4 %a1, ptr align 4 %a0, i64 [[SIZE]], i1 false)
  mir.intrinsic "copy"(%source, %target, %count) : (!words, !words, ui64) -> ()
  // CHECK-NEXT: [[SIZE:%.+]] = mul nuw i64 %a2, 4
  // CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 %a1, ptr align 4 %a0, i64 [[SIZE]], i1 false)
  mir.intrinsic "copy_nonoverlapping"(%source, %target, %count) : (!words, !words, ui64) -> ()
  // CHECK-NEXT: [[SIZE:%.+]] = mul nuw i64 %a2, 4
  // CHECK-NEXT: @llvm.memset.p0.i64(ptr align 4 %a1, i8 %a3, i64 [[SIZE]], i1 false)
  mir.intrinsic "write_bytes"(%target, %byte, %count) : (!words, ui8, ui64) -> ()
  // CHECK-NEXT: call i32 @__xmir_compare_bytes(ptr %a0, ptr %a1, i64 %a2)
  %order = mir.intrinsic "compare_bytes"(%source, %target, %count) : (!words, !words, ui64) -> si32
  mir.return
}

!pair = !mir.ptr<!mir.array<ui16, 2>>
// CHECK-LABEL: @equal_words(
// CHECK: [[LEFT:%.+]] = load i16, ptr %{{.+}}, align 2
// CHECK: [[RIGHT:%.+]] = load i16, ptr %{{.+}}, align 2
// CHECK-NEXT: [[FIRST:%.+]] = xor i16 [[LEFT]], [[RIGHT]]
// CHECK-NEXT: [[SO_FAR:%.+]] = or i16 0, [[FIRST]]
// CHECK-NEXT: getelementptr inbounds i8, ptr %a0, i32 2
// CHECK: getelementptr inbounds i8, ptr %a1, i32 2
// CHECK: [[SECOND:%.+]] = xor i16
// CHECK-NEXT: [[BOTH:%.+]] = or i16 [[SO_FAR]], [[SECOND]]
// CHECK-NEXT: icmp eq i16 [[BOTH]], 0
mir.func @equal_words(%a: !pair, %b: !pair) {
  %same = mir.intrinsic "raw_eq"(%a, %b) : (!pair, !pair) -> i1
  mir.return
}

!long = !mir.ptr<!mir.array<ui8, 17>>
// CHECK-LABEL: @equal_bytes(
// CHECK: [[ORDER:%.+]] = call i32 @__xmir_compare_bytes(ptr %a0, ptr %a1, i64 17)
// CHECK-NEXT: icmp eq i32 [[ORDER]], 0
mir.func @equal_bytes(%a: !long, %b: !long) {
  %same = mir.intrinsic "raw_eq"(%a, %b) : (!long, !long) -> i1
  mir.return
}

// CHECK-LABEL: @addresses(
mir.func @addresses(%end: !words, %start: !words, %mask: ui64) {
  // CHECK: [[END:%.+]] = ptrtoint ptr %a0 to i64
  // CHECK-NEXT: [[START:%.+]] = ptrtoint ptr %a1 to i64
  // CHECK-NEXT: [[BYTES:%.+]] = sub i64 [[END]], [[START]]
  // CHECK-NEXT: sdiv exact i64 [[BYTES]], 4
  %0 = mir.intrinsic "ptr_offset_from"(%end, %start) : (!words, !words) -> si64
  // CHECK: [[BYTES:%.+]] = sub nuw i64
  // CHECK-NEXT: udiv exact i64 [[BYTES]], 4
  %1 = mir.intrinsic "ptr_offset_from_unsigned"(%end, %start) : (!words, !words) -> ui64
  // Masking keeps the provenance, and may leave the allocation.
  // CHECK-NEXT: [[ADDRESS:%.+]] = ptrtoint ptr %a0 to i64
  // CHECK-NEXT: [[MASKED:%.+]] = and i64 [[ADDRESS]], %a2
  // CHECK-NEXT: [[STEP:%.+]] = sub i64 [[MASKED]], [[ADDRESS]]
  // CHECK-NEXT: getelementptr i8, ptr %a0, i64 [[STEP]]
  %2 = mir.intrinsic "ptr_mask"(%end, %mask) : (!words, ui64) -> !words
  mir.return
}
