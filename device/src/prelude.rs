//! What a safe kernel needs: `use cuda_device::prelude::*;`.

pub use crate::{DisjointSlice, Plain, Tensor, TensorMut};
pub use crate::{device, gpu_printf, kernel, launch_bounds, launch_contract};
pub use crate::{grid, thread, warp};
