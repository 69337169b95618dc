// Each line that ends in an error is refused with it.
#![feature(f128, float_algebraic, thread_local)]
use cuda_device::{SharedArray, kernel};

#[inline(never)]
fn collect(n: usize) -> usize {
    core::hint::black_box(vec![1u8; n]).leak().len() // error: heap allocation is not supported
}

#[inline(never)]
fn middle(n: usize) -> usize {
    collect(n) + 1
}

#[thread_local]
static mut PER_THREAD: usize = 0;
static mut TILE: SharedArray<u32, 4> = SharedArray::UNINIT;
static mut TO_TILE: *const SharedArray<u32, 4> = &raw const TILE;

unsafe extern "C" {
    static environ: usize;
    fn printf(format: *const u8, ...) -> i32;
}

#[kernel]
pub unsafe fn everything(n: usize, out: &mut [usize; 8]) {
    out[0] = middle(n);
    out[1] = Box::into_raw(Box::new(n)) as usize; // error: heap allocation is not supported
    println!("hello"); // error: input and output through `std::io` are not supported
    unsafe { core::arch::asm!("nop") }; // error: inline assembly for another machine is not supported
    out[2] = unsafe { PER_THREAD }; // error: the thread-local static `refusals::PER_THREAD` is not supported
    out[3] = unsafe { TO_TILE } as usize; // error: a static or constant cannot point to `refusals::TILE`
    out[4] = unsafe { environ }; // error: the external static `refusals::environ` is not supported
    unsafe { printf(c"%d".as_ptr().cast(), 1) }; // error: the variadic function `printf` is not supported
    out[5] = (n as f128 * 1.5) as usize; // error: arithmetic on `f128` is not supported
    core::hint::black_box(1f128.algebraic_add(2.0)); // error: arithmetic on `f128` is not supported
    core::hint::black_box(std::time::Instant::now()); // error: the system's clock is not available
}

// What no kernel reaches is not refused.
pub fn host_only() -> String {
    std::fs::read_to_string("input").unwrap()
}
