// RUN: not mir-opt %s -t llvm 2>&1 | filecheck %s
// A call that does not fit its declaration is a refusal like any other: all are reported, with the calls that reach them.
use cuda_device::{kernel, ptx_asm};

unsafe extern "C" {
    #[link_name = "xmir.sqrt"]
    safe fn root(x: u32) -> u32;
}

#[inline(never)]
fn helper(x: u32) -> u32 {
    // CHECK: intrinsic_calls.rs:13:{{[0-9]+}}: error: the intrinsic `sqrt` has the signature `T:float -> T`
    root(x)
}

#[kernel]
pub fn k(x: &mut u32) {
    // CHECK: intrinsic_calls.rs:19:{{[0-9]+}}: note: `{{.*}}helper` is called from `k`
    *x = helper(*x);
    // CHECK: intrinsic_calls.rs:21:{{[0-9]+}}: error: the intrinsic `inline_ptx` cannot hold a ui32 in the register "l"
    unsafe { ptx_asm!("prefetch.L2 [%0];", in("l") *x) };
}
