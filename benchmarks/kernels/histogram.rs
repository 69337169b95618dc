use cuda_device::atomic::{AtomicOrdering::Relaxed, BlockAtomicU32, DeviceAtomicU32};
use cuda_device::vector::U32x4;
use cuda_device::{SharedArray, kernel, launch_contract, thread};

const BINS: usize = 256;

/// Counts bytes, with one thread for each bin.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn histogram(data: &[U32x4], bins: &[DeviceAtomicU32]) {
    static mut OF_BLOCK: SharedArray<BlockAtomicU32, BINS> = SharedArray::UNINIT;

    let tid = thread::threadIdx_x() as usize;
    unsafe { OF_BLOCK[tid] = BlockAtomicU32::new(0) };
    thread::sync_threads();
    let first = thread::blockIdx_x() as usize * BINS + tid;
    for i in (first..data.len()).step_by(thread::gridDim_x() as usize * BINS) {
        for word in data[i].0 {
            for byte in word.to_le_bytes() {
                unsafe { OF_BLOCK[byte as usize].fetch_add(1, Relaxed) };
            }
        }
    }
    thread::sync_threads();
    bins[tid].fetch_add(unsafe { OF_BLOCK[tid].load(Relaxed) }, Relaxed);
}
