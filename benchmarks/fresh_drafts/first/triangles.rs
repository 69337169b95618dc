//! Counts the triangles at each node of a directed graph, by merging sorted lists of neighbours.
use core::cmp::Ordering;
use cuda_device::prelude::*;

struct Graph<'a> {
    starts: &'a [u32],
    edges: &'a [u32],
}

impl Graph<'_> {
    fn neighbours(&self, node: usize) -> &[u32] {
        &self.edges[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}

fn in_common(a: &[u32], b: &[u32]) -> u32 {
    let (mut i, mut j, mut count) = (0, 0, 0);
    while i < a.len() && j < b.len() {
        match a[i].cmp(&b[j]) {
            Ordering::Less => i += 1,
            Ordering::Greater => j += 1,
            Ordering::Equal => {
                count += 1;
                i += 1;
                j += 1;
            }
        }
    }
    count
}

#[kernel]
pub fn triangles(starts: &[u32], edges: &[u32], mut counts: DisjointSlice<u32>) {
    let Some((count, node)) = counts.get_mut_indexed() else { return };
    let graph = Graph { starts, edges };
    let own = graph.neighbours(node.get());
    *count = own.iter().map(|&other| in_common(own, graph.neighbours(other as usize))).sum();
}
