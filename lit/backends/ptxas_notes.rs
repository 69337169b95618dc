// RUN: mir-opt %s -t cubin --arch sm_90a -o %t --verify-diagnostics
// RUN: mir-opt %s -t cubin --arch sm_90a -o %t --remarks 2>&1 | filecheck %s
use cuda_device::{gpu_printf, kernel, launch_bounds, ptx_asm, wgmma::*};

#[kernel]
pub unsafe fn unbounded() {
    // expected-warning @+1 {{`setmaxnreg` is ignored, since nothing says how many registers a thread starts with}}
    ptx_asm!("setmaxnreg.dec.sync.aligned.u32 40;", options(needs = "sm_90a"))
}

#[inline(always)]
unsafe fn product(a: u64, b: u64) -> Acc64x64 {
    let mut sums = zero_accumulator();
    wgmma_fence();
    wgmma_mma_m64n64k16_f32_bf16(&mut sums, a, b);
    wgmma_mma_m64n64k16_f32_bf16(&mut sums, a + 2, b + 2);
    wgmma_commit_group();
    wgmma_wait_group::<0>();
    sums
}

#[kernel]
pub unsafe fn prints(a: u64, b: u64, out: *mut Acc64x64) {
    let sums = product(a, b);
    if a == 1 {
        // expected-warning @+1 {{each warpgroup product waits for the one before it, since the kernel makes a call}}
        gpu_printf!("debug\n");
    }
    *out = sums;
}

#[kernel]
pub unsafe fn quiet(a: u64, b: u64, out: *mut Acc64x64) {
    *out = product(a, b);
}

// CHECK: ptxas_notes.rs:40:{{[0-9]+}}: remark: this function needs registers beyond its 64, so it spills {{[0-9]+}} bytes
#[kernel]
#[launch_bounds(1024)]
pub unsafe fn spills(values: *mut f32) {
    let held: [f32; 80] = core::array::from_fn(|i| values.add(i).read_volatile());
    for i in 0..80 {
        values.add(i).write_volatile(held[79 - i]);
    }
}
