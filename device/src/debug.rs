//! Clocks, assertions and other aids to debugging.

use crate::__intrinsics::special_register;
use crate::ptx_asm;

pub use crate::gpu_printf;
pub use crate::printf::GpuPrintfArg;

functions! {
    /// The multiprocessor's cycle count.
    fn clock() -> u32 = special_register::<_, "clock">();
    fn clock64() -> u64 = special_register::<_, "clock64">();
    /// Nanoseconds.
    fn globaltimer() -> u64 = special_register::<_, "globaltimer">();
    /// Stops in a debugger, or else ends the kernel.
    fn breakpoint() = unsafe { ptx_asm!("brkpt;") };
}

/// Ends the kernel as a panic does, which leaves the GPU usable.
#[inline(always)]
#[track_caller]
pub fn trap() -> ! {
    panic!("trap")
}

/// Signals performance-monitor event `N`.
#[inline(always)]
pub fn prof_trigger<const N: u32>() {
    const { assert!(N < 16, "expected an event from 0 to 15") };
    unsafe { ptx_asm!("pmevent %0;", in("n") N) }
}

/// `assert!`, with a message that is printed as it stands.
#[macro_export]
macro_rules! gpu_assert {
    ($condition:expr $(,)?) => {
        ::core::assert!($condition)
    };
    ($condition:expr, $message:literal $(,)?) => {
        ::core::assert!($condition, "{0}", $message)
    };
}
