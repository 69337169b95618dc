// RUN: mir-opt %s --lower-to-llvm=device=cuda --llvm-simplify -o %t
// RUN: filecheck %s --check-prefix=MERGED < %t
// RUN: mir-opt %t --reshape-loops | filecheck %s
use cuda_device::kernel;

// MERGED: ^bb{{[0-9]+}}(%{{[0-9]+}}: !llvm.struct<(i64, i64)>)
// CHECK-LABEL: @escape
// CHECK-NOT: !llvm.struct<(i64, i64)>
// CHECK: llvm.return
#[kernel]
pub fn escape(out: &mut usize, c: f32, limit: usize) {
    let orbit = core::iter::successors(Some(c), |&z| Some(z * z + c));
    *out = orbit.take(limit).take_while(|&z| z <= 4.0).count();
}
