//! One step of PageRank, in which each page gathers from those that link to it.
use cuda_device::prelude::*;

#[kernel]
pub fn pagerank(
    starts: &[u32],
    sources: &[u32],
    out_degree: &[u32],
    rank: &[f32],
    mut next: DisjointSlice<f32>,
    damping: f32,
) {
    let pages = rank.len();
    if let Some((next, index)) = next.get_mut_indexed() {
        let page = index.get();
        let mut gathered = 0.0;
        for link in starts[page]..starts[page + 1] {
            let source = sources[link as usize] as usize;
            gathered += rank[source] / out_degree[source] as f32;
        }
        *next = (1.0 - damping) / pages as f32 + damping * gathered;
    }
}
