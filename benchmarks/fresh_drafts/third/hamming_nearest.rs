//! For each 256-bit descriptor, the first of the nearest stored ones, or -1 if too many bits differ.
use cuda_device::prelude::*;

type Descriptor = [u32; 8];

fn distance(a: &Descriptor, b: &Descriptor) -> u32 {
    a.iter().zip(b).map(|(x, y)| (x ^ y).count_ones()).sum()
}

#[kernel]
pub fn hamming_nearest(
    queries: &[Descriptor],
    stored: &[Descriptor],
    mut matches: DisjointSlice<i32>,
    limit: u32,
) {
    let Some((found, index)) = matches.get_mut_indexed() else { return };
    let query = &queries[index.get()];
    let nearest = stored.iter().map(|other| distance(query, other)).enumerate().min_by_key(|&(_, bits)| bits);
    *found = match nearest {
        Some((position, bits)) if bits <= limit => position as i32,
        _ => -1,
    };
}
