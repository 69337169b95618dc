// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

mir.struct @Counted (ui64, ui8, !mir.slice<ui16>)
mir.struct @Tailed (ui16, !mir.dyn<"Any">)
mir.struct @Packed packed 2 (ui8, !mir.dyn<"Any">)
!object = !mir.ptr<!mir.dyn<"Any">>

// CHECK-LABEL: @sized(
// CHECK: mul i64 6, 2
mir.func @sized(%p: !mir.ptr<!mir.array<ui16, 3>>) {
  %size = mir.size_of_val %p : !mir.ptr<!mir.array<ui16, 3>>
  %align = mir.align_of_val %p : !mir.ptr<!mir.array<ui16, 3>>
  %0 = mir.mul %size, %align : ui64
  mir.return
}

// A vtable holds the destructor, the size and the alignment.
// CHECK-LABEL: @object(
// CHECK: [[AT:%.+]] = getelementptr inbounds i8, ptr %a1, i32 8
// CHECK-NEXT: [[SIZE:%.+]] = load i64, ptr [[AT]], align 8
// CHECK: ret i64 [[SIZE]]
mir.func @object(%p: !object) -> ui64 {
  %size = mir.size_of_val %p : !object
  mir.return %size : ui64
}

// The size is the tail's end, rounded up to the larger of the two alignments.
// CHECK-LABEL: @slice_tail(
// CHECK: [[TAIL:%.+]] = mul nuw nsw i64 %a1, 2
// CHECK: [[START:%.+]] = and i64
// CHECK-NEXT: [[IS_LARGER:%.+]] = icmp ugt i64 2, 8
// CHECK-NEXT: [[ALIGN:%.+]] = select i1 [[IS_LARGER]], i64 2, i64 8
// CHECK-NEXT: [[END:%.+]] = add i64 [[START]], [[TAIL]]
// CHECK-NEXT: [[SLACK:%.+]] = sub i64 [[ALIGN]], 1
// CHECK-NEXT: [[PAST:%.+]] = add i64 [[END]], [[SLACK]]
// CHECK-NEXT: [[MASK:%.+]] = sub i64 0, [[ALIGN]]
// CHECK-NEXT: [[SIZE:%.+]] = and i64 [[PAST]], [[MASK]]
// CHECK-NEXT: ret i64 [[SIZE]]
mir.func @slice_tail(%p: !mir.ptr<!mir.adt<@Counted>>) -> ui64 {
  %size = mir.size_of_val %p : !mir.ptr<!mir.adt<@Counted>>
  mir.return %size : ui64
}

// Only the tail keeps the metadata.
// CHECK-LABEL: @fields(
// CHECK: [[HEAD:%.+]] = getelementptr inbounds i8, ptr %a0, i32 8
// CHECK-NEXT: [[TAIL:%.+]] = getelementptr inbounds i8, ptr %a0, i32 10
// CHECK-NEXT: call void @takes(ptr [[HEAD]], ptr [[TAIL]], i64 %a1)
mir.func @fields(%p: !mir.ptr<!mir.adt<@Counted>>) {
  %head = mir.field %p[1] : !mir.ptr<!mir.adt<@Counted>> -> !mir.ptr<ui8>
  %tail = mir.field %p[2] : !mir.ptr<!mir.adt<@Counted>> -> !mir.ptr<!mir.slice<ui16>>
  mir.call @takes(%head, %tail) : (!mir.ptr<ui8>, !mir.ptr<!mir.slice<ui16>>) -> ()
  mir.return
}
mir.func private @takes(!mir.ptr<ui8>, !mir.ptr<!mir.slice<ui16>>)

// Packing caps the tail's alignment.
// CHECK-LABEL: @packed_tail(
// CHECK: [[AT:%.+]] = getelementptr inbounds i8, ptr %a1, i32 16
// CHECK-NEXT: [[OWN:%.+]] = load i64, ptr [[AT]], align 8
// CHECK-NEXT: [[IS_LESS:%.+]] = icmp ult i64 [[OWN]], 2
// CHECK-NEXT: [[ALIGN:%.+]] = select i1 [[IS_LESS]], i64 [[OWN]], i64 2
// CHECK-NEXT: [[SLACK:%.+]] = sub i64 [[ALIGN]], 1
// CHECK-NEXT: add i64 1, [[SLACK]]
// CHECK: [[OFFSET:%.+]] = and i64
// CHECK-NEXT: [[TAIL:%.+]] = getelementptr inbounds i8, ptr %a0, i64 [[OFFSET]]
// CHECK-NEXT: insertvalue { ptr, ptr } {{poison|undef}}, ptr [[TAIL]], 0
// CHECK-NEXT: insertvalue { ptr, ptr } %{{.+}}, ptr %a1, 1
mir.func @packed_tail(%p: !mir.ptr<!mir.adt<@Packed>>) -> !object {
  %tail = mir.field %p[1] : !mir.ptr<!mir.adt<@Packed>> -> !object
  mir.return %tail : !object
}

// CHECK-LABEL: @length(
// CHECK: [[AT:%.+]] = getelementptr inbounds nuw [4 x i8], ptr %a0, i64 %a1
// CHECK-NEXT: ret i64 %a1
mir.func @length(%p: !mir.ptr<f32>, %n: ui64) -> ui64 {
  %end = mir.offset %p, %n : !mir.ptr<f32>, ui64
  %slice = mir.wide_ptr %p, %n : !mir.ptr<f32>, ui64 -> !mir.ptr<!mir.slice<f32>>
  %length = mir.metadata %slice : !mir.ptr<!mir.slice<f32>> -> ui64
  mir.return %length : ui64
}
