//! The product of two polynomials modulo a prime, with one thread for each coefficient.
use cuda_device::prelude::*;

#[kernel]
pub fn polynomial_product(a: &[u32], b: &[u32], product: &mut [u32], modulus: u32) {
    let k = grid::x();
    if k >= product.len() {
        return;
    }
    let first = k.saturating_sub(a.len() - 1);
    let last = k.min(b.len() - 1);
    let mut sum = 0u64;
    for j in first..=last {
        sum = (sum + a[k - j] as u64 * b[j] as u64) % modulus as u64;
    }
    product[k] = sum as u32;
}
