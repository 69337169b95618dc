//! Tensor maps and warpgroup products.
use cuda_device::barrier::*;
use cuda_device::tma::*;
use cuda_device::wgmma::*;
use cuda_device::*;

static mut A: SharedArray<u8, 8192, 1024> = SharedArray::UNINIT;
static mut B: SharedArray<u8, 8192, 1024> = SharedArray::UNINIT;
static mut FULL: Barrier = Barrier::UNINIT;

unsafe fn expect(bytes: u32) {
    if threadIdx_x() == 0 {
        unsafe {
            mbarrier_init(&raw mut FULL, 1);
            fence_proxy_async_shared_cta();
            mbarrier_arrive_expect_tx(&raw const FULL, 1, bytes);
        }
    }
    sync_threads();
}

/// Adds one to each 8 by 16 tile of floats.
#[kernel]
pub unsafe fn increment(source: *const TmaDescriptor, target: *const TmaDescriptor) {
    let (x, y, tile) = (16 * blockIdx_x() as i32, 8 * blockIdx_y() as i32, (&raw mut A).cast::<u8>());
    unsafe {
        expect(512);
        if threadIdx_x() == 0 {
            cp_async_bulk_tensor_2d_g2s(tile, source, x, y, &raw mut FULL);
        }
        while !mbarrier_try_wait_parity(&raw const FULL, 0) {}
        *tile.cast::<f32>().add(threadIdx_x() as usize) += 1.0;
        fence_proxy_async_shared_cta();
        sync_threads();
        if threadIdx_x() == 0 {
            cp_async_bulk_tensor_2d_s2g(tile, target, x, y);
            cp_async_bulk_commit_group();
            cp_async_bulk_wait_group_read(0);
            cp_async_bulk_wait_group(0);
        }
    }
}

/// The first block fetches one 8 by 16 tile for both.
#[kernel]
#[cluster_launch(2)]
pub unsafe fn broadcast(source: *const TmaDescriptor, mut out: DisjointSlice<f32>) {
    let tile = (&raw mut A).cast::<u8>();
    unsafe {
        expect(512);
        cluster::cluster_sync();
        if threadIdx_x() == 0 && cluster::block_rank() == 0 {
            cp_async_bulk_tensor_2d_g2s_multicast(tile, source, 16, 8, &raw mut FULL, 0b11);
        }
        while !mbarrier_try_wait_parity(&raw const FULL, 0) {}
        *out.get_mut(index_1d()).unwrap() = *tile.cast::<f32>().add(threadIdx_x() as usize);
        cluster::cluster_sync();
    }
}

macro_rules! products {
    ($($name:ident $product:ident)*) => {$(
        /// A times B's transpose, where each has 64 rows of 128 bytes.
        #[kernel]
        #[launch_bounds(128)]
        pub unsafe fn $name(a: *const TmaDescriptor, b: *const TmaDescriptor, mut out: DisjointSlice<Acc64x64>) {
            let (tile_a, tile_b) = ((&raw mut A).cast::<u8>(), (&raw mut B).cast::<u8>());
            let mut sums = zero_accumulator();
            unsafe {
                expect(2 * 8192);
                if threadIdx_x() == 0 {
                    cp_async_bulk_tensor_2d_g2s(tile_a, a, 0, 0, &raw mut FULL);
                    cp_async_bulk_tensor_2d_g2s(tile_b, b, 0, 0, &raw mut FULL);
                }
                while !mbarrier_try_wait_parity(&raw const FULL, 0) {}
                wgmma_fence();
                for step in 0..4 {
                    let describe = |tile: *mut u8| make_smem_desc_custom(tile.add(32 * step), 16, 1024, true);
                    $product(&mut sums, describe(tile_a), describe(tile_b));
                }
                wgmma_commit_group();
                wgmma_wait_group::<0>();
            }
            *out.get_mut(index_1d()).unwrap() = sums;
        }
    )*};
}

products! {
    product_f16 wgmma_mma_m64n64k16_f32_f16
    product_bf16 wgmma_mma_m64n64k16_f32_bf16
    product_tf32 wgmma_mma_m64n64k8_f32_tf32
}

macro_rules! round_trips {
    ($($name:ident $load:ident $store:ident $($at:literal)*;)*) => {$(
        /// Moves one tile of 64 bytes from the given place to the same place in another tensor.
        #[kernel]
        pub unsafe fn $name(source: *const TmaDescriptor, target: *const TmaDescriptor) {
            unsafe {
                expect(64);
                $load((&raw mut A).cast(), source, $($at,)* &raw mut FULL);
                while !mbarrier_try_wait_parity(&raw const FULL, 0) {}
                $store((&raw const A).cast(), target, $($at),*);
                cp_async_bulk_commit_group();
                cp_async_bulk_wait_group(0);
            }
        }
    )*};
}

round_trips! {
    rank_1 cp_async_bulk_tensor_1d_g2s cp_async_bulk_tensor_1d_s2g 16;
    rank_3 cp_async_bulk_tensor_3d_g2s cp_async_bulk_tensor_3d_s2g 16 1 2;
    rank_4 cp_async_bulk_tensor_4d_g2s cp_async_bulk_tensor_4d_s2g 16 1 2 3;
    rank_5 cp_async_bulk_tensor_5d_g2s cp_async_bulk_tensor_5d_s2g 16 1 2 3 4;
}
