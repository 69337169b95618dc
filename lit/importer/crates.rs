// What is wrong with a crate as a whole.
// RUN: mir-opt %s --split-input-file --verify-diagnostics=only-expected -o %t

// expected-error @unknown {{found no `#[kernel]` function and no `fn main`}}
pub fn helper() {}

// -----

#[cuda_device::kernel]
pub fn fill<T>() {} // expected-error {{the kernel `fill` is generic: name an instance, as in --instantiate 'fill::<...>'}}

// -----

fn main() -> std::process::ExitCode { // expected-error {{expected `main` to return `()`, got}}
    std::process::ExitCode::SUCCESS
}

// -----

// rustc's own errors keep their place.
#[cuda_device::kernel]
pub fn mistyped(x: &mut u32) {
    *x = 1.5; // expected-error {{mismatched types}}
}

// -----

// Host code may use crates that the device lacks, until a kernel reaches it.
fn seed() -> u32 {
    cuda_core::seed() // expected-error {{`cuda_core`}}
}

#[cuda_device::kernel]
pub fn reaches_the_host(x: &mut u32) {
    *x = seed(); // expected-note {{device code reaches it from here}}
}

// -----

// expected-note @below {{`cuda_core`}}
use cuda_core::Generator;

#[cuda_device::kernel]
pub fn takes_the_hosts_type(generator: Generator) {} // expected-error {{`Generator` is not available on the device}}

// -----

#![recursion_limit = "512"]

// Rust has no limit on how deep types nest, but the dialect has.
type Two<T> = ((T,),);
type Eight<T> = Two<Two<Two<Two<T>>>>;
type SixtyFour<T> = Eight<Eight<Eight<Eight<Eight<Eight<Eight<Eight<T>>>>>>>>;

#[cuda_device::kernel]
// expected-error @below {{expected types nested at most 128 deep}}
pub fn deep(x: &SixtyFour<SixtyFour<Two<u8>>>) {
    core::hint::black_box(x.0);
}

// -----

fn unclosed() { // expected-error {{unclosed delimiter}}
