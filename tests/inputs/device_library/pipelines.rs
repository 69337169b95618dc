//! Asynchronous copies, barriers in shared memory, and matrix moves.
use cuda_device::async_copy::*;
use cuda_device::barrier::*;
use cuda_device::wmma::*;
use cuda_device::*;

static mut TILE: SharedArray<u32, 256, 16> = SharedArray::UNINIT;
static mut BARRIER: Barrier = Barrier::UNINIT;

fn tile(offset: usize) -> *mut u32 {
    unsafe { SharedArray::as_raw_mut_ptr(&raw mut TILE).add(offset) }
}

/// Copies 8 words a thread, of which the last keeps only its low 2 bytes.
#[kernel]
pub unsafe fn staged(x: &[u32], pending: u32, mut out: DisjointSlice<[u32; 8]>) {
    let start = 8 * threadIdx_x() as usize;
    unsafe {
        let source = x.as_ptr().add(start);
        cp_async_cg_16(tile(start), source);
        cp_async_commit_group();
        cp_async_ca_8(tile(start + 4), source.add(4));
        cp_async_ca_4(tile(start + 6), source.add(6));
        cp_async_ca_zfill_4(tile(start + 7), source.add(7).cast(), 2);
        cp_async_commit_group();
        cp_async_wait_group(1);
        let first = *tile(start);
        cp_async_wait_group(pending);
        let copied = *tile(start).cast::<[u32; 8]>(); // needs the wait
        assert!(first == copied[0]);
        *out.get_mut(index_1d()).unwrap() = copied;
    }
}

/// Thread 0 produces three rounds of values, which the others consume.
#[kernel]
pub unsafe fn rounds(mut out: DisjointSlice<u32>) {
    let barrier =
        unsafe { ManagedBarrier::<Uninit, GeneralBarrier>::from_static(&raw mut BARRIER).init(blockDim_x()) };
    let mut total = 0;
    for round in 1..=3 {
        if threadIdx_x() == 0 {
            unsafe { *tile(0) = round * round };
        }
        barrier.arrive();
        while !barrier.try_wait_parity(0) {}
        total += unsafe { *tile(0) };
        barrier.wait(barrier.arrive_expect_tx(0));
    }
    unsafe { barrier.inval() };
    *out.get_mut(index_1d()).unwrap() = total;
}

#[kernel]
pub unsafe fn copies_arrive(x: &[u32], mut out: DisjointSlice<u32>) {
    let thread = threadIdx_x() as usize;
    unsafe {
        if thread == 0 {
            mbarrier_init(&raw mut BARRIER, 64);
        }
        sync_threads();
        cp_async_ca_4(tile(thread), &x[thread]);
        cp_async_mbarrier_arrive_noinc(&raw mut BARRIER);
        cp_async_ca_4(tile(thread + 32), &x[thread + 32]);
        cp_async_mbarrier_arrive(&raw mut BARRIER);
        mbarrier_arrive_and_wait(&raw const BARRIER);
        *out.get_mut(index_1d()).unwrap() = *tile(31 - thread) + *tile(63 - thread);
    }
}

/// Each block writes to the other's shared memory, then arrives at the other's barrier.
#[kernel]
#[cluster_launch(2)]
pub unsafe fn remote_arrival(mut out: DisjointSlice<u32>) {
    let other = 1 - cluster::block_rank();
    unsafe {
        mbarrier_init(&raw mut BARRIER, 1);
        fence_mbarrier_init_release_cluster();
        cluster::cluster_sync();
        *cluster::map_shared_rank_mut(tile(0), other) = 10 + blockIdx_x();
        mbarrier_arrive_cluster(cluster::map_shared_rank(&raw const BARRIER, other) as u64);
        while !mbarrier_try_wait_parity_cluster(&raw const BARRIER, 0) {
            nanosleep(20);
        }
        *out.get_mut(index_1d()).unwrap() = *tile(0);
        cluster::cluster_sync();
    }
}

#[kernel]
pub unsafe fn uninitialised_barrier() {
    unsafe { mbarrier_arrive(&raw const BARRIER) };
}

/// Four 8 by 8 matrices go in, and come out through each kind of move.
#[kernel]
pub unsafe fn moves(
    x: &[[u32; 4]],
    mut loaded: DisjointSlice<[u32; 8]>,
    mut stored: DisjointSlice<[u32; 4]>,
) {
    let row = tile(4 * warp::lane_id() as usize);
    unsafe {
        *row.cast() = x[warp::lane_id() as usize];
        sync_threads();
        let ([a, b, c, d], [e, f]) = (ldmatrix_x4(row), ldmatrix_x2_trans(row));
        *loaded.get_mut(index_1d()).unwrap() = [a, b, c, d, e, f, ldmatrix_x1(row), movmatrix_trans_b16(d)];
        sync_threads();
        stmatrix_m8n8_x4_trans(row.cast(), a, b, c, d);
        sync_threads();
        *stored.get_mut(index_1d()).unwrap() = *row.cast();
    }
}
