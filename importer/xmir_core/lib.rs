//! Our own versions of the functions whose MIR the shipped `core` lacks.
//!
//! `#[xmir::replaces(NAME)]` names the original as rustc prints it. Where its signature holds a type with
//! private fields, ours holds a look-alike, and `missing_mir.py` checks that the two have one layout.
#![no_std]
#![feature(f16, fmt_internals, formatting_options, iter_advance_by)]

mod characters;
mod floats;
mod formatting;
mod integers;
mod strings;
