// RUN: mir-opt %s --mlir-print-debuginfo=false | filecheck %s
use cuda_device::{LocalIndex32, ThreadIndex, kernel, thread};

// CHECK-DAG: mir.struct @"LocalIndex32<4>" size 4 align 4 valid 0 to 3 (
// CHECK-DAG: mir.struct @{{.*}}ThreadIndex{{.*}} device_only (
#[kernel]
pub fn promises(_index: LocalIndex32<4>, _own: ThreadIndex<'_>) {}

// CHECK-LABEL: @line(
// CHECK-SAME: index_1d = loc("{{.*}}index_ranks.rs":13:12)}
#[kernel]
pub fn line(out: &mut usize) {
    *out = thread::index_1d().get();
}

// CHECK-LABEL: @any_shape(
// CHECK-NOT: index_1d =
#[kernel]
pub fn any_shape(out: &mut usize) {
    *out = thread::index_2d_col();
}
