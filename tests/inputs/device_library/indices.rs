//! Indices, views and launch attributes.
use cuda_device::thread::{Index2D, Runtime2DIndex, WarpIndex};
use cuda_device::*;

#[kernel]
pub fn coordinates(mut out: DisjointSlice<[u32; 6]>) {
    let thread = (threadIdx_z() * blockDim_y() + threadIdx_y()) * blockDim_x() + threadIdx_x();
    let block = (blockIdx_z() * gridDim_y() + blockIdx_y()) * gridDim_x() + blockIdx_x();
    let slot = block * blockDim_x() * blockDim_y() * blockDim_z() + thread;
    let place = [blockIdx_z(), blockIdx_y(), blockIdx_x(), threadIdx_z(), threadIdx_y(), threadIdx_x()];
    unsafe { *out.get_unchecked_mut(slot as usize) = place };
}

#[kernel]
pub fn linear(mut out: DisjointSlice<u32>) {
    if let Some((slot, index)) = out.get_mut_indexed() {
        *slot = index.get() as u32 + 1;
    }
}

#[kernel]
pub fn fixed_rows(mut out: DisjointSlice<u32, Index2D<7>>) {
    if let Some(index) = index_2d::<7>()
        && let Some(slot) = out.get_mut(index)
    {
        *slot = (100 * index_2d_row() + index_2d_col()) as u32 + 1;
    }
}

#[kernel]
pub fn given_rows(mut out: DisjointSlice<u32, Runtime2DIndex>) {
    if let Some(index) = index_2d_runtime(&out) {
        let value = (100 * index.row() + index.col()) as u32 + 1;
        if let Some(slot) = out.get_mut(index) {
            *slot = value;
        }
    }
}

#[kernel]
pub fn per_warp(mut out: DisjointSlice<u32, WarpIndex>) {
    if let Some(slot) = warp_index().and_then(|index| out.get_mut(index)) {
        *slot += warp::live_lanes_1d();
    }
}

#[kernel(launch_context = launch)]
#[launch_contract(domain = 1, coordinates = u32, block = (4, 1, 1))]
pub fn whole_runs(mut out: DisjointSlice<u32, LinearTiles<3>>) {
    if let Some(mut run) = out.tile_thread32(index_1d_u32(launch)) {
        run.at_const::<0>().write(1);
        run.at_const::<2>().write(3);
    }
}

#[launch_contract(domain = 1, coordinates = u32)]
#[launch_bounds(4)]
#[kernel(launch_context = launch)]
pub fn strided_runs(mut out: DisjointSlice<u32, LinearTiles<3>>) {
    let thread = index_1d_u32(launch).get();
    let mut runs = out.grid_stride_runs32(index_1d_u32(launch));
    while let Some(mut run) = runs.next_run() {
        let clipped = run.is_clipped() as u32;
        for i in 0..3 {
            if let Some(mut element) = run.at(i) {
                *element.get_mut() += 100 * clipped + thread + 1;
            }
        }
    }
}

#[kernel(launch_context = launch)]
#[launch_contract(domain = 2, coordinates = u32, block = (4, 4, 1))]
pub fn tiles(mut out: DisjointSlice<u32, RowMajorTiles<2, 3, 10>>) {
    let thread = coord_2d_u32(launch);
    let number = 10 * thread.row() + thread.col() + 1;
    if let Some(mut tile) = out.tile_2d32(thread) {
        for i in 0..6 {
            tile.at(LocalIndex32::new(i / 3).unwrap(), LocalIndex32::new(i % 3).unwrap()).write(number);
        }
    }
}

#[kernel(launch_context = launch)]
#[launch_contract(domain = 2, coordinates = u32, block = (4, 4, 1), requires = (a.len() >= m * k, b.len() >= k * n))]
pub fn product(
    m: u32,
    n: Uniform<u32>,
    k: u32,
    a: &[f32],
    b: &[f32],
    mut c: DisjointSlice<f32, RuntimeRowMajorTiles<1, 1>>,
) {
    let thread = coord_2d_u32(launch);
    if thread.row() < m
        && let Some(row) = MatrixView32::new(a, k).row(thread.row(), k)
        && let Some(col) = MatrixView32::new(b, n.get()).col(thread.col(), k)
        && let Some(pairs) = row.zip_exact(col)
        && let Some(mut tile) = c.tile_2d32_rt(thread)
    {
        tile.at_const::<0, 0>().write(pairs.map(|(x, y)| x * y).sum());
    }
}

pub trait Factor: Copy + core::ops::Mul<Output = Self> {
    const THREADS: u32;
}

impl Factor for f32 {
    const THREADS: u32 = 8;
}

impl Factor for u32 {
    const THREADS: u32 = 16;
}

#[kernel(f32, u32)]
#[launch_bounds(T::THREADS)]
pub fn square<T: Factor>(mut values: DisjointSlice<T>) {
    if let Some((value, _)) = values.get_mut_indexed() {
        *value = *value * *value;
    }
}
