//! Ways in which a tensor map reaches a load or a store.
use cuda_device::barrier::*;
use cuda_device::tma::*;
use cuda_device::{SharedArray, kernel};

static mut TILE: SharedArray<u8, 128, 128> = SharedArray::UNINIT;
static mut FULL: Barrier = Barrier::UNINIT;

unsafe fn load(map: *const TmaDescriptor) {
    unsafe {
        mbarrier_init(&raw mut FULL, 1);
        fence_proxy_async_shared_cta();
        let token = mbarrier_arrive_expect_tx(&raw const FULL, 1, 16);
        cp_async_bulk_tensor_1d_g2s((&raw mut TILE).cast(), map, 0, &raw mut FULL);
        mbarrier_wait(&raw const FULL, token);
    }
}

#[inline(never)]
unsafe fn store(map: *const TmaDescriptor) {
    unsafe { cp_async_bulk_tensor_1d_s2g((&raw const TILE).cast(), map, 0) };
    cp_async_bulk_commit_group();
    cp_async_bulk_wait_group(0);
}

#[inline(never)]
fn hand_on(map: &TmaDescriptor) -> &TmaDescriptor {
    map
}

#[kernel]
pub unsafe fn copy(source: &TmaDescriptor, target: &TmaDescriptor) {
    unsafe {
        load(hand_on(source));
        store(hand_on(target));
    }
}

pub struct Maps<'a> {
    pub source: &'a TmaDescriptor,
    pub target: &'a TmaDescriptor,
}

#[kernel]
pub unsafe fn copy_in_struct(maps: Maps) {
    unsafe {
        load(maps.source);
        store(maps.target);
    }
}

#[kernel]
pub unsafe fn either(source: &TmaDescriptor, first: &TmaDescriptor, second: &TmaDescriptor, which: usize) {
    unsafe {
        load(source);
        store([first, second][which]);
    }
}

#[kernel]
pub unsafe fn through_a_number(source: *const TmaDescriptor, target: *const TmaDescriptor) {
    unsafe {
        load(source);
        store(core::hint::black_box(target as usize) as *const TmaDescriptor);
    }
}

#[kernel]
pub unsafe fn beside(source: &TmaDescriptor, target: &TmaDescriptor, other: &[f32]) {
    unsafe { load(source) };
    if other[0] >= 0.0 {
        unsafe { store(target) };
    }
}
