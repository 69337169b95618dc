//! One round of shortest paths: each node looks for a better way in.
use cuda_device::prelude::*;

const UNREACHED: u32 = u32::MAX;

#[repr(C)]
pub struct Edge {
    from: u32,
    length: u32,
}

#[kernel]
pub fn bellman_ford(
    starts: &[u32],
    edges: &[Edge],
    distances: &[u32],
    improved: &mut [u32],
    parents: &mut [u32],
) {
    let node = grid::x();
    let Some(&known) = distances.get(node) else { return };
    let best = edges[starts[node] as usize..starts[node + 1] as usize]
        .iter()
        .filter_map(|edge| {
            let so_far = distances[edge.from as usize];
            (so_far != UNREACHED).then(|| (so_far + edge.length, edge.from))
        })
        .min_by_key(|&(distance, _)| distance);
    match best {
        Some((distance, parent)) if distance < known => {
            improved[node] = distance;
            parents[node] = parent;
        }
        _ => improved[node] = known,
    }
}
