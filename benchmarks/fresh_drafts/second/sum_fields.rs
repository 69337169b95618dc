//! Adds up the decimal numbers in each line of text.
use cuda_device::prelude::*;

#[kernel]
pub fn sum_fields(text: &[u8], starts: &[u32], mut sums: DisjointSlice<u32>) {
    let Some((sum, index)) = sums.get_mut_indexed() else { return };
    let line = index.get();
    let mut at = starts[line] as usize;
    let end = starts[line + 1] as usize;
    let mut total = 0u32;
    while at < end {
        let mut number = 0u32;
        while at < end && text[at].is_ascii_digit() {
            number = number.wrapping_mul(10).wrapping_add((text[at] - b'0') as u32);
            at += 1;
        }
        total = total.wrapping_add(number);
        at += 1;
    }
    *sum = total;
}
