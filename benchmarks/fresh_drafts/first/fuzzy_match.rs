//! Counts the places in each line of text that match a pattern, but for a few letters.
use cuda_device::prelude::*;

#[kernel]
pub fn fuzzy_match(
    text: &[u8],
    starts: &[u32],
    pattern: &[u8],
    mut counts: DisjointSlice<u32>,
    allowed: usize,
) {
    let Some((count, index)) = counts.get_mut_indexed() else { return };
    let i = index.get();
    let line = &text[starts[i] as usize..starts[i + 1] as usize];
    *count = line
        .windows(pattern.len())
        .filter(|window| window.iter().zip(pattern).filter(|(a, b)| a != b).count() <= allowed)
        .count() as u32;
}
