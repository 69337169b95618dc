//! Clusters: blocks that run together and reach each other's shared memory.

use crate::__intrinsics::{cluster_barrier, map_shared, special_register};

special_registers! {
    cluster_ctaidX = "cluster.ctaid.x";
    cluster_ctaidY = "cluster.ctaid.y";
    cluster_ctaidZ = "cluster.ctaid.z";
    cluster_nctaidX = "cluster.nctaid.x";
    cluster_nctaidY = "cluster.nctaid.y";
    cluster_nctaidZ = "cluster.nctaid.z";
    /// This block's number in its cluster.
    block_rank = "cluster.ctarank";
    /// The blocks in a cluster.
    cluster_size = "cluster.nctarank";
}

#[inline(always)]
fn read<const NAME: &'static str>() -> u32 {
    special_register::<_, NAME>()
}

functions! {
    /// This cluster's number in the grid, with x running fastest.
    fn cluster_idx() -> u32 =
        (read::<"clusterid.z">() * read::<"nclusterid.y">() + read::<"clusterid.y">()) * read::<"nclusterid.x">()
            + read::<"clusterid.x">();
    fn num_clusters() -> u32 = read::<"nclusterid.x">() * read::<"nclusterid.y">() * read::<"nclusterid.z">();

    /// Waits for every thread of the cluster, and makes their writes visible.
    fn cluster_sync() = {
        cluster_barrier::<"arrive">();
        cluster_barrier::<"wait">()
    };
    unsafe fn barrier_cluster_arrive() = cluster_barrier::<"arrive">();
    unsafe fn barrier_cluster_arrive_aligned() = cluster_barrier::<"arrive.aligned">();
    unsafe fn barrier_cluster_arrive_relaxed() = cluster_barrier::<"arrive.relaxed">();
    unsafe fn barrier_cluster_arrive_relaxed_aligned() = cluster_barrier::<"arrive.relaxed.aligned">();
    unsafe fn barrier_cluster_wait() = cluster_barrier::<"wait">();
    unsafe fn barrier_cluster_wait_aligned() = cluster_barrier::<"wait.aligned">();

    /// Reads the word at the same place in another block's shared memory.
    unsafe fn dsmem_read_u32(local: *const u32, rank: u32) -> u32 = *map_shared_rank(local, rank);
}

/// An ordinary pointer to the same place in the shared memory of block `rank`.
///
/// # Safety
/// `local` must point into shared memory, and that block must be running when the result is used.
#[inline(always)]
pub unsafe fn map_shared_rank<T>(local: *const T, rank: u32) -> *const T {
    unsafe { map_shared(local.cast(), rank).cast() }
}

/// # Safety
/// As for `map_shared_rank`.
#[inline(always)]
pub unsafe fn map_shared_rank_mut<T>(local: *mut T, rank: u32) -> *mut T {
    unsafe { map_shared(local.cast(), rank).cast() }
}
