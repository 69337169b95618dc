//! Waits that every device can run.
use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering::*};
use cuda_device::barrier::*;
use cuda_device::{DisjointSlice, SharedArray, cluster, cluster_launch, grid, kernel, thread, warp, wmma};

include!("common.rs");

/// As an index, it leads far outside all memory.
const GARBAGE: u32 = 0x3fff_ffff;

#[inline(never)]
fn peek(cell: &AtomicU32) -> u32 {
    cell.load(Acquire)
}

#[inline(never)]
fn wait_for(cell: &AtomicU32) -> u32 {
    until_set(|| cell.load(Acquire))
}

#[inline(never)]
fn wait_by_recursion(cell: &AtomicU32, depth: u32) -> u32 {
    if depth == 0 {
        return cell.load(Acquire);
    }
    match wait_by_recursion(cell, depth - 1) {
        0 => black_box(wait_by_recursion(cell, depth - 1)),
        value => value,
    }
}

/// One thread of each warp takes a turn at `critical`.
#[inline(always)]
fn in_turn(lock: impl FnOnce(), critical: impl FnOnce() -> u32, unlock: impl FnOnce()) -> u32 {
    if tid() % 32 != 0 {
        return 1;
    }
    lock();
    let value = critical();
    unlock();
    value
}

