// What kernels compute with, on every device and natively.

pub trait Number: Copy + 'static {
    fn make(number: u64) -> Self;
    fn number(self) -> u64;
}
macro_rules! numbers {
    ($($($type:ty),*: |$number:ident| $make:expr, |$value:ident| $back:expr;)*) => {$($(impl Number for $type {
        #[inline(always)] fn make($number: u64) -> Self { $make }
        #[inline(always)] fn number(self) -> u64 { let $value = self; $back }
    })*)*};
}
numbers! {
    u8, u16, u32, u64, i16, i32, f32, f64: |n| n as Self, |value| value as u64;
    f16, bf16, f8e4m3, f8e5m2: |n| Self::from_f32(n as f32), |value| value.to_f32() as u64;
    [u8; 3]: |n| [n as u8, (n >> 8) as u8, (n >> 16) as u8], |v| v[0] as u64 | (v[1] as u64) << 8 | (v[2] as u64) << 16;
    Affine: |n| Affine { scale: n as u32 | 1, shift: (n >> 32) as u16 }, |v| v.scale as u64 | (v.shift as u64) << 32;
}

/// It has padding, and `then` is associative but not commutative.
#[derive(Clone, Copy)]
#[cfg_attr(xmir, derive(Plain))]
pub struct Affine {
    scale: u32,
    shift: u16,
}
impl Affine {
    fn then(self, next: Self) -> Self {
        Self { scale: self.scale * next.scale, shift: self.shift * next.scale as u16 + next.shift }
    }
}

#[inline(always)]
fn mix(total: u64, number: u64) -> u64 {
    (total ^ total >> 29 ^ number) * 0x9e3779b97f4a7c15 + 1
}
#[inline(always)]
fn below(number: u64, end: usize) -> usize {
    if end == 0 { 0 } else { (number as u32 % end as u32) as usize }
}
