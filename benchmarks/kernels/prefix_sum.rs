//! In three launches: each tile's total, a scan of those, and a scan of each tile from its offset.
use cuda_device::vector::U32x4;
use cuda_device::{DisjointSlice, SharedArray, kernel, launch_contract, thread, warp};

fn warp_scan(mut value: u32) -> u32 {
    for distance in [1, 2, 4, 8, 16] {
        let below = warp::shuffle_up(value, distance);
        if thread::threadIdx_x() % 32 >= distance {
            value += below;
        }
    }
    value
}

/// Inclusive, over a block of 1,024 threads.
fn block_scan(value: u32) -> u32 {
    static mut OF_WARP: SharedArray<u32, 32> = SharedArray::UNINIT;

    let tid = thread::threadIdx_x() as usize;
    let scanned = warp_scan(value);
    if tid % 32 == 31 {
        unsafe { OF_WARP[tid / 32] = scanned };
    }
    thread::sync_threads();
    if tid < 32 {
        unsafe { OF_WARP[tid] = warp_scan(OF_WARP[tid]) };
    }
    thread::sync_threads();
    if tid < 32 { scanned } else { scanned + unsafe { OF_WARP[tid / 32 - 1] } }
}

fn own_four(x: &[U32x4]) -> [u32; 4] {
    x.get(thread::index_1d().get()).map_or([0; 4], |four| four.0)
}

#[kernel]
#[launch_contract(domain = 1, block = (1024, 1, 1))]
pub fn totals(x: &[U32x4], mut totals: DisjointSlice<u32>) {
    let scanned = block_scan(own_four(x).iter().sum());
    if thread::threadIdx_x() == 1023 {
        unsafe { *totals.get_unchecked_mut(thread::blockIdx_x() as usize) = scanned };
    }
}

#[kernel]
#[launch_contract(domain = 1, block = (1024, 1, 1))]
pub fn scan(x: &[U32x4], offsets: &[u32], mut out: DisjointSlice<U32x4>) {
    let four = own_four(x);
    let total = four.iter().sum();
    let block = thread::blockIdx_x() as usize;
    let mut running = block_scan(total) - total + if block > 0 { offsets[block - 1] } else { 0 };
    if let Some(out) = out.get_mut(thread::index_1d()) {
        *out = U32x4(four.map(|value| {
            running += value;
            running
        }));
    }
}
