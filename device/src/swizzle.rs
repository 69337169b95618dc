//! Spreading a tile over the banks of shared memory, and counting conflicts at compile time.

pub const BANKS: usize = 32;
pub const BANK_WIDTH_BYTES: usize = 4;
pub const WARP_LANES: usize = 32;

/// Flips the `B` bits from bit `M` of an offset by the `B` bits from bit `S`.
pub struct Swizzle<const B: usize, const M: usize, const S: usize>;

impl<const B: usize, const M: usize, const S: usize> Swizzle<B, M, S> {
    pub const BITS: usize = B;
    pub const SPREAD: usize = 1 << B;

    #[inline(always)]
    pub const fn apply(offset: usize) -> usize {
        const { assert!(M + B <= S, "the flipped bits must lie below the ones that flip them") };
        offset ^ (((offset >> S) % Self::SPREAD) << M)
    }

    /// A swizzle is its own inverse.
    #[inline(always)]
    pub const fn undo(offset: usize) -> usize {
        Self::apply(offset)
    }
}

pub const fn bank_of(offset: usize, element_size: usize) -> usize {
    offset * element_size / BANK_WIDTH_BYTES % BANKS
}

/// The most lanes in one bank, and the banks that have any.
const fn occupancy(offsets: &[usize; WARP_LANES], element_size: usize) -> (usize, usize) {
    let (mut lanes_in, mut most, mut used) = ([0; BANKS], 0, 0);
    let mut rest = offsets.as_slice();
    while let [offset, after @ ..] = rest {
        let lanes = &mut lanes_in[bank_of(*offset, element_size)];
        used += (*lanes == 0) as usize;
        most += (*lanes == most) as usize;
        *lanes += 1;
        rest = after;
    }
    (most, used)
}

/// The most lanes that fall in one bank. 1 is free of conflicts.
pub const fn conflict_degree(offsets: &[usize; WARP_LANES], element_size: usize) -> usize {
    occupancy(offsets, element_size).0
}

pub const fn banks_used(offsets: &[usize; WARP_LANES], element_size: usize) -> usize {
    occupancy(offsets, element_size).1
}

/// The offsets when lane `i` reads row `i` of a column.
pub const fn column_offsets(row_stride: usize, col: usize) -> [usize; WARP_LANES] {
    let (mut offsets, mut lane) = ([col; WARP_LANES], 1);
    while lane < WARP_LANES {
        offsets[lane] += lane * row_stride;
        lane += 1;
    }
    offsets
}

/// The offsets when lane `i` reads column `i` of a row.
pub const fn row_offsets(row: usize, row_stride: usize) -> [usize; WARP_LANES] {
    column_offsets(1, row * row_stride)
}
