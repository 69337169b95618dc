//! Where a lane's four accumulator values lie in the 16 by 8 result of an `mma`.

pub const ACC_ROWS: usize = 16;
pub const ACC_COLS: usize = 8;
pub const ACC_PER_LANE: usize = 4;
pub const WARP_LANES: usize = 32;

/// The row-major offset of value `j`. The lanes hold pairs in order, first of the upper half and then of the lower.
#[inline(always)]
pub const fn acc_offset(lane: usize, j: usize) -> usize {
    (j / 2 % 2 * WARP_LANES + lane % WARP_LANES) * 2 + j % 2
}

/// The row and column of value `j`.
#[inline(always)]
pub const fn acc_coords(lane: usize, j: usize) -> (usize, usize) {
    (acc_offset(lane, j) / ACC_COLS, acc_offset(lane, j) % ACC_COLS)
}

/// The lane and value at an offset.
#[inline(always)]
pub const fn acc_decode(offset: usize) -> Option<(usize, usize)> {
    let pair = offset / 2;
    if offset < ACC_ROWS * ACC_COLS {
        Some((pair % WARP_LANES, pair / WARP_LANES * 2 + offset % 2))
    } else {
        None
    }
}

/// The offset of value `j` in a matrix where the result's corner is at `top` and `left`. `None` on overflow.
#[inline(always)]
pub fn acc_matrix_offset(lane: usize, j: usize, top: usize, left: usize, row_stride: usize) -> Option<usize> {
    let (row, col) = acc_coords(lane, j);
    let row_start = top.checked_add(row)?.checked_mul(row_stride)?;
    row_start.checked_add(left)?.checked_add(col)
}
