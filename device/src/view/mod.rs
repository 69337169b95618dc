//! Views that are checked once, when they are made, so that using them needs no bounds check.

mod element;
mod matrix;
mod run;
mod tile;

pub use element::*;
pub use matrix::*;
pub use run::*;
pub use tile::*;
