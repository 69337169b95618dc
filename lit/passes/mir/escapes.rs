// RUN: mir-opt %s -O0 --mir-check-escapes --verify-diagnostics -o %t
// RUN: mir-opt %s --mir-check-escapes --verify-diagnostics -o %t

static mut KEPT: *const u32 = core::ptr::null();

fn dangling(seed: u32) -> *const u32 {
    let local = [seed; 4]; // expected-note {{the slot is declared here}}
    local.as_ptr()
} // expected-error {{the address of a stack slot is returned}}

// The iterator holds a local's address too, but the result points into the argument.
fn matching(values: &[u32]) -> Option<&u32> {
    let wanted = [1, 2, 3];
    let pair = (&wanted, values);
    pair.1.first().filter(|value| pair.0.contains(value))
}

#[cuda_device::kernel]
pub fn k(values: &[u32]) {
    let local = matching(values).map_or(0, |value| *value); // expected-note {{the slot is declared here}}
    unsafe { KEPT = &local }; // expected-error {{is stored where it outlives the frame}}
    dangling(1);
}
