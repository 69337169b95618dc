// RUN: mir-opt %s -O0 --mlir-print-debuginfo=false | filecheck %s
use cuda_device::{device, kernel};

// A kernel has no intent, whatever its source says.
// CHECK: mir.func kernel @entry({{.*}}) attributes {parameter_names = ["x"]} {
#[kernel]
#[inline(always)]
pub fn entry(x: u32) {
    let guard = Guard;
    let once: fn(u32) -> u32 = |x| x;
    once(from_cfg_attr(from_macro(generic::<3>(bare_device::<2>(plain(never(always(hint(x)))))))).swap_bytes());
}

// CHECK-DAG: source_name = "inline_intent::hint", inline_intent = #mir.inline_intent<hint>}
#[inline]
fn hint(x: u32) -> u32 {
    x
}

// CHECK-DAG: source_name = "inline_intent::always", inline_intent = #mir.inline_intent<always>}
#[inline(always)]
fn always(x: u32) -> u32 {
    x
}

// CHECK-DAG: source_name = "inline_intent::never", inline_intent = #mir.inline_intent<never>}
#[inline(never)]
fn never(x: u32) -> u32 {
    x
}

// CHECK-DAG: source_name = "inline_intent::plain"}
fn plain(x: u32) -> u32 {
    x
}

// CHECK-DAG: source_name = "inline_intent::bare_device::<2>"}
#[device]
fn bare_device<const N: u32>(x: u32) -> u32 {
    x * N
}

// CHECK-DAG: source_name = "inline_intent::generic::<3>", inline_intent = #mir.inline_intent<never>}
#[device]
#[inline(never)]
fn generic<const N: u32>(x: u32) -> u32 {
    x * N
}

macro_rules! define {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        fn $name(x: u32) -> u32 {
            x
        }
    };
}

// CHECK-DAG: source_name = "inline_intent::from_macro", inline_intent = #mir.inline_intent<always>}
define!(#[inline(always)] from_macro);

// CHECK-DAG: source_name = "inline_intent::from_cfg_attr", inline_intent = #mir.inline_intent<never>}
#[cfg_attr(all(), inline(never))]
#[cfg_attr(any(), inline(always))]
fn from_cfg_attr(x: u32) -> u32 {
    x
}

// CHECK-DAG: swap_bytes", inline_intent = #mir.inline_intent<always>}
// CHECK-DAG: call_once", inline_intent = #mir.inline_intent<hint>}
struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}
