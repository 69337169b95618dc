//! Printing, clocks and traps.
use cuda_device::*;

#[kernel]
pub fn report(small: i8, large: u64, real: f32, mut count: DisjointSlice<i32>) {
    gpu_printf!("100% plain {{text}}\n");
    gpu_printf!("{} {large} {} {:?}\n", small, real, true);
    gpu_printf!("[{:x}] [{:#X}] [{:#o}] [{:+}] [{:05}] [{:<4}]\n", small, 255u32, 8u8, 7, small, 1u16);
    *count.get_mut(index_1d()).unwrap() = gpu_printf!("{:.2} {:8.1f} {:e}\n", real, real as f64, 1500.0);
}

#[kernel]
pub fn clocks(mut out: DisjointSlice<[u64; 4]>) {
    let (cycles, time) = (debug::clock64(), debug::globaltimer());
    for _ in 0..8 {
        unsafe { barrier::nanosleep(20_000) };
    }
    assert!(smid() < nsmid() && warp::warpid() < warp::nwarpid());
    *out.get_mut(index_1d()).unwrap() = [cycles, debug::clock64(), time, debug::globaltimer()];
}

#[kernel]
pub fn checked(x: u32) {
    gpu_assert!(x != 1, "one is {not} allowed"); // assertion
    if x == 2 {
        debug::trap(); // trap
    }
}
