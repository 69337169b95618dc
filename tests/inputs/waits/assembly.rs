//! Waits that need inline PTX, which only a GPU runs.
use core::sync::atomic::{AtomicU32, Ordering::*};
use cuda_device::barrier::*;
use cuda_device::shared::cvta_generic_to_shared_offset;
use cuda_device::wgmma::*;
use cuda_device::{DisjointSlice, SharedArray, cluster, cluster_launch, kernel, ptx_asm, thread};

include!("common.rs");

const COPIED_BYTES: u32 = 16384;
static mut TILE: SharedArray<u32, 4096, 1024> = SharedArray::UNINIT;
static mut FULL: Barrier = Barrier::UNINIT;

#[inline(always)]
unsafe fn offset<T>(pointer: *const T) -> u32 {
    unsafe { cvta_generic_to_shared_offset(pointer.cast()) as u32 }
}

#[inline(always)]
unsafe fn expect_copy() {
    unsafe {
        mbarrier_init(&raw mut FULL, 1);
        fence_mbarrier_init_release_cluster();
        mbarrier_arrive_expect_tx(&raw const FULL, 1, COPIED_BYTES);
    }
}

kernels! {
    fn assembly(|one, cells| hand_over(one(), &cells[0], |cell| until_set(|| {
        let value: u32;
        ptx_asm!("ld.acquire.gpu.u32 %0, [%1];", out("=r") value, in("l") cell.as_ptr(), clobber("memory"));
        value
    })));

    /// The block panics while a copy into it is under way.
    fn own_copy(|one, cells| {
        if tid() == 0 {
            expect_copy();
            ptx_asm!(
                "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];",
                in("r") offset(&raw const TILE), in("l") cells.as_ptr(), in("r") COPIED_BYTES,
                in("r") offset(&raw const FULL), clobber("memory"),
            );
        }
        thread::sync_threads();
        let value = one();
        while !mbarrier_try_wait_parity(&raw const FULL, 0) {}
        TILE[tid() as usize] + value
    });

    /// Block 0 copies into both blocks, long after block 1 has panicked.
    #[cluster_launch(2, 1, 1)]
    fn multicast(|one, cells| {
        if tid() == 0 {
            expect_copy();
        }
        cluster::cluster_sync();
        let value = one();
        if cluster::block_rank() == 0 && tid() == 0 {
            nanosleep(1_000_000);
            ptx_asm!(
                "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], %2, [%3], %4;",
                in("r") offset(&raw const TILE), in("l") cells.as_ptr(), in("r") COPIED_BYTES,
                in("r") offset(&raw const FULL), in("h") 3u16, clobber("memory"),
            );
        }
        while !mbarrier_try_wait_parity(&raw const FULL, 0) {}
        cluster::cluster_sync();
        TILE[tid() as usize] + value
    });

    /// A lane of a warpgroup panics, and the rest go on to a product.
    fn warpgroup_product(|one, _cells| {
        for index in (tid() as usize..4096).step_by(128) {
            TILE[index] = 0;
        }
        fence_proxy_async_shared_cta();
        thread::sync_threads();
        let mut sums = [[one() as f32; 8]; 4];
        let tile = make_smem_desc((&raw const TILE).cast());
        wgmma_fence();
        wgmma_mma_m64n64k16_f32_bf16(&mut sums, tile, tile);
        wgmma_commit_group();
        wgmma_wait_group::<0>();
        sums[0][0] as u32
    });

    /// Threads panic while they fill a tile, in the last of many steps.
    fn product_of_filled_tile(|one, _cells| {
        let (mut sums, tile) = ([[1.0; 8]; 4], make_smem_desc((&raw const TILE).cast()));
        for steps_left in (0..=thread::blockIdx_x() % 64).rev() {
            let zero = if steps_left == 0 { one() - 1 } else { 0 };
            for index in (tid() as usize..4096).step_by(128) {
                TILE[index] = zero;
            }
            fence_proxy_async_shared_cta();
            thread::sync_threads();
            wgmma_fence();
            wgmma_mma_m64n64k16_f32_bf16(&mut sums, tile, tile);
            wgmma_commit_group();
            wgmma_wait_group::<0>();
            thread::sync_threads();
        }
        sums[0][0] as u32
    });

    /// A warpgroup waits, with a product under way, for the thread after it.
    fn wait_among_products(|one, _cells| {
        for index in (tid() as usize..4096).step_by(160) {
            TILE[index] = 0;
        }
        if tid() == 0 {
            mbarrier_init(&raw mut FULL, 1);
        }
        fence_proxy_async_shared_cta();
        thread::sync_threads();
        if tid() >= 128 {
            let value = one();
            if tid() == 128 {
                mbarrier_arrive(&raw const FULL);
            }
            value
        } else {
            let (mut sums, tile) = ([[1.0; 8]; 4], make_smem_desc((&raw const TILE).cast()));
            wgmma_fence();
            wgmma_mma_m64n64k16_f32_bf16(&mut sums, tile, tile);
            wgmma_commit_group();
            while !mbarrier_try_wait_parity(&raw const FULL, 0) {}
            wgmma_wait_group::<0>();
            sums[0][0] as u32
        }
    });
}
