#![forbid(unsafe_code)]
use cuda_device::prelude::*;

const BINS: usize = 256;

/// Counts bytes, with one thread for each bin.
#[kernel]
pub fn histogram(data: Tensor<u32, 1>, bins: TensorMut<u32, 1>) {
    let of_block = shared!(u32; BINS);
    of_block.set([thread::x()], 0);
    block::sync();
    for i in grid::share_of(0..data.len() / 4) {
        for word in data.load::<4>([i * 4]) {
            for byte in word.to_le_bytes() {
                of_block.atomic_add([byte as usize], 1);
            }
        }
    }
    block::sync();
    bins.atomic_add([thread::x()], of_block.get([thread::x()]));
}
