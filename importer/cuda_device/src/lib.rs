//! The device library: what a kernel uses to find its place in the grid, share memory and reach the hardware.

#![no_std]
#![feature(adt_const_params, f16, specialization, unsized_const_params)]
#![allow(incomplete_features, non_snake_case)]

pub use cuda_macros::{
    cluster_launch, constant, convergent, cooperative_launch, cuda_module, device, kernel, launch_bounds,
    launch_contract, pure, readonly,
};

#[doc(hidden)]
#[path = "intrinsics.rs"]
pub mod __intrinsics;
pub mod atomic;
pub mod constant;
pub mod disjoint;
pub mod fence;
mod index;
#[doc(hidden)]
pub mod launch;
mod placement;
pub mod shared;
pub mod thread;
pub mod uniform;
pub mod warp;

pub use constant::{ConstantMemory, ConstantMemoryValue};
pub use disjoint::{DisjointSlice, SpaceLayout};
pub use fence::*;
pub use shared::{DynamicSharedArray, SharedArray};
pub use thread::*;
pub use uniform::Uniform;
