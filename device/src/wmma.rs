//! Matrix products on the tensor cores, and the moves that feed them. The whole warp must make each call.
//!
//! A function's name gives the shape, the accumulator's type, then A's and B's. A is row-major and B
//! column-major, spread over the lanes as PTX's `mma.sync` lays down.

use crate::__intrinsics::{ldmatrix, mma, movmatrix, stmatrix};

// Lane `8 * m + r` names row `r` of matrix `m`: 16 aligned bytes of shared memory.
functions! {
    unsafe fn ldmatrix_x1(row: *const u32) -> u32 = ldmatrix::<_, false>(row.cast());
    unsafe fn ldmatrix_x2(row: *const u32) -> [u32; 2] = ldmatrix::<_, false>(row.cast());
    unsafe fn ldmatrix_x4(row: *const u32) -> [u32; 4] = ldmatrix::<_, false>(row.cast());
    unsafe fn ldmatrix_x1_trans(row: *const u32) -> u32 = ldmatrix::<_, true>(row.cast());
    unsafe fn ldmatrix_x2_trans(row: *const u32) -> [u32; 2] = ldmatrix::<_, true>(row.cast());
    unsafe fn ldmatrix_x4_trans(row: *const u32) -> [u32; 4] = ldmatrix::<_, true>(row.cast());
    unsafe fn stmatrix_m8n8_x2(row: *mut u8, r0: u32, r1: u32) = stmatrix::<_, false>(row, (r0, r1));
    unsafe fn stmatrix_m8n8_x2_trans(row: *mut u8, r0: u32, r1: u32) = stmatrix::<_, true>(row, (r0, r1));
    unsafe fn stmatrix_m8n8_x4(row: *mut u8, r0: u32, r1: u32, r2: u32, r3: u32) =
        stmatrix::<_, false>(row, (r0, r1, r2, r3));
    unsafe fn stmatrix_m8n8_x4_trans(row: *mut u8, r0: u32, r1: u32, r2: u32, r3: u32) =
        stmatrix::<_, true>(row, (r0, r1, r2, r3));
    /// Transposes an 8 by 8 matrix of 16-bit elements.
    unsafe fn movmatrix_trans_b16(fragment: u32) -> u32 = movmatrix(fragment);
}

macro_rules! products {
    ($($shape:literal ($c:ty, $a:ty, $b:ty) { $($name:ident $types:literal)* })*) => {$($(
        #[inline(always)]
        pub unsafe fn $name(c: $c, a: $a, b: $b) -> $c {
            unsafe { mma::<_, _, _, { concat!($shape, ".row.col.", $types) }>(a, b, c) }
        }
    )*)*};
}

