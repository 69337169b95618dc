use cuda_device::vector::F32x4;
use cuda_device::{DisjointSlice, SharedArray, kernel, launch_contract, thread, warp};

const THREADS: usize = 256;

/// One partial sum for each block.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn reduction(x: &[F32x4], mut sums: DisjointSlice<f32>) {
    static mut OF_WARP: SharedArray<f32, { THREADS / 32 }> = SharedArray::UNINIT;

    let (tid, block) = (thread::threadIdx_x() as usize, thread::blockIdx_x() as usize);
    let mut sum = 0.0;
    for i in (block * THREADS + tid..x.len()).step_by(thread::gridDim_x() as usize * THREADS) {
        let [a, b, c, d] = x[i].0;
        sum += (a + b) + (c + d);
    }
    sum = warp::reduce_sum_f32(sum);
    if tid % 32 == 0 {
        unsafe { OF_WARP[tid / 32] = sum };
    }
    thread::sync_threads();
    if tid == 0 {
        unsafe { *sums.get_unchecked_mut(block) = (0..THREADS / 32).map(|w| OF_WARP[w]).sum() };
    }
}
