//! Views, runs, atomics and shared arrays.
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

fn copy<T: Plain>(from: Tensor<T, 2>, to: TensorMut<T, 2>) {
    let [rows, columns] = from.shape();
    assert!(to.shape() == [rows, columns]);
    for i in grid::share_of(0..from.len()) {
        let index = [i / columns, i % columns];
        to.set(index, from[index]);
    }
}

#[kernel]
pub fn view(x: Tensor<i32, 3>, out: TensorMut<i32, 2>, which: u32, at: usize) {
    let part = match which {
        0 => x.row(at), // row
        1 => x.column(at),
        2 => x.transpose().row(at),
        3 => x.permute([1, at, 0]).row(1),  // permute
        4 => x.row(0).slice([1..3, 2..at]), // slice
        5 => x.narrow(2, at..).row(1),
        6 => x.narrow(1, ..=at).row(1),
        7 => x.step_by(2, at).row(1), // step
        _ => x.flip(at).row(0),       // flip
    };
    copy(part, out.flip(0).transpose());
}

#[kernel]
pub fn look_up(x: Tensor<i32, 2>, y: TensorMut<i32, 2>, i: usize, j: usize, out: TensorMut<i32, 1>) {
    out.set([0], x.get([i, j]).unwrap_or(-1));
    out.set([1], y.try_get([i, j]).unwrap_or(-1));
    out.set([2], x.row(0).iter().rev().fold(0, |sum, value| sum * 3 + value));
    out.update([3], |old| old + x.strides()[1] as i32);
    out.set([4], x[[i, j]]); // index
}

#[kernel]
pub fn one_value(x: Tensor<f64, 0>, y: TensorMut<f64, 0>) {
    y.set([], x[[]] + y.get([]));
}

fn reverse_runs<T: Plain, const N: usize>(x: Tensor<T, 2>, y: TensorMut<T, 2>) {
    let tile = shared!(T; 4, N);
    for run in block::share_of(0..x.shape()[1].div_ceil(N)) {
        let index = [block::x(), run * N];
        tile.store([thread::x(), 0], x.load_or::<N>(index, x[[0, 0]]));
        let mut values = tile.load::<N>([thread::x(), 0]);
        values.reverse();
        y.store_clipped(index, values);
    }
}

#[kernel]
pub fn runs_of_16_bytes(x: Tensor<u16, 2>, y: TensorMut<u16, 2>) {
    reverse_runs::<_, 8>(x, y)
}

#[kernel]
pub fn runs_of_24_bytes(x: Tensor<f64, 2>, y: TensorMut<f64, 2>) {
    reverse_runs::<_, 3>(x, y)
}

#[kernel]
pub fn runs_of_4_bytes(x: Tensor<u8, 2>, y: TensorMut<u8, 2>) {
    reverse_runs::<_, 4>(x, y)
}

#[kernel]
pub fn store_four(y: TensorMut<f32, 1>, at: usize) {
    y.store([at], [1.0, 2.0, 3.0, 4.0]); // run
}

fn apply_all<T: Atomic + core::ops::Add<Output = T>>(value: T, cells: TensorMut<T, 1>) {
    cells.atomic_add([0], value);
    cells.atomic_sub([1], value);
    cells.atomic_min([2], value);
    cells.atomic_max([3], value);
    cells.atomic_update([4], |old| old + value);
    cells.atomic_add([6], cells.atomic_exchange([5], value));
}

macro_rules! atomics {
    ($($name:ident $number:ty),*) => {$(
        #[kernel]
        pub fn $name(values: Tensor<$number, 1>, cells: TensorMut<$number, 1>) {
            apply_all(values[[grid::x()]], cells)
        }
    )*};
}

atomics!(atomics_int32 i32, atomics_uint64 u64, atomics_int8 i8, atomics_float32 f32, atomics_float64 f64);
atomics!(atomics_float16 f16);

#[kernel]
pub fn bits_and_claims(cells: TensorMut<u32, 1>) {
    let bit = 1 << (grid::x() % 7);
    cells.atomic_or([0], bit);
    cells.atomic_and([1], !bit);
    cells.atomic_xor([2], bit);
    let claim = cells.atomic_compare_exchange([3], 0, 99);
    cells.atomic_add([4], if claim == Ok(0) { 1000 } else { (claim == Err(99)) as u32 });
}

#[kernel]
pub fn hand_over(flag: TensorMut<u32, 1>, data: TensorMut<u32, 1>) {
    if thread::x() == 32 {
        data.set([0], 7);
        flag.atomic_store([0], 1);
    } else if thread::x() == 0 {
        while flag.atomic_load([0]) == 0 {}
        data.set([1], data.get([0]));
    }
}

fn padded<const N: usize>() -> TensorMut<u32, 2> {
    shared!(u32; N, N + 1)
}

#[kernel]
pub fn separate_arrays(out: TensorMut<u32, 1>) {
    let arrays = [padded::<2>(), padded::<3>(), shared!(u32; 2, 3), shared!(u32; 2, 3)];
    for (number, array) in arrays.iter().enumerate() {
        array.set([1, 2], number as u32);
    }
    for (number, array) in arrays.iter().enumerate() {
        out.set([number], array.get([1, 2]) * 100 + array.len() as u32);
    }
    out.set([4], padded::<3>().get([1, 2]));
}

/// 72,000 bytes, and the few of a collective.
#[kernel]
pub fn large_arrays(out: TensorMut<u64, 1>) {
    let (first, second) = (shared!(u64; 3000), shared!(u64; 3000, 2));
    let own = 2999 - thread::x() * 2999 / 39;
    first.set([own], own as u64);
    second.store([own, 0], [1, 2]);
    let threads = block::reduce(1, |a, b| a + b);
    out.set(
        [thread::x()],
        first.get([own]) + first.get([2999]) + second.get([0, 0]) + second.get([2999, 1]) + threads,
    );
}

#[kernel]
pub fn too_large(out: TensorMut<u8, 1>) {
    let array = shared!(u8; 240_000);
    array.set([thread::x() * 1000], 1);
    block::sync();
    out.set([0], array.get([out.len() - 1]));
}

#[kernel]
pub fn two_halves(x: Tensor<i32, 1>, y: TensorMut<i32, 1>, z: TensorMut<i32, 1>) {
    y.set([thread::x()], x[[thread::x()]] + 100);
    block::sync();
    z.set([thread::x()], y.get([block::size() - 1 - thread::x()]) + x[[thread::x()]]);
}

#[kernel]
pub fn racy(table: Tensor<u32, 1>, out: TensorMut<u32, 1>) {
    let index = shared!(u32; 1);
    index.set([0], thread::x() as u32 * 3); // race
    out.set([thread::x()], table.get([index.get([0]) as usize]).unwrap_or(1));
}

#[kernel]
pub fn unwritten(table: Tensor<u32, 1>, out: TensorMut<u32, 1>) {
    let index = shared!(u32; 64).get([thread::x()]); // unwritten
    out.set([thread::x()], table.get([index as usize]).unwrap_or(1));
}

#[kernel]
pub fn count_masked(mask: Tensor<bool, 2>, out: TensorMut<usize, 2>) {
    let row = mask.row(thread::x());
    let in_run = row.load_or::<4>([0], false).into_iter().filter(|&kept| kept).count();
    out.store([thread::x(), 0], [row.iter().filter(|&kept| kept).count(), in_run, row[[1]] as usize]);
}
