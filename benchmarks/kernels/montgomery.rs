//! Products in the 381-bit base field of BLS12-381, least significant limb first.
#![forbid(unsafe_code)]
use cuda_device::{DisjointSlice, kernel, thread};

type Limbs = [u64; 6];

const MODULUS: Limbs = [
    0xb9fe_ffff_ffff_aaab,
    0x1eab_fffe_b153_ffff,
    0x6730_d2a0_f6b0_f624,
    0x6477_4b84_f385_12bf,
    0x4b1b_a7b6_434b_acd7,
    0x1a01_11ea_397f_e69a,
];
const MINUS_INVERSE: u64 = 0x89f3_fffc_fffc_fffd;

fn multiply(a: &Limbs, b: &Limbs) -> Limbs {
    let mut sum = [0; 6];
    for &factor in b {
        let mut product_carry = 0;
        for i in 0..6 {
            (sum[i], product_carry) = a[i].carrying_mul_add(factor, sum[i], product_carry);
        }
        let multiple = sum[0].wrapping_mul(MINUS_INVERSE);
        let (_, mut carry) = MODULUS[0].carrying_mul(multiple, sum[0]);
        for i in 1..6 {
            (sum[i - 1], carry) = MODULUS[i].carrying_mul_add(multiple, sum[i], carry);
        }
        sum[5] = product_carry + carry;
    }
    let (mut smaller, mut borrow) = ([0; 6], false);
    for i in 0..6 {
        (smaller[i], borrow) = sum[i].borrowing_sub(MODULUS[i], borrow);
    }
    if borrow { sum } else { smaller }
}

/// Multiplies each `a` by its `b`, `rounds` times.
#[kernel]
pub fn montgomery(a: &[Limbs], b: &[Limbs], mut out: DisjointSlice<Limbs>, rounds: u32) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        let factor = b[i];
        *out = (0..rounds).fold(a[i], |product, _| multiply(&product, &factor));
    }
}
