// Saturating fixed-point mixing, and the integer helpers that signal code leans on.
use core::num::Saturating;

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Q15(i16);

impl core::ops::Mul for Q15 {
    type Output = Q15;
    fn mul(self, other: Q15) -> Q15 {
        Q15(((i32::from(self.0) * i32::from(other.0) + (1 << 14)) >> 15).try_into().unwrap_or(i16::MAX))
    }
}

pub fn case(x: u64) -> u64 {
    let (mut level, mut energy, mut previous) = (Saturating(0i16), 0u64, i16::MIN);
    for i in 0..8 {
        let sample = Q15(mix(x, i) as i16) * Q15([i16::MIN, 30_000, -12][i as usize % 3]);
        level += sample.0.saturating_sub(previous).saturating_abs() / 3;
        level -= Saturating(sample.0) * Saturating(2);
        energy += (sample.0.abs_diff(previous) as u64).pow(2);
        previous = sample.0.midpoint(level.0);
    }
    let rms = energy.div_ceil(8).isqrt();
    let seen = [
        level.0 as u64,
        rms.next_power_of_two(),
        rms.checked_ilog10().map_or(0, u64::from),
        rms.next_multiple_of(48),
        (rms as u16).saturating_add_signed(previous) as u64,
        (previous as i64).overflowing_pow(5).0 as u64,
    ];
    seen.into_iter().fold(x, mix)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
