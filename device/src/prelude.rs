//! What a safe kernel needs: `use cuda_device::prelude::*;`.

#![deny(clippy::all)]

pub use crate::number::{Float, bf16, bf16x2, f8e4m3, f8e5m2, f16, f16x2};
pub use crate::tensor::{Atomic, AtomicInteger};
pub use crate::{DisjointSlice, Plain, Tensor, TensorMut};
pub use crate::{block, grid, shared, thread, warp};
pub use crate::{device, gpu_printf, kernel, launch_bounds, launch_contract};
