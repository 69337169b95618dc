//! Places in a launch, shares of a range, and the collectives on `Plain` values.
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

/// `x * factor + offset`. Composing these is associative and not commutative, and the struct has padding.
#[derive(Clone, Copy, Plain)]
pub struct Affine<T = u64>
where
    T: Copy,
{
    pub(crate) factor: T,
    offset: u16,
}

fn then(a: Affine, b: Affine) -> Affine {
    Affine { factor: a.factor * b.factor, offset: a.offset * b.factor as u16 + b.offset }
}

const FIRST: Affine = Affine { factor: 3, offset: 5 };

fn own(maps: Tensor<u64, 2>) -> Affine {
    Affine { factor: maps[[thread::rank(), 0]], offset: maps[[thread::rank(), 1]] as u16 }
}

fn report(out: TensorMut<u64, 3>, results: [Affine; 5]) {
    for (column, result) in results.iter().enumerate() {
        out.store([thread::rank(), column, 0], [result.factor, result.offset as u64]);
    }
}

#[kernel]
pub fn of_block(maps: Tensor<u64, 2>, out: TensorMut<u64, 3>) {
    let map = own(maps);
    let results = [
        block::reduce(map, then),
        block::inclusive_scan(map, then),
        block::exclusive_scan(map, FIRST, then),
        block::broadcast(map, block::size() - 1),
        block::reduce(map, |a, b| then(b, a)),
    ];
    report(out, results);
}

#[kernel]
pub fn of_warp(maps: Tensor<u64, 2>, out: TensorMut<u64, 3>) {
    let map = own(maps);
    let results = [
        warp::reduce(map, then),
        warp::inclusive_scan(map, then),
        warp::exclusive_scan(map, FIRST, then),
        warp::broadcast(map, warp::size() - 1),
        warp::reduce(map, |a, b| then(b, a)),
    ];
    report(out, results);
}

#[derive(Clone, Copy, Plain)]
struct Bytes<const N: usize>(pub [u8; N], pub (u8, f32));

#[kernel]
pub fn exchanges(out: TensorMut<u32, 2>, distance: usize) {
    let rank = thread::rank();
    let own = Bytes([rank as u8; 141], (1, rank as f32));
    let bytes = warp::from_xor(own, distance);
    assert!(bytes.0[140] as f32 == bytes.1.1 && bytes.1.0 == 1);
    let results = [
        warp::from_below(rank as u8, distance) as u32,
        warp::from_above(rank as f64, distance) as u32,
        bytes.0[0] as u32,
        block::any(rank == distance) as u32,
        block::all(rank != distance) as u32,
    ];
    block::reduce((), |_, _| ());
    out.store([rank, 0], results);
}

/// Halves the values until the largest is below 1, and counts the rounds.
#[kernel]
pub fn in_a_loop(x: Tensor<f32, 1>, out: TensorMut<u32, 2>) {
    let (mut value, mut rounds) = (x[[thread::x()]], 0);
    loop {
        let (largest, at) = block::reduce((value, thread::x()), |a, b| if b.0 > a.0 { b } else { a });
        if largest < 1.0 {
            return out.store([thread::x(), 0], [rounds, at as u32]);
        }
        value /= 2.0;
        rounds += 1;
    }
}

#[kernel]
pub fn places(out: TensorMut<usize, 2>) {
    let [threads, blocks] = [block::shape(), grid::blocks()];
    let own = out.row(grid::rank());
    own.store([0], [thread::x(), thread::y(), thread::z(), block::x(), block::y(), block::z()]);
    own.store([6], [grid::x(), grid::y(), grid::z(), thread::rank(), block::rank(), warp::rank()]);
    own.store([12], [warp::lane(), warp::size(), warp::count(), block::size(), block::count(), grid::size()]);
    own.store([18], threads);
    own.store([21], blocks);
}

#[kernel]
pub fn shares(start: usize, end: usize, counts: TensorMut<u32, 2>) {
    let groups = [warp::share_of(start..end), block::share_of(start..end), grid::share_of(start..end)];
    for (row, share) in groups.into_iter().enumerate() {
        assert!(share.len() == share.clone().count());
        for index in share {
            counts.atomic_add([row, index - start], 1);
        }
    }
}

#[kernel]
pub fn some_leave(table: Tensor<u32, 1>, out: TensorMut<u32, 1>) {
    if thread::x() % 3 == 1 {
        return;
    }
    let index = block::inclusive_scan(1, |a, b| a + b);
    out.set([thread::x()], table.get([index]).unwrap_or(1));
}

#[kernel]
pub fn two_types(out: TensorMut<u32, 1>) {
    let lane = warp::lane();
    if lane == 0 {
        out.set([lane], warp::from_xor([1u8, 2, 3], 1)[2] as u32); // one type
    } else {
        out.set([lane], warp::from_xor(7.5f32, 1) as u32); // another type
    }
}

/// Bytes 1 to 3 are padding.
#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Gapped(u8, u32);

/// Each way of moving a value takes its padding along, in words that it shares with a field.
#[kernel]
pub fn moves_padding(out: TensorMut<u32, 2>) {
    let (rank, tile) = (thread::rank(), shared!(Gapped; 4, 2));
    let own = Gapped(rank as u8, 100 + rank as u32);
    tile.store([rank, 0], [own, warp::from_xor(own, 1)]);
    let last = block::broadcast(own, 3);
    let [first, second] = tile.load([3 - rank, 0]);
    for (column, value) in [first, second, tile.get([rank, 1]), last].into_iter().enumerate() {
        out.store([rank, 2 * column], [value.0 as u32, value.1]);
    }
}

#[kernel]
pub fn chosen_sources(sources: &[usize], out: TensorMut<usize, 1>) {
    let rank = thread::rank();
    out.set([rank], block::broadcast(10 * rank, sources[rank])); // chosen source
}
