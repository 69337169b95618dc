//! The barrier of a whole grid.

special_registers! {
    envreg1 = "envreg1";
    envreg2 = "envreg2";
}

/// Waits for every thread of the grid, and makes their writes visible. The kernel needs `#[cooperative_launch]`.
#[inline(always)]
#[track_caller]
pub fn sync() {
    // These hold the address of the barrier, which only a cooperative launch provides.
    assert!(envreg1() | envreg2() != 0, "grid::sync needs #[cooperative_launch]");
    crate::__intrinsics::sync_grid()
}