products! {
    "m8n8k4" ([f64; 2], f64, f64) {
        mma_m8n8k4_f64 "f64.f64.f64.f64"
    }
    "m16n8k4" ([f32; 4], [u32; 2], u32) {
        mma_m16n8k4_f32_tf32 "f32.tf32.tf32.f32"
    }
    "m16n8k8" ([f32; 4], [u32; 4], [u32; 2]) {
        mma_m16n8k8_f32_tf32 "f32.tf32.tf32.f32"
    }
    "m16n8k8" ([f32; 4], [u32; 2], u32) {
        mma_m16n8k8_f32_f16 "f32.f16.f16.f32" mma_m16n8k8_f32_bf16 "f32.bf16.bf16.f32"
    }
    "m16n8k8" ([u32; 2], [u32; 2], u32) {
        mma_m16n8k8_f16_f16 "f16.f16.f16.f16"
    }
    "m16n8k16" ([f32; 4], [u32; 4], [u32; 2]) {
        mma_m16n8k16_f32_f16 "f32.f16.f16.f32" mma_m16n8k16_f32_bf16 "f32.bf16.bf16.f32"
    }
    "m16n8k16" ([u32; 2], [u32; 4], [u32; 2]) {
        mma_m16n8k16_f16_f16 "f16.f16.f16.f16"
    }
    "m16n8k16" ([f32; 4], [u32; 2], u32) {
        mma_m16n8k16_fp8_f32_e4m3_e4m3 "f32.e4m3.e4m3.f32" mma_m16n8k16_fp8_f32_e4m3_e5m2 "f32.e4m3.e5m2.f32"
        mma_m16n8k16_fp8_f32_e5m2_e4m3 "f32.e5m2.e4m3.f32" mma_m16n8k16_fp8_f32_e5m2_e5m2 "f32.e5m2.e5m2.f32"
    }
    "m16n8k16" ([u32; 2], [u32; 2], u32) {
        mma_m16n8k16_fp8_f16_e4m3_e4m3 "f16.e4m3.e4m3.f16" mma_m16n8k16_fp8_f16_e4m3_e5m2 "f16.e4m3.e5m2.f16"
        mma_m16n8k16_fp8_f16_e5m2_e4m3 "f16.e5m2.e4m3.f16" mma_m16n8k16_fp8_f16_e5m2_e5m2 "f16.e5m2.e5m2.f16"
    }
    "m16n8k32" ([f32; 4], [u32; 4], [u32; 2]) {
        mma_m16n8k32_fp8_f32_e4m3_e4m3 "f32.e4m3.e4m3.f32" mma_m16n8k32_fp8_f32_e4m3_e5m2 "f32.e4m3.e5m2.f32"
        mma_m16n8k32_fp8_f32_e5m2_e4m3 "f32.e5m2.e4m3.f32" mma_m16n8k32_fp8_f32_e5m2_e5m2 "f32.e5m2.e5m2.f32"
    }
    "m16n8k32" ([u32; 2], [u32; 4], [u32; 2]) {
        mma_m16n8k32_fp8_f16_e4m3_e4m3 "f16.e4m3.e4m3.f16" mma_m16n8k32_fp8_f16_e4m3_e5m2 "f16.e4m3.e5m2.f16"
        mma_m16n8k32_fp8_f16_e5m2_e4m3 "f16.e5m2.e4m3.f16" mma_m16n8k32_fp8_f16_e5m2_e5m2 "f16.e5m2.e5m2.f16"
    }
    "m8n8k16" ([i32; 2], u32, u32) {
        mma_m8n8k16_s32_s8 "s32.s8.s8.s32" mma_m8n8k16_s32_s8_satfinite "satfinite.s32.s8.s8.s32"
        mma_m8n8k16_s32_s8_u8 "s32.s8.u8.s32" mma_m8n8k16_s32_s8_u8_satfinite "satfinite.s32.s8.u8.s32"
        mma_m8n8k16_s32_u8_s8 "s32.u8.s8.s32" mma_m8n8k16_s32_u8_s8_satfinite "satfinite.s32.u8.s8.s32"
        mma_m8n8k16_s32_u8 "s32.u8.u8.s32" mma_m8n8k16_s32_u8_satfinite "satfinite.s32.u8.u8.s32"
    }
    "m16n8k16" ([i32; 4], [u32; 2], u32) {
        mma_m16n8k16_s32_s8 "s32.s8.s8.s32" mma_m16n8k16_s32_s8_satfinite "satfinite.s32.s8.s8.s32"
        mma_m16n8k16_s32_s8_u8 "s32.s8.u8.s32" mma_m16n8k16_s32_s8_u8_satfinite "satfinite.s32.s8.u8.s32"
        mma_m16n8k16_s32_u8_s8 "s32.u8.s8.s32" mma_m16n8k16_s32_u8_s8_satfinite "satfinite.s32.u8.s8.s32"
        mma_m16n8k16_s32_u8 "s32.u8.u8.s32" mma_m16n8k16_s32_u8_satfinite "satfinite.s32.u8.u8.s32"
    }
    "m16n8k32" ([i32; 4], [u32; 4], [u32; 2]) {
        mma_m16n8k32_s32_s8 "s32.s8.s8.s32" mma_m16n8k32_s32_s8_satfinite "satfinite.s32.s8.s8.s32"
        mma_m16n8k32_s32_s8_u8 "s32.s8.u8.s32" mma_m16n8k32_s32_s8_u8_satfinite "satfinite.s32.s8.u8.s32"
        mma_m16n8k32_s32_u8_s8 "s32.u8.s8.s32" mma_m16n8k32_s32_u8_s8_satfinite "satfinite.s32.u8.s8.s32"
        mma_m16n8k32_s32_u8 "s32.u8.u8.s32" mma_m16n8k32_s32_u8_satfinite "satfinite.s32.u8.u8.s32"
    }
    "m8n8k32" ([i32; 2], u32, u32) {
        mma_m8n8k32_s32_s4 "s32.s4.s4.s32" mma_m8n8k32_s32_s4_satfinite "satfinite.s32.s4.s4.s32"
        mma_m8n8k32_s32_s4_u4 "s32.s4.u4.s32" mma_m8n8k32_s32_s4_u4_satfinite "satfinite.s32.s4.u4.s32"
        mma_m8n8k32_s32_u4_s4 "s32.u4.s4.s32" mma_m8n8k32_s32_u4_s4_satfinite "satfinite.s32.u4.s4.s32"
        mma_m8n8k32_s32_u4 "s32.u4.u4.s32" mma_m8n8k32_s32_u4_satfinite "satfinite.s32.u4.u4.s32"
    }
    "m16n8k32" ([i32; 4], [u32; 2], u32) {
        mma_m16n8k32_s32_s4 "s32.s4.s4.s32" mma_m16n8k32_s32_s4_satfinite "satfinite.s32.s4.s4.s32"
        mma_m16n8k32_s32_s4_u4 "s32.s4.u4.s32" mma_m16n8k32_s32_s4_u4_satfinite "satfinite.s32.s4.u4.s32"
        mma_m16n8k32_s32_u4_s4 "s32.u4.s4.s32" mma_m16n8k32_s32_u4_s4_satfinite "satfinite.s32.u4.s4.s32"
        mma_m16n8k32_s32_u4 "s32.u4.u4.s32" mma_m16n8k32_s32_u4_satfinite "satfinite.s32.u4.u4.s32"
    }
    "m16n8k64" ([i32; 4], [u32; 4], [u32; 2]) {
        mma_m16n8k64_s32_s4 "s32.s4.s4.s32" mma_m16n8k64_s32_s4_satfinite "satfinite.s32.s4.s4.s32"
        mma_m16n8k64_s32_s4_u4 "s32.s4.u4.s32" mma_m16n8k64_s32_s4_u4_satfinite "satfinite.s32.s4.u4.s32"
        mma_m16n8k64_s32_u4_s4 "s32.u4.s4.s32" mma_m16n8k64_s32_u4_s4_satfinite "satfinite.s32.u4.s4.s32"
        mma_m16n8k64_s32_u4 "s32.u4.u4.s32" mma_m16n8k64_s32_u4_satfinite "satfinite.s32.u4.u4.s32"
    }
    "m8n8k128" ([i32; 2], u32, u32) {
        mma_m8n8k128_s32_b1_and_popc "s32.b1.b1.s32.and.popc" mma_m8n8k128_s32_b1_xor_popc "s32.b1.b1.s32.xor.popc"
    }
    "m16n8k128" ([i32; 4], [u32; 2], u32) {
        mma_m16n8k128_s32_b1_and_popc "s32.b1.b1.s32.and.popc" mma_m16n8k128_s32_b1_xor_popc "s32.b1.b1.s32.xor.popc"
    }
    "m16n8k256" ([i32; 4], [u32; 4], [u32; 2]) {
        mma_m16n8k256_s32_b1_and_popc "s32.b1.b1.s32.and.popc" mma_m16n8k256_s32_b1_xor_popc "s32.b1.b1.s32.xor.popc"
    }
}
