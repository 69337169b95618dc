//! Generic kernels, whose instances are made at their first use.
use core::marker::PhantomData;
use core::ops::Mul;
use cuda_device::prelude::*;
use cuda_device::{ConstantMemory, constant};

#[kernel]
pub fn scale<T: Copy + Mul<Output = T>>(factor: T, mut values: DisjointSlice<T>) {
    if let Some(value) = values.get_mut(thread::index_1d()) {
        *value = *value * factor;
    }
}

#[kernel]
pub fn describe<T: Plain, const R: usize>(_x: Tensor<T, R>, out: &mut [usize]) {
    out.copy_from_slice(&[size_of::<T>(), R]);
}

#[kernel]
pub fn width<'a, T, const N: usize>(rows: &'a [[T; N]], out: &'a mut [usize]) {
    const { assert!(N < 100, "too wide") };
    out.copy_from_slice(&[N, rows.len()]);
}

#[kernel]
pub fn least<const LEAST: i32, const FLIP: bool>(r#in: i32, out: &mut i32) {
    *out = if FLIP { -r#in.max(LEAST) } else { r#in.max(LEAST) };
}

pub struct Pair(pub u8, pub u32);

#[kernel]
pub fn size<T>(out: &mut usize) {
    *out = size_of::<T>();
}

pub struct Job<'a, T, const N: usize> {
    marker: PhantomData<T>,
    picks: [u8; N],
    values: &'a [T],
}

#[kernel]
pub fn pick_last<T: Copy + Into<f64>, const N: usize>(job: Job<T, N>, out: &mut f64) {
    *out = job.values[job.picks[N - 1] as usize].into();
}

#[constant]
static OFFSET: ConstantMemory<u32> = ConstantMemory::UNINIT;

#[kernel]
pub fn offset<const N: u32>(out: &mut u32) {
    *out = OFFSET.get() + N;
}

static mut TOTAL: u32 = 0;

#[kernel]
pub fn count<const N: u32>(out: &mut u32) {
    unsafe {
        TOTAL += N;
        *out = TOTAL;
    }
}
