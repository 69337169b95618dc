//! The attributes and macros of `cuda_device`. They keep the user's tokens, and so the user's lines.

#![feature(proc_macro_expand, proc_macro_value)]

extern crate proc_macro;

mod function;
mod kernel;
mod launch;
mod plain;
mod printf;
mod ptx;
mod tokens;
mod unroll;

use proc_macro::TokenStream;
use tokens::or_report;

/// Makes a function an entry point.
///
/// `#[kernel(f32, u32)]` on a function with one type parameter makes the entry points `NAME_f32`
/// and `NAME_u32`. `launch_context = NAME` binds the proof that `#[launch_contract]` holds.
#[proc_macro_attribute]
pub fn kernel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    or_report(kernel::kernel(arguments, item.clone()), item)
}

/// Marks a function, or a block of foreign ones, as device code. It does not affect inlining.
#[proc_macro_attribute]
pub fn device(arguments: TokenStream, item: TokenStream) -> TokenStream {
    or_report(kernel::device(arguments, item.clone()), item)
}

/// `#[launch_bounds(MAX_THREADS)]` or `#[launch_bounds(MAX_THREADS, MIN_BLOCKS)]`.
#[proc_macro_attribute]
pub fn launch_bounds(arguments: TokenStream, item: TokenStream) -> TokenStream {
    or_report(launch::apply("launch_bounds", launch::bounds, arguments, item.clone()), item)
}

/// States what every launch must satisfy, so that the kernel may rely on it.
#[proc_macro_attribute]
pub fn launch_contract(arguments: TokenStream, item: TokenStream) -> TokenStream {
    or_report(launch::apply("launch_contract", launch::contract, arguments, item.clone()), item)
}

/// `#[cluster_launch(X, Y, Z)]`: the blocks in a cluster. Axes left out are 1.
#[proc_macro_attribute]
pub fn cluster_launch(arguments: TokenStream, item: TokenStream) -> TokenStream {
    or_report(launch::apply("cluster_launch", launch::cluster, arguments, item.clone()), item)
}

/// All blocks run at once. A kernel that calls `grid::sync` is launched so even without this.
#[proc_macro_attribute]
pub fn cooperative_launch(arguments: TokenStream, item: TokenStream) -> TokenStream {
    or_report(launch::apply("cooperative_launch", launch::cooperative, arguments, item.clone()), item)
}

/// Makes a struct `Plain`. Each of its fields must be.
#[proc_macro_derive(Plain)]
pub fn plain(item: TokenStream) -> TokenStream {
    or_report(plain::derive(item), TokenStream::new())
}

/// Prints numbers from a kernel, with Rust's placeholders. Gives the number of arguments.
#[proc_macro]
pub fn gpu_printf(input: TokenStream) -> TokenStream {
    or_report(printf::expand(input), TokenStream::new())
}

/// Inline PTX: `ptx_asm!("add.u32 %0, %1, 1;", out("=r") sum, in("r") x, options(register_only))`.
#[proc_macro]
pub fn ptx_asm(input: TokenStream) -> TokenStream {
    or_report(ptx::expand(input), TokenStream::new())
}

#[doc(hidden)]
#[proc_macro]
pub fn __opcode(name: TokenStream) -> TokenStream {
    ptx::opcode(name)
}

macro_rules! inert_attributes {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[proc_macro_attribute]
        pub fn $name(_arguments: TokenStream, item: TokenStream) -> TokenStream {
            item
        }
    )*};
}

inert_attributes! {
    /// Groups kernels. The host side is Python's, so the module stays as written.
    cuda_module
    /// Marks a `ConstantMemory` static. Its type alone decides where it lives.
    constant
    /// Every foreign function is already taken to be convergent.
    convergent
    /// A promise about a foreign function that the compiler does not use.
    pure
    /// A promise about a foreign function that the compiler does not use.
    readonly
}
