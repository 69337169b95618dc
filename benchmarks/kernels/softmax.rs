use cuda_device::{DisjointSlice, SharedArray, kernel, launch_contract, thread, warp};

const THREADS: usize = 256;

fn across_block(mut value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    static mut OF_WARP: SharedArray<f32, { THREADS / 32 }> = SharedArray::UNINIT;

    let tid = thread::threadIdx_x() as usize;
    for distance in [16, 8, 4, 2, 1] {
        value = combine(value, warp::shuffle_xor_f32(value, distance));
    }
    thread::sync_threads();
    if tid % 32 == 0 {
        unsafe { OF_WARP[tid / 32] = value };
    }
    thread::sync_threads();
    unsafe { (1..THREADS / 32).map(|w| OF_WARP[w]).fold(OF_WARP[0], combine) }
}

/// One block for each row.
#[kernel]
#[launch_contract(domain = 1, block = (256, 1, 1))]
pub fn softmax(input: &[f32], mut output: DisjointSlice<f32>, width: u32) {
    let start = thread::blockIdx_x() as usize * width as usize;
    let row = &input[start..][..width as usize];
    let own = (thread::threadIdx_x() as usize..row.len()).step_by(THREADS);

    let peak = across_block(own.clone().map(|i| row[i]).fold(f32::NEG_INFINITY, f32::max), f32::max);
    let sum = across_block(own.clone().map(|i| (row[i] - peak).exp()).sum(), |a, b| a + b);
    let scale = 1.0 / sum;
    for i in own {
        unsafe { *output.get_unchecked_mut(start + i) = (row[i] - peak).exp() * scale };
    }
}
