//! What warps, tiles, blocks, clusters and grids do together.
use cuda_device::cooperative_groups::{ops::*, *};
use cuda_device::warp::*;
use cuda_device::*;

#[kernel]
pub fn shuffles(x: &[u64], mut out: DisjointSlice<[u64; 6]>) {
    let value = x[index_1d().get()];
    let half = if lane_id() < 16 { 0xffff } else { 0xffff_0000 };
    *out.get_mut(index_1d()).unwrap() = [
        shuffle_u64(value, 5),
        shuffle_up(value as u32, 3) as u64,
        shuffle_down_f64(f64::from_bits(value), 7).to_bits(),
        shuffle_xor_f32(f32::from_bits(value as u32), 9).to_bits() as u64,
        shuffle_xor_u64_sync(half, value, 1),
        shuffle_sync(half, value as u32, lane_id() | 15) as u64,
    ];
}

#[kernel]
pub fn votes(x: &[u32], mut out: DisjointSlice<[u32; 16]>) {
    let (value, all_lanes) = (x[index_1d().get()], u32::MAX);
    let (leader, is_leader) = elect_sync(all_lanes);
    *out.get_mut(index_1d()).unwrap() = [
        ballot(value % 2 == 1),
        all(value > 0) as u32,
        any(value == 4) as u32,
        popc(value > 2),
        match_any_sync(all_lanes, value),
        match_any_i64_sync(all_lanes, (value as u64) << 32),
        match_all_sync(all_lanes, value),
        match_all_i64_sync(all_lanes, 1 << 40),
        redux_sync_add(all_lanes, value),
        redux_sync_min_i32(all_lanes, value as i32 - 2) as u32,
        redux_sync_max_u32(all_lanes, value.wrapping_sub(2)),
        redux_sync_xor(all_lanes, value),
        lanemask_lt(),
        lanemask_ge(),
        (ballot(is_leader) == 1 << leader) as u32,
        (active_mask() & lanemask_eq() != 0) as u32,
    ];
}

#[kernel]
pub fn partial_sums(x: &[f32], mut out: DisjointSlice<[f32; 2]>) {
    let (value, live) = (x[index_1d().get()], live_lanes_1d());
    let largest = if live == 32 { reduce_max_f32(value) } else { reduce_max_f32_partial(value, live) };
    *out.get_mut(index_1d()).unwrap() = [reduce_sum_f32_partial(value, live), largest];
}

#[kernel]
pub fn groups(x: &[i32], mut out: DisjointSlice<[i32; 8]>) {
    static mut SCRATCH: SharedArray<i32, 4> = SharedArray::UNINIT;
    let (block, value) = (this_thread_block(), x[index_1d().get()]);
    let tile = block.tiled_partition::<8>();
    *out.get_mut(index_1d()).unwrap() = [
        warp_reduce::<_, Max, 8>(&tile, value),
        warp_scan::<_, Sum, 8>(&tile, value),
        tile.shfl(value as u32, 10) as i32,
        tile.shfl_down(value as u32, 3) as i32,
        tile.shfl_xor(value as u32, 8) as i32,
        tile.ballot(value > 0) as i32,
        block_reduce::<_, Min, 4>(&block, value, &raw mut SCRATCH),
        block_scan::<_, Sum, 4>(&block, value, &raw mut SCRATCH),
    ];
}

/// Each lane of a group fetches the lane numbers of the first and of itself, by rank.
#[kernel]
pub fn coalesced(mut out: DisjointSlice<[u32; 4]>) {
    if lane_id() % 3 == 1 {
        let group = coalesced_threads();
        let found = [
            group.raw_mask(),
            group.size(),
            group.shfl(lane_id(), 0),
            group.shfl(lane_id(), group.thread_rank()),
        ];
        *out.get_mut(index_1d()).unwrap() = found;
    }
}

#[kernel]
pub fn grid_rounds(values: *mut u32) {
    let grid = this_grid();
    let (rank, size) = (grid.thread_rank() as usize, grid.size() as usize);
    for _ in 0..3 {
        let opposite = unsafe { *values.add(size - 1 - rank) };
        grid.sync();
        unsafe { *values.add(rank) = opposite + 1 };
        grid.sync();
    }
}

/// Each block waits for all the others to arrive.
#[kernel]
#[cooperative_launch]
pub fn roll_call(arrived: &atomic::DeviceAtomicU32) {
    arrived.fetch_add(1, atomic::AtomicOrdering::Relaxed);
    while arrived.load(atomic::AtomicOrdering::Relaxed) < gridDim_x() {}
}

#[kernel]
#[cluster_launch(2)]
pub fn neighbours(mut out: DisjointSlice<[u32; 4]>) {
    static mut OWN: SharedArray<u32, 32> = SharedArray::UNINIT;
    let (cluster, thread) = (this_cluster(), threadIdx_x() as usize);
    unsafe { OWN[thread] = index_1d().get() as u32 };
    cluster.sync();
    let theirs = unsafe { cluster::dsmem_read_u32(&OWN[thread], 1 - cluster.block_rank()) };
    cluster.sync();
    *out.get_mut(index_1d()).unwrap() =
        [theirs, cluster::cluster_idx(), cluster::num_clusters(), cluster.thread_rank()];
}
