// RUN: mir-opt %s --lower-to-llvm | filecheck %s

// CHECK-LABEL: @scalar
// CHECK: %[[LOADED:[a-zA-Z0-9_]+]] = llvm.load
// CHECK-NEXT: %[[FROZEN:[a-zA-Z0-9_]+]] = llvm.freeze %[[LOADED]] : i32
// CHECK-NEXT: llvm.return %[[FROZEN]]
mir.func @scalar(%place: !mir.ptr<ui32>) -> ui32 {
  %value = mir.intrinsic "racy_load"(%place) : (!mir.ptr<ui32>) -> ui32
  mir.return %value : ui32
}

// 24 bytes go as three words of 8, each frozen.
// CHECK-LABEL: @wide
// CHECK-COUNT-3: llvm.freeze %{{[a-zA-Z0-9_]+}} : i64
// CHECK-NOT: llvm.freeze
// CHECK: llvm.return
mir.func @wide(%place: !mir.ptr<!mir.array<f32, 6>>) -> !mir.array<f32, 6> {
  %values = mir.intrinsic "wide_load"[true](%place) : (!mir.ptr<!mir.array<f32, 6>>) -> !mir.array<f32, 6>
  mir.return %values : !mir.array<f32, 6>
}

// Five bytes take two shuffles.
// CHECK-LABEL: @shuffled
// CHECK-COUNT-2: nvvm.shfl.sync
// CHECK-NOT: nvvm.shfl.sync
mir.func @shuffled(%n: ui32, %value: !mir.array<ui8, 5>) -> !mir.array<ui8, 5> {
  %other = mir.intrinsic "shuffle_plain"["up"](%n, %value, %n, %n) : (ui32, !mir.array<ui8, 5>, ui32, ui32) -> !mir.array<ui8, 5>
  mir.return %other : !mir.array<ui8, 5>
}

// 24 bytes are aligned to 8, so they go as three words of that size.
// CHECK-LABEL: @stored
// CHECK-COUNT-3: llvm.store {{.*}} {alignment = 8 : i64} : i64, !llvm.ptr
// CHECK-NOT: llvm.store
mir.func @stored(%place: !mir.ptr<mut !mir.array<f32, 6>>, %values: !mir.array<f32, 6>) {
  mir.intrinsic "wide_store"(%place, %values) : (!mir.ptr<mut !mir.array<f32, 6>>, !mir.array<f32, 6>) -> ()
  mir.return
}

// CHECK-LABEL: @frozen
// CHECK-NEXT: %[[SETTLED:.*]] = llvm.freeze %0 : i32
// CHECK-NEXT: llvm.return %[[SETTLED]]
mir.func @frozen(%value: ui32) -> ui32 {
  %settled = mir.intrinsic "freeze"(%value) : (ui32) -> ui32
  mir.return %settled : ui32
}

// It speaks only to the analyses, and leaves no code.
// CHECK-LABEL: @expected
// CHECK-NEXT: llvm.return %0 : i32
mir.func @expected(%value: ui32) -> ui32 {
  %same = mir.intrinsic "expect_uniform"["warp"](%value) : (ui32) -> ui32
  mir.return %same : ui32
}
