//! The helpers that cuda-oxide keeps beside Blackwell's tensor memory, which itself is not supported.

pub use crate::convert::{cvt_bf16_f32 as f32_to_bf16_rne, cvt_bf16x2_f32 as cvt_f32x2_bf16x2};
pub use crate::wmma::{stmatrix_m8n8_x2, stmatrix_m8n8_x2_trans, stmatrix_m8n8_x4, stmatrix_m8n8_x4_trans};

functions! {
    /// Truncates.
    fn f32_to_bf16(value: f32) -> u16 = (value.to_bits() >> 16) as u16;
    fn pack_f16_pair(lo: u16, hi: u16) -> u32 = (hi as u32) << 16 | lo as u32;
    fn pack_bf16_pair(lo: u16, hi: u16) -> u32 = pack_f16_pair(lo, hi);
    /// Truncates.
    fn f32_pair_to_packed_bf16(lo: f32, hi: f32) -> u32 = pack_bf16_pair(f32_to_bf16(lo), f32_to_bf16(hi));
}
