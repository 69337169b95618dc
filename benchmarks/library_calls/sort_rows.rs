//! Sorts short rows with `core`, one in each thread. At this length it sorts two halves and merges them.
use cuda_device::prelude::*;

#[kernel]
pub fn sort_rows(rows: &mut [[u32; 25]]) {
    if let Some(row) = rows.get_mut(grid::x()) {
        let mut values = *row;
        values.sort_unstable();
        *row = values;
    }
}
