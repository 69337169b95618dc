//! Shared and constant memory, vectors, atomics and fences.
use cuda_device::atomic::{AtomicOrdering::*, *};
use cuda_device::vector::{F32x4, as_vectors};
use cuda_device::*;

/// Holds its reference across a barrier, while other threads write through theirs.
#[inline(never)]
fn reversed(tile: &mut SharedArray<u32, 64, 128>, value: u32) -> u32 {
    let thread = threadIdx_x() as usize;
    let first = tile.as_mut_ptr();
    tile[thread] = value;
    sync_threads();
    tile[63 - thread] + unsafe { *first.add(thread) } - value
}

#[kernel]
pub fn reverse(mut values: DisjointSlice<u32>, mut misalignment: DisjointSlice<u64>) {
    static mut TILE: SharedArray<u32, 64, 128> = SharedArray::UNINIT;
    let value = values.get_mut(index_1d()).unwrap();
    *value = reversed(unsafe { &mut *&raw mut TILE }, *value);
    if let Some(slot) = misalignment.get_mut(index_1d()) {
        *slot = unsafe { shared::cvta_generic_to_shared_offset((&raw const TILE).cast()) } % 128;
    }
}

#[kernel]
pub fn past_the_end(index: usize) {
    static mut TILE: SharedArray<u32, 4> = SharedArray::UNINIT;
    unsafe { TILE[index] = 1 }; // out of bounds
}

#[kernel]
pub fn rotate(mut values: DisjointSlice<f64>) {
    let (thread, count) = (threadIdx_x() as usize, shared::dynamic_smem_size() as usize / 8);
    let value = values.get_mut(index_1d()).unwrap();
    unsafe { *DynamicSharedArray::<f64>::get().add(thread) = *value };
    sync_threads();
    *value = unsafe { *DynamicSharedArray::<f64, 256>::offset((thread + 1) % count * 8) };
}

#[constant]
static WEIGHTS: ConstantMemory<[f32; 4]> = ConstantMemory::UNINIT;

#[kernel]
pub fn weigh(x: &[f32], mut out: DisjointSlice<F32x4>) {
    if let Some((slot, index)) = out.get_mut_indexed() {
        let [a, b, c, d] = as_vectors::<F32x4>(x).unwrap()[index.get()].to_array();
        let weights = WEIGHTS.get_ref();
        *slot = F32x4::new([a * weights[0], b * weights[1], c * weights[2], d * WEIGHTS.get()[3]]);
    }
}

#[kernel]
pub fn integer_atomics(x: &[i32], signed: &[DeviceAtomicI32], wide: &[SystemAtomicU64]) {
    let value = x[index_1d().get()];
    signed[0].fetch_add(value, Relaxed);
    signed[1].fetch_sub(value, Acquire);
    signed[2].fetch_min(value, Release);
    signed[3].fetch_max(value, AcqRel);
    signed[4].fetch_xor(value, SeqCst);
    wide[0].fetch_or(1 << (value & 63), Relaxed);
    wide[1].fetch_max(value as u64, Relaxed);
    let mut seen = wide[2].load(Relaxed);
    while let Err(now) = wide[2].compare_exchange(seen, seen.wrapping_mul(value as u64 | 1), AcqRel, Acquire)
    {
        seen = now;
    }
}

#[kernel]
pub fn float_atomics(
    half: &DeviceAtomicF16,
    single: &DeviceAtomicF32,
    double: &DeviceAtomicF64,
    pairs: *mut u32,
) {
    static mut TOTAL: SharedArray<f32, 1> = SharedArray::UNINIT;
    let total = unsafe { BlockAtomicF32::from_ptr(SharedArray::as_raw_mut_ptr(&raw mut TOTAL)) };
    if threadIdx_x() == 0 {
        total.store(0.0, Relaxed);
    }
    sync_threads();
    total.fetch_add(threadIdx_x() as f32, Relaxed);
    sync_threads();
    if threadIdx_x() == 0 {
        single.fetch_add(total.swap(0.0, Relaxed), Relaxed);
    }
    half.fetch_add(0.5, Relaxed);
    double.fetch_sub(0.25, Relaxed);
    unsafe {
        atom_add_f16x2(pairs, convert::cvt_f16x2_f32(1.0, -2.0));
        atom_add_bf16x2(pairs.add(1), convert::cvt_bf16x2_f32(1.0, -2.0));
    }
}

/// The block that finishes last adds up what all have written.
#[kernel]
pub fn last_block_sums(parts: *mut u32, finished: &DeviceAtomicU32, total: *mut u32) {
    unsafe { *parts.add(blockIdx_x() as usize) = blockIdx_x() + 1 };
    threadfence();
    if finished.fetch_add(1, Relaxed) == gridDim_x() - 1 {
        threadfence_system();
        threadfence_block();
        unsafe { *total = (0..gridDim_x() as usize).map(|i| *parts.add(i)).sum() };
    }
}
