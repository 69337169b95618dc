//! Planning wide accesses to global memory, and counting cache lines, at compile time.

use crate::swizzle::WARP_LANES;

pub const TXN_32: usize = 4;
pub const TXN_64: usize = 8;
pub const TXN_128: usize = 16;
pub const LINE_BYTES: usize = 128;
pub const SECTOR_BYTES: usize = 32;

/// What a block moves when each thread makes one access of `txn_bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AccessPlan {
    pub txn_bytes: usize,
    pub align: usize,
    pub elems_per_thread: usize,
    pub threads: usize,
    pub elems_per_block: usize,
}

/// The quotient, if it is whole and not 0.
const fn exactly(dividend: usize, divisor: usize) -> Option<usize> {
    if dividend != 0 && dividend.is_multiple_of(divisor) { Some(dividend / divisor) } else { None }
}

impl AccessPlan {
    /// The rows that one pass covers in a tile of this width, if it covers whole ones.
    pub const fn min_extent(&self, width: usize) -> Option<usize> {
        if width.is_multiple_of(self.elems_per_thread) { exactly(self.elems_per_block, width) } else { None }
    }

    pub const fn passes_for_tile(&self, tile_elements: usize) -> Option<usize> {
        exactly(tile_elements, self.elems_per_block)
    }

    pub const fn fits_tile(&self, tile_elements: usize) -> bool {
        self.passes_for_tile(tile_elements).is_some()
    }
}

pub const fn plan<T>(txn_bytes: usize, threads: usize) -> Option<AccessPlan> {
    plan_for_elem_size(size_of::<T>(), txn_bytes, threads)
}

pub const fn plan_for_elem_size(element_size: usize, txn_bytes: usize, threads: usize) -> Option<AccessPlan> {
    if let TXN_32 | TXN_64 | TXN_128 = txn_bytes
        && let Some(elems_per_thread) = exactly(txn_bytes, element_size)
        && let Some(elems_per_block @ 1..) = threads.checked_mul(elems_per_thread)
    {
        return Some(AccessPlan { txn_bytes, align: txn_bytes, elems_per_thread, threads, elems_per_block });
    }
    None
}

/// The plan with the widest access that covers the tile in whole passes.
pub const fn widest<T>(tile_elements: usize, threads: usize) -> Option<AccessPlan> {
    let mut bytes = TXN_128;
    while bytes >= TXN_32 {
        match plan::<T>(bytes, threads) {
            Some(plan) if plan.fits_tile(tile_elements) => return Some(plan),
            _ => bytes /= 2,
        }
    }
    None
}

/// The cache lines that a warp touches with one element a lane.
pub const fn lines_touched(offsets: &[usize; WARP_LANES], element_size: usize) -> usize {
    // Sweeps upwards: each round finds the lowest line from `next` on that some lane touches.
    let (mut count, mut next) = (0, 0);
    while element_size > 0 {
        let (mut lowest, mut rest) = (usize::MAX, offsets.as_slice());
        while let [offset, after @ ..] = rest {
            let (first, last) =
                (*offset * element_size / LINE_BYTES, ((*offset + 1) * element_size - 1) / LINE_BYTES);
            if last >= next && first < lowest {
                lowest = if first < next { next } else { first };
            }
            rest = after;
        }
        if lowest == usize::MAX {
            break;
        }
        (count, next) = (count + 1, lowest + 1);
    }
    count
}

pub const fn minimum_lines(bytes: usize) -> usize {
    bytes.div_ceil(LINE_BYTES)
}

pub const fn wasted_lines(offsets: &[usize; WARP_LANES], element_size: usize) -> usize {
    lines_touched(offsets, element_size).saturating_sub(minimum_lines(WARP_LANES * element_size))
}

pub const fn is_fully_coalesced(offsets: &[usize; WARP_LANES], element_size: usize) -> bool {
    wasted_lines(offsets, element_size) == 0
}
