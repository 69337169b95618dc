// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

mir.enum @Runs size 1 align 1 tag ui8 at 0 [A = 10 tag 2, B = 11 tag 3, C = 12 tag 4, D = 20 tag 5, E(i1 at 0) = 30 untagged]
mir.enum @Swapped size 1 align 1 tag ui8 at 0 [A = 0 tag 1, B = 1 tag 0]
mir.enum @Plain size 1 align 1 tag ui8 at 0 [A, B]
mir.enum @Empty size 0 align 1 []
mir.enum @Only size 4 align 4 [Gone(!mir.never at 0, ui64 at 0) uninhabited, Here(ui32 at 0) = 7]
mir.enum @Maybe size 8 align 4 tag ui16 at 6 [None, Some(f32 at 0)]
mir.enum @MaybeRef size 8 align 8 tag ui64 at 0 [None, Some(!mir.ref<f32> at 0) untagged]
mir.enum @Counted size 16 align 8 tag ui64 at 0 [None, Some(!mir.ref<f32> at 8)]
mir.enum @Deep size 24 align 8 tag ui64 at 16 [None, Some(ui64 at 0, !mir.array<!mir.ref<f32>, 2> at 8) untagged]
mir.enum @First size 8 align 8 tag ui64 at 0 [None, Some(!mir.array<!mir.ref<f32>, 1> at 0) untagged]
mir.enum @Beside size 24 align 8 tag ui64 at 8 [None, Some(!mir.array<!mir.ref<f32>, 1> at 0, !mir.array<!mir.ref<f32>, 1> at 16)]

// Tags and discriminants that count up together take one test.
// CHECK-LABEL: @runs(
// CHECK: [[STEP:%.+]] = sub i8 %a0, 2
// CHECK-NEXT: [[INSIDE:%.+]] = icmp ule i8 [[STEP]], 2
// CHECK-NEXT: [[WIDE:%.+]] = zext i8 [[STEP]] to i64
// CHECK-NEXT: [[NUMBER:%.+]] = add i64 [[WIDE]], 10
// CHECK-NEXT: [[SO_FAR:%.+]] = select i1 [[INSIDE]], i64 [[NUMBER]], i64 30
// CHECK-NEXT: [[IS_D:%.+]] = icmp eq i8 %a0, 5
// CHECK-NEXT: select i1 [[IS_D]], i64 20, i64 [[SO_FAR]]
mir.func @runs(%value: !mir.adt<@Runs>) {
  %0 = mir.discriminant %value : !mir.adt<@Runs> -> si64
  mir.return
}

// CHECK-LABEL: @without_a_niche(
mir.func @without_a_niche(%swapped: !mir.adt<@Swapped>, %plain: !mir.adt<@Plain>, %empty: !mir.adt<@Empty>) -> si64 {
  // CHECK: [[IS_B:%.+]] = icmp eq i8 %a0, 0
  // CHECK-NEXT: [[SO_FAR:%.+]] = select i1 [[IS_B]], i64 1, i64 1
  // CHECK-NEXT: [[IS_A:%.+]] = icmp eq i8 %a0, 1
  // CHECK-NEXT: select i1 [[IS_A]], i64 0, i64 [[SO_FAR]]
  %0 = mir.discriminant %swapped : !mir.adt<@Swapped> -> si64
  // CHECK-NEXT: zext i8 %a1 to i64
  %1 = mir.discriminant %plain : !mir.adt<@Plain> -> si64
  // CHECK-NEXT: ret i64 undef
  %none = mir.discriminant %empty : !mir.adt<@Empty> -> si64
  mir.return %none : si64
}

// CHECK-LABEL: @unused_payload(
// CHECK: insertvalue { float, i16 } {{poison|undef}}, float undef, 0
// CHECK-NEXT: insertvalue { float, i16 } %{{.+}}, i16 0, 1
mir.func @unused_payload() -> !mir.adt<@Maybe> {
  %none = mir.aggregate variant 0 () : () -> !mir.adt<@Maybe>
  mir.return %none : !mir.adt<@Maybe>
}

// CHECK-LABEL: @impossible(
// CHECK-NEXT: b0:
// CHECK-NEXT: ret i32 undef
mir.func @impossible(%never: !mir.never, %x: ui64, %p: !mir.ptr<!mir.adt<@Only>>) -> !mir.adt<@Only> {
  %field = mir.field variant 0 %p[1] : !mir.ptr<!mir.adt<@Only>> -> !mir.ptr<ui64>
  %which = mir.load_discriminant %p : !mir.ptr<!mir.adt<@Only>> -> si64
  %gone = mir.aggregate variant 0 (%never, %x) : (!mir.never, ui64) -> !mir.adt<@Only>
  mir.return %gone : !mir.adt<@Only>
}

// CHECK-LABEL: @tag_in_memory(
mir.func @tag_in_memory(%p: !mir.ptr<mut !mir.adt<@Maybe>>) {
  // CHECK: [[TAG:%.+]] = getelementptr inbounds i8, ptr %a0, i32 6
  // CHECK-NEXT: store i16 1, ptr [[TAG]], align 2
  mir.set_variant %p[1] : !mir.ptr<mut !mir.adt<@Maybe>>
  // CHECK-NEXT: [[TAG:%.+]] = getelementptr inbounds i8, ptr %a0, i32 6
  // CHECK-NEXT: load i16, ptr [[TAG]], align 2
  %0 = mir.load_discriminant %p : !mir.ptr<mut !mir.adt<@Maybe>> -> si64
  mir.return
}

// A niche in a pointer is accessed as a pointer, however deep it lies. A tag beside one is an integer.
// CHECK-LABEL: @niches(
mir.func @niches(%p: !mir.ptr<mut !mir.adt<@MaybeRef>>, %deep: !mir.ptr<!mir.adt<@Deep>>, %counted: !mir.ptr<!mir.adt<@Counted>>, %beside: !mir.ptr<!mir.adt<@Beside>>, %first: !mir.ptr<!mir.adt<@First>>) {
  // CHECK-NEXT: b0:
  mir.set_variant %p[1] : !mir.ptr<mut !mir.adt<@MaybeRef>>
  // CHECK-NEXT: [[NULL:%.+]] = inttoptr i64 0 to ptr
  // CHECK-NEXT: store ptr [[NULL]], ptr %a0, align 8
  mir.set_variant %p[0] : !mir.ptr<mut !mir.adt<@MaybeRef>>
  // CHECK-NEXT: getelementptr inbounds i8, ptr %a1, i32 16
  // CHECK-NEXT: load ptr,
  %0 = mir.load_discriminant %deep : !mir.ptr<!mir.adt<@Deep>> -> si64
  // CHECK: load i64, ptr %a2
  %1 = mir.load_discriminant %counted : !mir.ptr<!mir.adt<@Counted>> -> si64
  // CHECK-NEXT: getelementptr inbounds i8, ptr %a3, i32 8
  // CHECK-NEXT: load i64,
  %2 = mir.load_discriminant %beside : !mir.ptr<!mir.adt<@Beside>> -> si64
  // CHECK: load ptr, ptr %a4
  %3 = mir.load_discriminant %first : !mir.ptr<!mir.adt<@First>> -> si64
  mir.return
}
