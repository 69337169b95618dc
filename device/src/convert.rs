//! Conversions to and from narrow floats. A pair holds its first element in its low half.

macro_rules! packing {
    ($($result:ty { $($name:ident $(= $opcode:literal)?)* })*) => {$($(
        packing!(@one $name $result, [$($opcode)?]);
    )*)*};
    (@one $name:ident $result:ty, []) => {
        packing!(@one $name $result, [cuda_macros::__opcode!($name)]);
    };
    (@one $name:ident $result:ty, [$($opcode:tt)+]) => {
        #[doc = concat!("PTX's `", $($opcode)+, "`, with the low half first.")]
        #[inline(always)]
        pub fn $name(lo: f32, hi: f32) -> $result {
            crate::__intrinsics::instruction::<_, _, { $($opcode)+ }>((hi, lo))
        }
    };
}

packing! {
    u32 {
        cvt_f16x2_f32 = "cvt.rn.f16x2.f32" cvt_rn_relu_f16x2_f32 cvt_rz_f16x2_f32
        cvt_bf16x2_f32 = "cvt.rn.bf16x2.f32" cvt_rn_relu_bf16x2_f32 cvt_rz_bf16x2_f32
    }
    u16 {
        cvt_rn_satfinite_e4m3x2_f32 cvt_rn_satfinite_relu_e4m3x2_f32
        cvt_rn_satfinite_e5m2x2_f32 cvt_rn_satfinite_relu_e5m2x2_f32
    }
}

instructions! {
    (packed: u16) -> u32 {
        cvt_rn_f16x2_e4m3x2 cvt_rn_relu_f16x2_e4m3x2 cvt_rn_f16x2_e5m2x2 cvt_rn_relu_f16x2_e5m2x2
    }
    (packed: u32) -> u16 {
        cvt_rn_satfinite_e4m3x2_f16x2 cvt_rn_satfinite_relu_e4m3x2_f16x2
        cvt_rn_satfinite_e5m2x2_f16x2 cvt_rn_satfinite_relu_e5m2x2_f16x2
    }
    (value: f32) -> u32 {
        cvt_rna_tf32_f32 cvt_rna_satfinite_tf32_f32
        cvt_rn_tf32_f32 cvt_rn_relu_tf32_f32 cvt_rn_satfinite_tf32_f32 cvt_rn_relu_satfinite_tf32_f32
        cvt_rz_tf32_f32 cvt_rz_relu_tf32_f32 cvt_rz_satfinite_tf32_f32 cvt_rz_relu_satfinite_tf32_f32
    }
    (value: f32) -> u16 {
        cvt_bf16_f32 = "cvt.rn.bf16.f32"
    }
}

functions! {
    fn cvt_f32_f16x2_lo(packed: u32) -> f32 = f16::from_bits(packed as u16) as f32;
    fn cvt_f32_f16x2_hi(packed: u32) -> f32 = cvt_f32_f16x2_lo(packed >> 16);
    fn cvt_f32x2_f16x2(packed: u32) -> (f32, f32) = (cvt_f32_f16x2_lo(packed), cvt_f32_f16x2_hi(packed));
    fn cvt_f32_bf16x2_lo(packed: u32) -> f32 = f32::from_bits(packed << 16);
    fn cvt_f32_bf16x2_hi(packed: u32) -> f32 = cvt_f32_bf16x2_lo(packed >> 16);
    fn cvt_f32x2_bf16x2(packed: u32) -> (f32, f32) = (cvt_f32_bf16x2_lo(packed), cvt_f32_bf16x2_hi(packed));
}
