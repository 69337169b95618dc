//! Ordinary ways to reach a barrier or a warp collective. None may draw a warning.
use cuda_device::cooperative_groups::{ThreadGroup, block_reduce, ops::Sum, this_thread_block};
use cuda_device::prelude::*;
use cuda_device::thread::{blockDim_x, blockIdx_x, gridDim_x, sync_threads, threadIdx_x, threadIdx_y};

#[kernel]
pub fn ranges(n: u32, m: usize) {
    for _ in 0..n {
        for _ in (1..=m).rev() {
            sync_threads();
        }
    }
    for _ in (blockIdx_x()..n).step_by(gridDim_x() as usize) {
        sync_threads();
    }
    for _ in (0..m.div_ceil(32)).skip(1).take(9).filter(|tile| tile % 3 != 0) {
        sync_threads();
    }
    for (i, j) in (0..n).flat_map(|i| (0..i).map(move |j| (i, j))) {
        if i + j == 7 {
            continue;
        }
        sync_threads();
    }
}

#[kernel]
pub fn slices(x: &[u32], y: &[u32], taps: [u32; 4]) {
    for (i, (a, b)) in x.iter().zip(y).enumerate() {
        if i as u32 + a > *b {
            break;
        }
        sync_threads();
    }
    for chunk in x.chunks(blockDim_x() as usize).chain(y.chunks_exact(2)) {
        for _ in chunk {
            sync_threads();
        }
    }
    for _ in x[blockIdx_x() as usize]..x[blockIdx_x() as usize + 1] {
        sync_threads();
    }
    for tap in taps.iter().copied().filter(|&tap| tap != 0) {
        (0..tap).for_each(|_| sync_threads());
    }
}

#[kernel]
pub fn local_arrays(out: &mut u32) {
    let mut value = threadIdx_x();
    for distance in [16, 8, 4, 2, 1] {
        value += warp::shuffle_down(value, distance);
        sync_threads();
    }
    let mut values = [value; 4];
    for own in values.iter_mut() {
        *own += threadIdx_x();
        sync_threads();
    }
    for own in values {
        value += warp::shuffle_xor(own, 1);
        sync_threads();
    }
    for (i, own) in values.iter().enumerate().rev() {
        value += own + i as u32;
        sync_threads();
    }
    values = values.map(|own| {
        sync_threads();
        own + 1
    });
    let doubled: [u32; 4] = core::array::from_fn(|i| warp::shuffle_xor(values[i], 2));
    *out = doubled.into_iter().fold(value, |sum, own| sum + warp::shuffle_xor(own, 4));
}

#[kernel]
pub fn folds(n: u32, out: &mut u32) {
    *out = (0..n).fold(threadIdx_x(), |sum, i| {
        sync_threads();
        if sum % 2 == 0 { sum + i } else { sum }
    });
    for _ in core::iter::successors(Some(1), |step| Some(step * 2)).take_while(|&step| step < blockDim_x()) {
        sync_threads();
    }
}

struct State {
    sums: [f32; 4],
    round: u32,
}

impl State {
    #[inline(never)]
    fn step(&mut self, lane: usize) {
        if lane > 2 {
            self.sums[lane % 4] += 1.0;
        }
        self.round += 1;
        sync_threads();
    }
}

#[kernel]
pub fn fields(n: u32, out: &mut f32) {
    let mut state = State { sums: [0.0; 4], round: 0 };
    while state.round < n {
        state.step(threadIdx_x() as usize);
    }
    *out = state.sums[0];
}

#[kernel]
pub fn whole_blocks_leave(n: u32, limit: Option<u32>, x: &[u32]) {
    if blockIdx_x() >= n {
        return;
    }
    let Some(limit) = limit else { return };
    assert!(x[threadIdx_x() as usize] < limit);
    let _ = x.get(threadIdx_x() as usize + 1).expect("too short");
    match blockIdx_x() % 3 {
        0 => sync_threads(),
        1 => this_thread_block().sync(),
        _ => {}
    }
}

