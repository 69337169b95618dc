//! Kernels that are given addresses as numbers.
use cuda_device::kernel;

pub struct Node {
    pub value: u32,
    pub target: *mut u32,
}

#[kernel]
pub unsafe fn by_pointer(target: *mut u32) {
    unsafe { *target += 1 };
}

#[kernel]
pub unsafe fn by_integer(address: usize) {
    unsafe { *(address as *mut u32) += 1 };
}

#[kernel]
pub unsafe fn in_struct(node: Node) {
    unsafe { *node.target += node.value };
}

#[kernel]
pub unsafe fn in_table(table: &[u64]) {
    for &address in table {
        unsafe { *(address as *mut u32) += 1 };
    }
}

#[kernel]
pub unsafe fn beside(given: *const u32, target: *mut u32) {
    unsafe { *target += *given };
}