kernels! {
    fn load(|one, cells| hand_over(one(), &cells[0], |cell| until_set(|| cell.load(Acquire))));
    fn volatile(|one, cells| hand_over(one(), &cells[0], |cell| until_set(|| cell.as_ptr().read_volatile())));
    fn sleeping(|one, cells| hand_over(one(), &cells[0], |cell| until_set(|| {
        nanosleep(100_000);
        cell.load(Acquire)
    })));
    fn called_poll(|one, cells| hand_over(one(), &cells[0], |cell| until_set(|| peek(cell))));
    fn called_wait(|one, cells| hand_over(one(), &cells[0], wait_for));
    fn pointer(|one, cells| hand_over(one(), &cells[0], black_box(wait_for as fn(&AtomicU32) -> u32)));
    fn recursive(|one, cells| hand_over(one(), &cells[0], |cell| wait_by_recursion(cell, 36)));

    fn swap_lock(|one, cells| in_turn(|| while cells[0].swap(1, Acquire) != 0 {}, one, || cells[0].store(0, Release)));
    fn exchange_lock(|one, cells| in_turn(
        || while cells[0].compare_exchange_weak(0, 1, Acquire, Relaxed).is_err() {},
        one,
        || cells[0].store(0, Release),
    ));
    fn ticket_lock(|one, cells| in_turn(
        || {
            let ticket = cells[0].fetch_add(1, Relaxed);
            while cells[1].load(Acquire) != ticket {}
        },
        one,
        || _ = cells[1].fetch_add(1, Release),
    ));

    /// Each block's first thread waits for the sum of the blocks before it, and the others wait for that thread.
    fn look_back(|one, cells| {
        static mut SUM: SharedArray<u32, 1> = SharedArray::UNINIT;
        let block = thread::blockIdx_x() as usize;
        if tid() == 0 {
            let before = if block == 0 { 0 } else { until_set(|| cells[block - 1].load(Acquire)) };
            SUM[0] = before + one();
            cells[block].store(SUM[0], Release);
        }
        thread::sync_threads();
        SUM[0].wrapping_sub(block as u32)
    });

    fn grid_sync(|one, _cells| {
        let value = one();
        for _ in 0..3 {
            grid::sync();
        }
        value
    });

    fn mbarrier(|one, _cells| {
        static mut ALL: Barrier = Barrier::UNINIT;
        if tid() == 0 {
            mbarrier_init(&raw mut ALL, thread::blockDim_x());
        }
        thread::sync_threads();
        let value = one();
        mbarrier_arrive_and_wait(&raw const ALL);
        value
    });

    fn producer(|one, _cells| {
        static mut FULL: Barrier = Barrier::UNINIT;
        static mut SLOT: SharedArray<u32, 1> = SharedArray::UNINIT;
        if tid() == 0 {
            mbarrier_init(&raw mut FULL, 1);
        }
        thread::sync_threads();
        if tid() == 0 {
            SLOT[0] = one();
            mbarrier_arrive(&raw const FULL);
        }
        while !mbarrier_try_wait_parity(&raw const FULL, 0) {}
        SLOT[0]
    });

    fn unwritten_index(|one, cells| {
        let index = through_shared(one) - 1;
        cells.get_unchecked(index as usize * 64).load(Relaxed) + 1
    });

    fn unwritten_bound(|one, _cells| {
        let trips = through_shared(one) as u64;
        (0..trips * trips).fold(0, |sum, _| black_box(sum + 1))
    });

    fn unwritten_across_grid(|one, cells| {
        if id() == 1 {
            cells[0].store(GARBAGE, Relaxed);
            cells[0].store(one() - 1, Relaxed);
        }
        grid::sync();
        cells.get_unchecked(cells[0].load(Relaxed) as usize * 64 + 1).load(Relaxed) + 1
    });

    fn unsent_index(|one, cells| {
        let sent = black_box(one()) + 1000;
        let index = warp::shuffle(sent, 0).wrapping_sub(1001);
        cells.get_unchecked(index as usize * 64).load(Relaxed) + 1
    });

    /// PTX forbids both instructions once a lane has left.
    fn mma(|one, _cells| {
        static mut TILE: SharedArray<u32, 128, 16> = SharedArray::UNINIT;
        let (value, lane) = (one(), tid() as usize % 32);
        for index in 0..4 {
            TILE[lane * 4 + index] = 0;
        }
        thread::sync_threads();
        let a = wmma::ldmatrix_x4((&raw const TILE).cast::<u32>().add(lane * 4));
        wmma::mma_m16n8k16_f32_bf16([value as f32; 4], a, [0; 2])[0] as u32
    });

    /// A whole block panics before the barrier after which its neighbour reads it.
    #[cluster_launch(2, 1, 1)]
    fn remote_read(|one, _cells| read_neighbour(one, cluster::cluster_sync, || 1));

    /// The same after that barrier, so the neighbour is already on its way.
    #[cluster_launch(2, 1, 1)]
    fn remote_read_under_way(|one, _cells| read_neighbour(|| 1, cluster::cluster_sync, one));

    #[cluster_launch(2, 1, 1)]
    fn remote_read_after_arriving(|one, _cells| read_neighbour(
        || 1,
        || {
            cluster::barrier_cluster_arrive();
            black_box(one());
            cluster::barrier_cluster_wait();
        },
        || 1,
    ));

    /// More barriers follow than a failed block stays for.
    #[cluster_launch(2, 1, 1)]
    fn remote_read_much_later(|one, _cells| read_neighbour(one, || (0..black_box(600)).for_each(|_| cluster::cluster_sync()), || 1));

    /// The victim is the last of its block, whose other threads have returned.
    #[cluster_launch(2, 1, 1)]
    fn remote_read_by_one(|one, _cells| {
        if tid() == 0 { read_neighbour(|| 1, cluster::cluster_sync, one) } else { 1 }
    });

    /// Half a warp returns before the barriers, which the GPU allows.
    #[cluster_launch(2, 1, 1)]
    fn remote_read_by_some(|one, _cells| {
        let meet = || {
            thread::sync_threads();
            cluster::cluster_sync();
        };
        if tid() < 48 { read_neighbour(|| 1, meet, one) } else { 1 }
    });
}

/// Thread 0's value, by way of shared memory that holds garbage until then.
#[inline(always)]
unsafe fn through_shared(value: impl FnOnce() -> u32) -> u32 {
    static mut SLOT: SharedArray<u32, 1> = SharedArray::UNINIT;
    let slot = (&raw mut SLOT).cast::<u32>();
    unsafe {
        if tid() == 0 {
            slot.write_volatile(GARBAGE);
            *slot = value();
        }
        thread::sync_threads();
        *slot
    }
}

#[inline(always)]
unsafe fn read_neighbour(before: impl FnOnce() -> u32, meet: impl FnOnce(), after: impl FnOnce() -> u32) -> u32 {
    static mut VALUES: SharedArray<u32, 64> = SharedArray::UNINIT;
    unsafe {
        let own = (&raw mut VALUES).cast::<u32>().add(tid() as usize);
        *own = before();
        meet();
        let factor = after();
        for _ in 0..4 {
            nanosleep(500_000);
        }
        let value = cluster::dsmem_read_u32(own, cluster::block_rank() ^ 1);
        cluster::cluster_sync();
        value * factor
    }
}
