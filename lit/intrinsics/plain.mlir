// RUN: mir-opt %s --lower-to-llvm | filecheck %s

// CHECK-LABEL: @scalar
// CHECK: %[[LOADED:\w+]] = llvm.load
// CHECK-NEXT: %[[FROZEN:\w+]] = llvm.freeze %[[LOADED]] : i32
// CHECK-NEXT: llvm.return %[[FROZEN]]
mir.func @scalar(%place: !mir.ptr<ui32>) -> ui32 {
  %value = mir.intrinsic "racy_load"(%place) : (!mir.ptr<ui32>) -> ui32
  mir.return %value : ui32
}

// 24 bytes go as three words of 8, each frozen.
// CHECK-LABEL: @wide
// CHECK-COUNT-3: llvm.freeze %{{\w+}} : i64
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
