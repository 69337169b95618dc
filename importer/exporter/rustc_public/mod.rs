//! Everything that depends on the ABI of `librustc_driver`.
//!
//! The usual door to `rustc_public` is the `rustc-dev` component, which few users have. But every toolchain's
//! `librustc_driver` exports its functions, so this module declares them again. Each `#[symbol]` is resolved
//! against the user's own library when the exporter is built, and arrives in an environment variable.
#![allow(dead_code, clashing_extern_declarations)]

/// Declares functions, or methods, that `librustc_driver` defines.
macro_rules! bind {
    ($(#[symbol($symbol:literal)] $vis:vis fn $name:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        $vis fn $name($($argument: $ty),*) -> $result {
            unsafe extern "Rust" {
                #[link_name = env!($symbol)]
                safe fn exported($(_: $ty),*) -> $result;
            }
            exported($($argument),*)
        }
    )*};
}

mod driver;
mod functions;
mod internals;
mod statics;
mod types;
mod zeros;

pub use driver::{Compilation, FileLoader, run};
pub use functions::*;
pub use internals::{InlineIntent, Site, SourceSpan, Sources};
pub use statics::Evaluated;
pub use types::*;
