//! Parameters whose private fields make promises that safe code relies on.
#![forbid(unsafe_code)]
use core::{cell::RefCell, convert::Infallible, num::Wrapping, ops::Range, time::Duration};
use cuda_device::cooperative_groups::{WarpTile, block_reduce, block_scan, ops::Sum, this_thread_block};
use cuda_device::launch::{Domain1, U32Coordinates};
use cuda_device::*;

type Context<'a> = LaunchContext<'a, Domain1, U32Coordinates>;

pub struct Nested {
    pub value: u32,
    pub index: Option<LocalIndex32<4>>,
}

pub struct WithProof<'a>(pub u32, pub Context<'a>);

#[kernel]
pub fn index(index: LocalIndex32<4>, out: &mut [u32]) {
    StaticViewMut32::<u32, 4>::from_slice(out).unwrap().at(index).write(7);
}

#[kernel]
pub fn plain(range: Range<u32>, time: Duration, sum: &RefCell<Wrapping<u32>>, out: &mut u32) {
    *out = range.end + time.subsec_nanos() + sum.borrow().0;
}

macro_rules! taking {
    ($($name:ident: $type:ty;)*) => {$(#[kernel] pub fn $name(_value: $type) {})*};
}

taking! {
    index_behind_reference: &LocalIndex32<4>;
    indices: &[LocalIndex32<4>];
    optional_indices: &[Option<LocalIndex32<4>>];
    index_array: [LocalIndex32<4>; 2];
    nested_index: Nested;
    index_below_zero: LocalIndex32<0>;
    thread_index: ThreadIndex<'_>;
    thread_indices: &[ThreadIndex<'_>];
    optional_thread_index: Option<ThreadIndex<'_>>;
    thread_index_32: ThreadIndex32<'_>;
    coordinates: ThreadCoord2D32<'_>;
    context: &Context<'_>;
    contexts: &[Context<'_>];
    with_proof: WithProof<'_>;
    shared_array_address: *mut SharedArray<u32, 2>;
    barrier: ManagedBarrier<Ready, GeneralBarrier>;
    row: RowView32<'_, u32>;
    tile: StaticTileMut32<'_, u32, 1, 1, 1>;
    wide_warp: WarpTile<64>;
    slice_iterator: core::slice::Iter<'_, u32>;
    array_iterator: core::array::IntoIter<u64, 1>;
    vector: &Vec<u32>;
    nothings: &[Infallible];
}

#[kernel]
pub fn null_scratch(mut out: DisjointSlice<[u32; 2]>) {
    let (block, scratch) = (this_thread_block(), core::ptr::null_mut());
    let both = [block_reduce::<u32, Sum, 4>(&block, 1, scratch), block_scan::<u32, Sum, 4>(&block, 1, scratch)];
    *out.get_mut(thread::index_1d()).unwrap() = both;
}
