// The values of the support routines, at their edges. This file also passes when rustc compiles it natively.
// RUN: mir-run %s --device cpu

use core::hint::black_box as hide;

fn quotients() {
    assert!(hide(-7i128) / hide(2) == -3);
    assert!(hide(7i128) / hide(-2) == -3);
    assert!(hide(-7i128) / hide(-2) == 3);
    assert!(hide(-7i128) % hide(2) == -1);
    assert!(hide(i128::MIN) / hide(3) == -56713727820156410577229101238628035242);
    assert!(hide(5u128) / hide(1 << 64) == 0);
    assert!(hide(1u128 << 64) / hide(1 << 64) == 1);
    assert!(hide(u128::MAX) / hide((1 << 64) + 1) == u64::MAX as u128);
    assert!(hide(u128::MAX) % hide(10) == 5);
}

fn conversions() {
    // The lowest bit breaks what would be a tie.
    assert!(hide((1u128 << 100) + (1 << 76)) as f32 == (1u128 << 100) as f32);
    assert!(hide((1u128 << 100) + (1 << 76) + 1) as f32 == ((1u128 << 100) + (1 << 77)) as f32);
    assert!(hide((1u128 << 100) + (1 << 47) + 1) as f64 == ((1u128 << 100) + (1 << 48)) as f64);
    assert!(hide(-3i128) as f64 == -3.0);
    assert!(hide(2.9f64) as u128 == 2);
    assert!(hide(-2.9f64) as i128 == -2);
    assert!(hide(-1.0f64) as u128 == 0);
    assert!(hide(f64::NAN) as i128 == 0);
    assert!(hide(18446744073709555712.0f64) as u128 == (1 << 64) + 4096);
    assert!(hide(1e39f64) as u128 == u128::MAX);
    assert!(hide(2e38f64) as i128 == i128::MAX);
    assert!(hide(-2e38f64) as i128 == i128::MIN);
}

fn remainders() {
    assert!(hide(5.5f64) % hide(-2.0) == 1.5);
    assert!(hide(1e22f64) % hide(7.0) == 4.0);
    assert!((hide(-4.0f32) % hide(2.0)).to_bits() == (-0.0f32).to_bits());
    assert!(hide(1.0f64) % hide(f64::INFINITY) == 1.0);
    assert!((hide(f64::from_bits(7)) % hide(f64::from_bits(4))).to_bits() == 3);
    assert!((hide(1.0f64) % hide(0.0)).is_nan());
    assert!((hide(f64::INFINITY) % hide(1.0)).is_nan());
}

fn main() {
    quotients();
    conversions();
    remainders();
    assert!(hide(&b"ab\x01"[..]) < hide(&b"ab\xff"[..]));
    assert!(hide(&b"abc"[..]) == hide(&b"abc"[..]));
}
