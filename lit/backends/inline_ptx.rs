// RUN: mir-opt %s -t cubin -o %t --split-input-file --verify-diagnostics

#[cuda_device::kernel]
pub unsafe fn no_semicolon(out: &mut u32) {
    // expected-error @+1 {{invalid PTX: expected `;`}}
    unsafe { cuda_device::ptx_asm!("mov.u32 %0, 1", out("=r") *out) };
    *out += 1;
}

// -----

#[cuda_device::kernel]
pub unsafe fn never_closed(out: *mut u32) {
    // expected-error @+1 {{invalid PTX: this `{` is never closed}}
    unsafe { cuda_device::ptx_asm!("{ membar.gl;", clobber("memory")) };
    unsafe { *out = 1 };
}

// -----

#[cuda_device::kernel]
pub unsafe fn closes_nothing(out: *mut u32) {
    // expected-error @+1 {{invalid PTX: this `}` closes nothing}}
    unsafe { cuda_device::ptx_asm!("membar.gl; }", clobber("memory")) };
    unsafe { *out = 1 };
}

// -----

// A scope may span several pieces of inline PTX.
#[cuda_device::kernel]
pub unsafe fn spans(out: *mut u32) {
    unsafe { cuda_device::ptx_asm!("{ .reg .u32 kept; mov.u32 kept, 7;", clobber("memory")) };
    unsafe { *out = 1 };
    unsafe { cuda_device::ptx_asm!("st.u32 [%0], kept; }", in("l") out.add(1), clobber("memory")) };
}
