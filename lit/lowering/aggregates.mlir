// RUN: mir-opt %s --lower-to-llvm -o %t
// RUN: filecheck %s --input-file %t
// RUN: %if mlir-translate %{ %mlir-translate --mlir-to-llvmir %t -o %t.ll %}

mir.struct @Reordered size 16 align 8 (small: ui8 at 8, large: ui64 at 0)
mir.enum @Order size 1 align 1 tag si8 at 0 [Less = -1, Equal = 0, Greater = 1]
mir.enum @MaybeRef size 8 align 8 tag ui64 at 0 [None, Some(!mir.ref<f32> at 0) untagged]
mir.enum @Niches size 1 align 1 tag ui8 at 0 [A tag 2, B tag 3, C(i1 at 0) untagged]
mir.enum @Either size 8 align 4 tag ui32 at 0 [Whole(ui32 at 4), Real(f32 at 4)]
mir.enum @Only size 4 align 4 [Gone(!mir.never at 0, ui64 at 0) uninhabited, Here(ui32 at 0) = 7]

// Parts go in the order of their offsets.
// CHECK-LABEL: @second_in_memory(
// CHECK-SAME: %{{[a-z0-9_]+}}: i64, %[[SMALL:[a-z0-9_]+]]: i8)
// CHECK-NEXT: llvm.return %[[SMALL]]
mir.func @second_in_memory(%value: !mir.adt<@Reordered>) -> ui8 {
  %small = mir.extract %value[0] : !mir.adt<@Reordered> -> ui8
  mir.return %small : ui8
}

// CHECK-LABEL: @signed_tag(
// CHECK-NEXT: llvm.sext %{{[a-z0-9_]+}} : i8 to i64
mir.func @signed_tag(%order: !mir.adt<@Order>) -> si64 {
  %which = mir.discriminant %order : !mir.adt<@Order> -> si64
  mir.return %which : si64
}

// CHECK-LABEL: @niche_adds_no_tag(
// CHECK-SAME: %[[REF:[a-z0-9_]+]]: !llvm.ptr) -> !llvm.ptr
// CHECK-NEXT: llvm.return %[[REF]]
mir.func @niche_adds_no_tag(%x: !mir.ref<f32>) -> !mir.adt<@MaybeRef> {
  %some = mir.aggregate variant 1 (%x) : (!mir.ref<f32>) -> !mir.adt<@MaybeRef>
  mir.return %some : !mir.adt<@MaybeRef>
}

// CHECK-LABEL: @niche_range(
// CHECK: %[[OTHERWISE:[a-z0-9_]+]] = llvm.mlir.constant(2 : i64)
// CHECK: %[[FIRST:[a-z0-9_]+]] = llvm.mlir.constant(2 : i8)
// CHECK: %[[STEP:[a-z0-9_]+]] = llvm.sub %{{[a-z0-9_]+}}, %[[FIRST]] : i8
// CHECK: %[[LAST:[a-z0-9_]+]] = llvm.mlir.constant(1 : i8)
// CHECK: %[[INSIDE:[a-z0-9_]+]] = llvm.icmp "ule" %[[STEP]], %[[LAST]]
// CHECK: llvm.select %[[INSIDE]], %{{[a-z0-9_]+}}, %[[OTHERWISE]]
mir.func @niche_range(%value: !mir.adt<@Niches>) -> si64 {
  %which = mir.discriminant %value : !mir.adt<@Niches> -> si64
  mir.return %which : si64
}

// CHECK-LABEL: @variants_share_a_register(
// CHECK-SAME: -> !llvm.struct<(i32, i32)>
// CHECK: llvm.mlir.constant(1 : i32)
// CHECK: llvm.bitcast %{{[a-z0-9_]+}} : f32 to i32
mir.func @variants_share_a_register(%x: f32) -> !mir.adt<@Either> {
  %real = mir.aggregate variant 1 (%x) : (f32) -> !mir.adt<@Either>
  mir.return %real : !mir.adt<@Either>
}

// CHECK-LABEL: @impossible_variant(
// CHECK-NEXT: llvm.mlir.undef : i64
// CHECK-NEXT: llvm.mlir.constant(7 : i64)
mir.func @impossible_variant(%value: !mir.adt<@Only>) {
  %gone = mir.extract variant 0 %value[1] : !mir.adt<@Only> -> ui64
  %which = mir.discriminant %value : !mir.adt<@Only> -> si64
  mir.return
}

// CHECK-LABEL: @array(
// CHECK: %[[ARRAY:[a-z0-9_]+]] = llvm.alloca {{.*}} !llvm.array<8 x i8> {alignment = 4 : i64}
// CHECK: llvm.store %{{[a-z0-9_]+}}, %[[ARRAY]]
// CHECK: %[[SECOND:[a-z0-9_]+]] = llvm.getelementptr inbounds %[[ARRAY]][4]
// CHECK: llvm.store %{{[a-z0-9_]+}}, %[[SECOND]]
// CHECK: llvm.load
mir.func @array(%x: f32) -> f32 {
  %both = mir.aggregate (%x, %x) : (f32, f32) -> !mir.array<f32, 2>
  %second = mir.extract %both[1] : !mir.array<f32, 2> -> f32
  mir.return %second : f32
}
