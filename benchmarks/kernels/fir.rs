#![forbid(unsafe_code)]
use cuda_device::{DisjointSlice, kernel, thread};

#[kernel]
pub fn fir(x: &[f32], taps: &[f32], mut out: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        for (sample, tap) in x[i..].iter().zip(taps) {
            *out += sample * tap;
        }
    }
}
