//! Each inline attribute reaches LLVM as written, and `#[device]` adds none.
use cuda_device::{DisjointSlice, device, kernel, thread};

#[inline]
fn hinted(x: u32) -> u32 {
    x.wrapping_mul(3)
}

#[inline(always)]
fn forced(x: u32) -> u32 {
    x ^ 0x55
}

#[inline(never)]
fn kept(x: u32) -> u32 {
    x.rotate_left(7)
}

/// Free to be inlined, so `N` becomes an immediate.
#[device]
fn plus<const N: u32>(x: u32) -> u32 {
    x.wrapping_add(N)
}

#[kernel]
pub fn scramble(x: &[u32], mut out: DisjointSlice<u32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        *out = plus::<12345>(kept(forced(hinted(x[i]))));
    }
}
