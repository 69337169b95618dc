//! In three launches: each tile's total, a scan of those, and a scan of each tile from its offset.
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

#[kernel]
pub fn totals(x: Tensor<u32, 1>, totals: TensorMut<u32, 1>) {
    let four = x.load_or::<4>([grid::x() * 4], 0);
    let scanned = block::inclusive_scan(four.iter().sum(), |a, b| a + b);
    if thread::x() == block::size() - 1 {
        totals.set([block::x()], scanned);
    }
}

#[kernel]
pub fn scan(x: Tensor<u32, 1>, offsets: Tensor<u32, 1>, out: TensorMut<u32, 1>) {
    let four = x.load_or::<4>([grid::x() * 4], 0);
    let offset = if block::x() > 0 { offsets[[block::x() - 1]] } else { 0 };
    let mut running = block::exclusive_scan(four.iter().sum(), offset, |a, b| a + b);
    let scanned = four.map(|value| {
        running += value;
        running
    });
    out.store_clipped([grid::x() * 4], scanned);
}