#[kernel]
pub fn old_collectives(x: &[f32]) {
    let mut value = x[threadIdx_x() as usize];
    while block_reduce::<f32, Sum, 4>(&this_thread_block(), value, core::ptr::null_mut()) > 1.0 {
        value /= 2.0;
    }
    while warp::reduce_max_f32(value) > 0.5 {
        value /= 2.0;
    }
}

#[kernel]
pub fn whole_warps(n: u32, out: &mut u32) {
    let row = (blockIdx_x() * blockDim_x() + threadIdx_x()) / 32;
    if row >= n {
        return;
    }
    let mut value = threadIdx_x();
    if threadIdx_x() < 32 || warp::warp_id() == 3 || threadIdx_y() == 1 {
        value = warp::shuffle_xor(value, 1);
    }
    while warp::any(value > 0) {
        value /= 2;
    }
    if value % 2 == 0 {
        value = warp::ballot_sync(warp::active_mask(), value > 4);
    }
    if warp::lane_id() < 16 {
        value = warp::shuffle_xor_sync(0xFFFF, value, 1);
    }
    *out = value;
}

static mut FLAG: cuda_device::SharedArray<u32, 256> = cuda_device::SharedArray::UNINIT;

#[kernel]
pub unsafe fn raw_shared(x: &[u32]) {
    let t = threadIdx_x() as usize;
    unsafe {
        FLAG[t] = x[t];
        let mut stride = blockDim_x() as usize / 2;
        while stride > 0 {
            sync_threads();
            if t < stride {
                FLAG[t] += FLAG[t + stride];
            }
            stride /= 2;
        }
        sync_threads();
        if FLAG[0] > 3 {
            sync_threads();
        }
    }
}

#[kernel]
pub fn reductions(x: Tensor<f32, 2>, y: TensorMut<f32, 2>) {
    let [rows, width] = x.shape();
    for row in (block::x()..rows).step_by(block::count()) {
        let own: f32 = block::share_of(0..width).map(|i| x[[row, i]]).sum();
        let mut total = block::reduce(own, |a, b| a + b);
        while total > 1.0 && block::any(own > total) {
            total = block::reduce(own / total, f32::max);
        }
        for i in block::share_of(0..width) {
            y.set([row, i], total);
        }
        block::sync();
        if block::broadcast(own, 0) < 0.0 {
            return;
        }
    }
}

#[kernel]
pub fn shared_flags(offsets: Tensor<u32, 1>, tickets: TensorMut<u32, 1>) {
    let (flags, t) = (shared!(u32; 64), thread::x());
    for _ in offsets[[block::x()]]..offsets[[block::x() + 1]] {
        if t == 0 {
            flags.set([0], tickets.atomic_add([0], 1));
        }
        block::sync();
        if flags.get([0]) > 9 {
            break;
        }
        flags.set([1 + t], block::exclusive_scan(1, 0, |a, b| a + b));
    }
    for k in 0..32 {
        block::sync();
        let pivot = flags.get([k]);
        if pivot == 0 {
            continue;
        }
        if t > k {
            flags.set([t], flags.get([t]) / pivot);
        }
        block::sync();
    }
}

#[kernel]
pub fn a_warp_for_each_row(x: Tensor<f32, 2>, out: TensorMut<f32, 1>) {
    let [rows, width] = x.shape();
    for row in (block::x() * warp::count() + warp::rank()..rows).step_by(block::count() * warp::count()) {
        let own: f32 = warp::share_of(0..width).map(|i| x[[row, i]]).sum();
        if warp::reduce(own, f32::max) > 0.0 {
            out.set([row], (0..warp::size()).map(|lane| warp::broadcast(own, lane)).sum());
        }
    }
    if grid::x() / 32 < rows && grid::rank() / 32 > 0 && thread::rank() < 64 {
        warp::sync();
    }
}
