//! What `self_test.py` exports after each build. It touches every layout of rustc's that we rely on.
#![no_std]
use core::{cell::Cell, marker::PhantomPinned, num::NonZeroI8};

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
compile_error!("the host's architecture is visible");

enum Never {}
struct Fields(u8, u64, Option<NonZeroI8>, Option<Never>);

#[inline]
fn hinted() {}
#[inline(always)]
fn always() {}
#[inline(never)]
fn never() {}
fn plain() {}

struct Receiver;
impl Receiver {
    #[inline(never)]
    #[track_caller]
    fn tracked(self, _: impl Sized) {}
}

#[inline(always)]
fn inlined(value: i8) -> i8 {
    !value
}

#[repr(C, align(16))]
struct Padded(u8, u16, &'static u8);
static mut PADDED: Padded = Padded(1, 2, &3);
static mut ZEROS: [u16; 1 << 20] = [0; 1 << 20];
// Evaluating this would leave its padding uninitialised.
static FIXED_ZEROS: [(u8, u16); 1 << 18] = [(0, 0); 1 << 18];

#[xmir::kernel]
fn statics(out: &mut (*mut Padded, *mut [u16], &[(u8, u16)])) {
    *out = (&raw mut PADDED, &raw mut ZEROS, &FIXED_ZEROS);
}

#[xmir::kernel]
fn kernel(shared: &u32, cell: &Cell<u8>, _: &mut PhantomPinned, _: Fields, out: &mut ([fn(); 4], i8)) {
    *out = ([hinted, always, never, plain], inlined(*shared as i8));
    Receiver.tracked(async || shared);
    assert!(cell.get() == 0, "set to {}", cell.get());
}
