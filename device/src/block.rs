//! A block's place in the grid, and what its threads do together.
//!
//! All the block's threads must make the same call of `sync` or of a collective. If they do not, they may deadlock or get
//! unspecified values. Each collective is also a `sync`. Threads are in the order of `thread::rank`.
//!
//! A collective combines values within each warp, and then has the first warp combine the warps' totals. The totals are
//! written before its first barrier, and read between the two. The results are written between the two, and read after
//! the second. So the next collective can use the same memory at once.

#![deny(clippy::all)]

use crate::__intrinsics::{racy_load, shared_array};
use crate::lanes::{self, LANES};
use crate::thread::{self, block_size, rank_in_block};
use crate::{Plain, Share, warp};
use core::intrinsics::offset;
use core::ops::Range;

functions! {
    /// The block's index along x.
    fn x() -> usize = thread::blockIdx_x() as usize;
    /// The block's index along y.
    fn y() -> usize = thread::blockIdx_y() as usize;
    /// The block's index along z.
    fn z() -> usize = thread::blockIdx_z() as usize;
    /// The block's number in the grid, with x running fastest.
    fn rank() -> usize = (z() * thread::gridDim_y() as usize + y()) * thread::gridDim_x() as usize + x();
    /// The number of blocks in the grid.
    fn count() -> usize = thread::gridDim_x() as usize * thread::gridDim_y() as usize * thread::gridDim_z() as usize;
    /// The number of threads in a block.
    fn size() -> usize = block_size() as usize;
    /// The threads in a block along x, y and z.
    fn shape() -> [usize; 3] = [thread::blockDim_x() as usize, thread::blockDim_y() as usize, thread::blockDim_z() as usize];
    /// Waits for every thread of the block, and makes their writes visible.
    fn sync() = thread::sync_threads();
    /// This thread's part of `range`. Each index goes to one thread of the block, always the same for the same range.
    fn share_of(range: Range<usize>) -> Share = Share::new(range, thread::rank(), size());
    /// Whether `predicate` holds in any thread.
    fn any(predicate: bool) -> bool = reduce(predicate as u32, |a, b| a | b) != 0;
    /// Whether `predicate` holds in every thread.
    fn all(predicate: bool) -> bool = !any(!predicate);
}

/// Shared memory with a `T` for each warp. `Purpose` tells two of them apart.
#[inline(always)]
fn slot<T: Plain, Purpose>(purpose: Purpose, warp: u32) -> *mut T {
    let slots = shared_array::<T, Purpose>(purpose, const { LANES as usize });
    // SAFETY: the remainder is within the array.
    unsafe { offset(slots, (warp % LANES) as usize) }
}

struct Totals;
struct Results;

#[inline(always)]
fn put<T: Plain, Purpose>(purpose: Purpose, warp: u32, value: T) {
    // SAFETY: it is a slot, to which no reference exists.
    unsafe { *slot(purpose, warp) = value }
}

#[inline(always)]
fn take<T: Plain, Purpose>(purpose: Purpose, warp: u32) -> T {
    // SAFETY: it is a slot, and whatever bits it has are a `T`.
    unsafe { racy_load(slot::<T, Purpose>(purpose, warp)) }
}

/// Waits for the warps' totals. In the first warp, it gives the number of warps, and the total that this lane stands for.
#[inline(always)]
fn gather_totals<T: Plain>(rank: u32) -> Option<(u32, T)> {
    sync();
    let warps = warp::count() as u32;
    // A vote shows the compiler that whole warps agree.
    if warp::any(rank == 0) { Some((warps, take(Totals, if rank < warps { rank } else { 0 }))) } else { None }
}

/// Gives every thread the combination of all their values. `combine` must be associative, and need not be commutative.
#[inline(always)]
pub fn reduce<T: Plain>(value: T, combine: impl Fn(T, T) -> T) -> T {
    let rank = rank_in_block();
    let lane = rank % LANES;
    let of_warp = lanes::reduce(value, lane, lanes::live(), LANES, &combine);
    if lane == 0 {
        put(Totals, rank / LANES, of_warp);
    }
    if let Some((warps, total)) = gather_totals(rank) {
        let of_block = lanes::reduce(total, lane, warps, warps, &combine);
        if lane == 0 {
            put(Results, 0, of_block);
        }
    }
    sync();
    take(Results, 0)
}

/// The combination of all the warps before this one, and the inclusive scan within this one.
#[inline(always)]
fn scan_warps<T: Plain>(value: T, combine: &impl Fn(T, T) -> T) -> (Option<T>, T) {
    let rank = rank_in_block();
    let (warp, lane) = (rank / LANES, rank % LANES);
    let scanned = lanes::scan(value, lane, LANES, LANES, combine);
    if lane == lanes::live() - 1 {
        put(Totals, warp, scanned);
    }
    if let Some((warps, total)) = gather_totals(rank) {
        put(Results, lane, lanes::scan(total, lane, warps, warps, combine));
    }
    sync();
    (if warp > 0 { Some(take(Results, warp - 1)) } else { None }, scanned)
}

/// Gives each thread the combination of the values up to and including its own. `combine` is as for `reduce`.
#[inline(always)]
pub fn inclusive_scan<T: Plain>(value: T, combine: impl Fn(T, T) -> T) -> T {
    match scan_warps(value, &combine) {
        (Some(earlier), scanned) => combine(earlier, scanned),
        (None, scanned) => scanned,
    }
}

/// Gives each thread the combination of `first` and the values before its own. `combine` is as for `reduce`.
#[inline(always)]
pub fn exclusive_scan<T: Plain>(value: T, first: T, combine: impl Fn(T, T) -> T) -> T {
    let (earlier, scanned) = scan_warps(value, &combine);
    let start = if let Some(earlier) = earlier { combine(first, earlier) } else { first };
    lanes::shift_in(start, scanned, lanes::lane(), &combine)
}

/// Gives every thread the value of the one whose `thread::rank` is `source`.
///
/// It panics if there is none, or if the threads do not all name the same.
#[inline(always)]
#[track_caller]
pub fn broadcast<T: Plain>(value: T, source: usize) -> T {
    assert!(source < size(), "expected the rank of a thread of the block");
    if thread::rank() == 0 {
        put(Totals, 0, source as u32);
    }
    sync();
    assert!(source as u32 == take(Totals, 0), "expected the same source in every thread of the block");
    if thread::rank() == source {
        put(Results, 0, value);
    }
    sync();
    take(Results, 0)
}
