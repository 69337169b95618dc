//! Each helper's name ends with the intent that it must get.
use core::ops::Mul;
use cuda_device::{device, kernel};

#[device]
#[inline(never)]
fn generic_never<T: Mul<Output = T> + Copy>(x: T) -> T {
    x * x
}

#[inline(never)]
#[device]
fn attribute_first_never<const K: u32>(x: u32) -> u32 {
    x ^ K
}

#[device]
#[inline(always)]
fn generic_always<T: Into<u32>>(x: T) -> u32 {
    x.into() + 1
}

#[device]
#[inline]
fn generic_hint<T: Into<u32>>(x: T) -> u32 {
    x.into() + 2
}

#[device]
fn immediate_absent<const K: u32>(x: u32) -> u32 {
    x * K
}

#[device]
#[cfg_attr(all(), inline(never))]
fn configured_never(x: u32) -> u32 {
    x + 3
}

#[device]
#[cfg_attr(any(), inline(never))]
fn configured_absent(x: u32) -> u32 {
    x + 4
}

macro_rules! helper {
    ($name:ident, $intent:meta) => {
        #[device]
        #[$intent]
        fn $name<T: Into<u32>>(x: T) -> u32 {
            x.into() + 5
        }
    };
}
helper!(expanded_never, inline(never));
helper!(expanded_always, inline(always));

#[kernel]
#[inline(always)]
pub fn entry(x: u32, out: &mut [u32; 9]) {
    *out = [
        generic_never(x),
        attribute_first_never::<9>(x),
        generic_always(x),
        generic_hint(x),
        immediate_absent::<12345>(x),
        configured_never(x),
        configured_absent(x),
        expanded_never(x),
        expanded_always(x),
    ];
}
