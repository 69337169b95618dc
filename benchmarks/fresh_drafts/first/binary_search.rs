//! The position of each query among sorted keys, or -1.
use cuda_device::prelude::*;

fn find(keys: &[u32], wanted: u32) -> Option<usize> {
    let mut low = 0;
    let mut high = keys.len();
    while low < high {
        let middle = low + (high - low) / 2;
        if keys[middle] == wanted {
            return Some(middle);
        } else if keys[middle] < wanted {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    None
}

#[kernel]
pub fn binary_search(keys: &[u32], queries: &[u32], positions: &mut [i32]) {
    let i = grid::x();
    if let Some(&query) = queries.get(i) {
        positions[i] = find(keys, query).map_or(-1, |at| at as i32);
    }
}
