//! Floats of 16 and 8 bits, pairs of them, and the trait that they share with `f32` and `f64`.

#![deny(clippy::all)]

mod float;
mod formats;
mod narrow;
mod pairs;
mod wide;

pub use float::Float;
pub use narrow::{bf16, f8e4m3, f8e5m2, f16};
pub use pairs::{bf16x2, f16x2};
