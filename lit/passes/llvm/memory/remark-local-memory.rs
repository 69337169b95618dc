// RUN: mir-opt %s -t llvm-opt --remarks --verify-diagnostics=only-expected -o %t
// RUN: mir-opt %s -t llvm-opt --remarks -o %t 2>&1 | grep -c "in local memory, since" | filecheck %s
// CHECK: 4
use cuda_device::kernel;

#[kernel]
pub fn indexed(at: &[usize; 2], out: &mut u32) {
    // expected-remark @+1 {{an array or value of 400 bytes is in local memory, since it is indexed at run time at line 10}}
    let mut counts = [0u32; 100];
    counts[at[0]] = 1;
    *out = counts[at[1]];
}

#[inline(never)]
fn change(values: &mut [u32], at: usize) {
    values[at] += 1;
}

#[kernel]
pub fn called(at: usize, out: &mut u32) {
    // expected-remark @+1 {{16 bytes is in local memory, since it is passed to a call that is not inlined at line 23}}
    let mut values = [1, 2, 3, 4];
    change(&mut values, at);
    *out = values[0];
}

#[kernel]
pub fn looped(input: &[u32], out: &mut u32) {
    // expected-remark @+1 {{since it is indexed at line 32 by a loop that is not unrolled}}
    let mut window = [0u32; 100];
    for k in 1..input.len().min(100) {
        window[k] = window[k / 2] * input[k];
    }
    *out = window[99];
}

#[kernel]
pub fn volatile(out: &mut u32) {
    // expected-remark @+1 {{since it is accessed with a volatile or atomic operation at line 41}}
    let value = [*out; 2];
    *out = unsafe { (&raw const value[1]).read_volatile() };
}

#[kernel]
pub fn in_registers(at: usize, values: &mut [u32; 4]) {
    let mut copy = *values;
    copy.swap(0, at);
    *values = copy;
}
