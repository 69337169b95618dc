// RUN: mir-run %s scale 0.1 '[1, 2.5, -300]' '[0; 3]' '[0; 3]' --block 3 --device check | filecheck %s
// RUN: not mir-run %s scale 1 '[500]' '[0]' '[0]' --device check 2>&1 | filecheck %s --check-prefix=RANGE
use cuda_device::prelude::*;

// CHECK: y = [0.100098, 0.25, -28.875]
// CHECK: z = [1, 2.5, -256]
// RANGE: argument `x[0]`: expected a number in the range of `f8e4m3`, got 500
#[kernel]
pub fn scale(factor: bf16, x: &[f8e4m3], y: TensorMut<bf16, 1>, mut z: DisjointSlice<f8e5m2>) {
    let i = thread::x();
    y.set([i], x[i].cast::<bf16>() * factor);
    *z.get_mut(thread::index_1d()).unwrap() = x[i].cast();
}
