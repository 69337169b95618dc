//! The barrier of a whole grid.

special_registers! {
    envreg1 = "envreg1";
    envreg2 = "envreg2";
}

/// Waits for every thread of the grid, and makes their writes visible. It makes the kernel's launches cooperative.
#[inline(always)]
pub fn sync() {
    crate::__intrinsics::sync_grid()
}
