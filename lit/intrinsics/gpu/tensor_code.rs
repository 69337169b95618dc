// RUN: mir-opt %s -t ptx | filecheck %s
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

// A reduction is its shuffles and two barriers. A `Tensor` is read through the non-coherent cache.
// CHECK-LABEL: .entry sum(
// CHECK-NOT: .local
// CHECK: ld.global.nc.b32
// CHECK-COUNT-5: shfl.sync.bfly
// CHECK-NOT: shfl
// CHECK: bar.sync
// CHECK-COUNT-3: shfl.sync.bfly
// CHECK-NOT: shfl
// CHECK: bar.sync
// CHECK-NOT: bar.sync
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn sum(x: Tensor<f32, 1>, y: TensorMut<f32, 1>) {
    y.set([grid::x()], block::reduce(x[[grid::x()]], |a, b| a + b));
}

// An argument's run has a wide path. A shared array's has no other.
// CHECK-LABEL: .entry reverse(
// CHECK-NOT: .local
// CHECK: ld.global.nc.v4.b32
// CHECK-NOT: .shared.b16
// CHECK: st.shared.v4.b32
// CHECK-NOT: .shared.b16
// CHECK: ld.shared.v4.b32
// CHECK-NOT: .shared.b16
// CHECK: st.global.v4.b32
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn reverse(x: Tensor<bf16, 1>, y: TensorMut<bf16, 1>) {
    let tile = shared!(bf16; 256, 8);
    tile.store([thread::x(), 0], x.load::<8>([grid::x() * 8]));
    block::sync();
    y.store([grid::x() * 8], tile.load::<8>([255 - thread::x(), 0]));
}
