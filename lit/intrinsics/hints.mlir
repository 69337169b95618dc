// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

mir.enum @Maybe size 8 align 4 tag ui32 at 0 [None, Some(f32 at 4)]
mir.union @Word (bits: ui32, real: f32)
!p = !mir.ptr<mut ui32>

// CHECK-LABEL: @promise(
// CHECK: [[HOLDS:%.+]] = trunc i8 %a0 to i1
// CHECK-NEXT: call void @llvm.assume(i1 [[HOLDS]])
mir.func @promise(%holds: i1) {
  mir.intrinsic "assume"(%holds) : (i1) -> ()
  mir.return
}

// CHECK-LABEL: @hidden_scalar(
// CHECK: [[SLOT:%.+]] = alloca [16 x i8], align 16
// CHECK-NEXT: store volatile float %a0, ptr [[SLOT]], align 16
// CHECK-NEXT: [[HIDDEN:%.+]] = load volatile float, ptr [[SLOT]], align 16
// CHECK-NEXT: ret float [[HIDDEN]]
mir.func @hidden_scalar(%x: f32) -> f32 {
  %hidden = mir.intrinsic "black_box"(%x) : (f32) -> f32
  mir.return %hidden : f32
}

!fields = !mir.tuple<!mir.ref<!mir.str>, i1>
// CHECK-LABEL: @hidden_fields(
// CHECK: store volatile ptr %a0,
// CHECK: store volatile i64 %a1,
// CHECK: store volatile i8
// CHECK-NEXT: load volatile i8
mir.func @hidden_fields(%x: !fields) -> !fields {
  %hidden = mir.intrinsic "black_box"(%x) : (!fields) -> !fields
  mir.return %hidden : !fields
}

// An array of up to 256 elements is taken apart.
// CHECK-LABEL: @hidden_elements(
// CHECK-COUNT-256: load volatile i8
mir.func @hidden_elements(%x: !mir.array<ui8, 256>) {
  %hidden = mir.intrinsic "black_box"(%x) : (!mir.array<ui8, 256>) -> !mir.array<ui8, 256>
  mir.return
}

// CHECK-LABEL: @passed_on_whole(
// CHECK-NOT: volatile
// CHECK: ret i32 %a2
mir.func @passed_on_whole(%maybe: !mir.adt<@Maybe>, %word: !mir.adt<@Word>, %long: !mir.array<ui8, 257>) -> !mir.adt<@Word> {
  %0 = mir.intrinsic "black_box"(%maybe) : (!mir.adt<@Maybe>) -> !mir.adt<@Maybe>
  %1 = mir.intrinsic "black_box"(%long) : (!mir.array<ui8, 257>) -> !mir.array<ui8, 257>
  %same = mir.intrinsic "black_box"(%word) : (!mir.adt<@Word>) -> !mir.adt<@Word>
  mir.return %same : !mir.adt<@Word>
}

// What is only for the checker leaves no code.
// CHECK-LABEL: @obligations(
// CHECK-NEXT: b0:
// CHECK-NEXT: ret ptr %a1
mir.func @obligations(%source: !p, %target: !p) -> !p {
  %holds = mir.constant true
  mir.intrinsic "require"["a broken promise"](%holds) : (i1) -> ()
  mir.intrinsic "require_apart"(%source, %target) : (!p, !p) -> ()
  %loan = mir.intrinsic "lend"(%target) : (!p) -> !p
  mir.intrinsic "reclaim"(%loan) : (!p) -> ()
  mir.return %loan : !p
}
