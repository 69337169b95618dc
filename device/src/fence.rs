//! Fences that order this thread's earlier accesses before its later ones, as CUDA's do.

use crate::__intrinsics::atomic_fence;

/// As seen by the block.
#[inline(always)]
pub fn threadfence_block() {
    atomic_fence::<"seq_cst", "block">()
}

/// As seen by the whole GPU.
#[inline(always)]
pub fn threadfence() {
    atomic_fence::<"seq_cst", "device">()
}

/// As seen by the host and other GPUs too.
#[inline(always)]
pub fn threadfence_system() {
    atomic_fence::<"seq_cst", "system">()
}
