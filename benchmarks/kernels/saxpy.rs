#![forbid(unsafe_code)]
use cuda_device::vector::F32x4;
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
pub fn saxpy(a: f32, x: &[F32x4], mut y: DisjointSlice<F32x4>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(y) = y.get_mut(index) {
        for (y, x) in y.0.iter_mut().zip(x[i].0) {
            *y += a * x;
        }
    }
}
