"""The helpers that plan layouts and accesses, against their definitions."""

import numpy as np

import xmir
from support.device_library import source_file

SOURCE = """
use cuda_device::config::{Shape, Shape3};
const _: () = assert!(matches!(Shape3::<2, 3, 4>::ELEMENTS, Some(24)));
const PLAN: access::AccessPlan = access::widest::<f32>(64 * 6, 64).unwrap();
const _: () = assert!(PLAN.txn_bytes == 8 && matches!(PLAN.passes_for_tile(64 * 6), Some(3)));
const _: () = assert!(matches!((PLAN.min_extent(32), PLAN.min_extent(48)), (Some(4), None)));
const _: () = assert!(access::plan::<f64>(access::TXN_32, 64).is_none());

#[kernel]
fn plans(size: usize, mut out: DisjointSlice<[usize; 8]>) {
    let i = index_1d().get();
    let offsets = swizzle::column_offsets(i, 3);
    let ((row, col), (lane, j)) = (mma_frag::acc_coords(i, i / 8), mma_frag::acc_decode(4 * i + 1).unwrap());
    *out.get_mut(index_1d()).unwrap() = [
        swizzle::conflict_degree(&offsets, size), swizzle::banks_used(&offsets, size),
        access::lines_touched(&offsets, size), swizzle::Swizzle::<2, 1, 3>::apply(i), row, col, lane, j,
    ];
}
"""


def test_plans(tmp_path, native_device):
    kernels, out = (
        xmir.compile(source_file(tmp_path, SOURCE), device=native_device),
        np.zeros((32, 8), np.uint64),
    )
    for size in (4, 12, 300):
        kernels.plans[1, 32](size, out)
        for i, found in enumerate(out.tolist()):
            starts = (np.arange(32) * i + 3) * size
            banks, lines = (
                np.bincount(starts // 4 % 32),
                np.unique((starts[:, None] + np.arange(size)) // 128),
            )
            assert found[:4] == [banks.max(), np.count_nonzero(banks), len(lines), i ^ (i >> 3 & 3) << 1]
            assert found[4:] == [
                i // 4 + 8 * (i >= 16),
                2 * (i % 4) + i // 8 % 2,
                2 * i % 32,
                1 + 2 * (i >= 16),
            ]
