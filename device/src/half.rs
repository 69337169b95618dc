//! Half-precision arithmetic on bits. A pair is a `u32` with its first element in the low half.

pub mod f16 {
    instructions! {
        (a: u16, b: u16) -> u16 {
            min_f16 min_xorsign_abs_f16 min_nan_f16 min_nan_xorsign_abs_f16 min_ftz_f16 min_ftz_xorsign_abs_f16
            min_ftz_nan_f16 min_ftz_nan_xorsign_abs_f16 max_f16 max_xorsign_abs_f16 max_nan_f16 max_nan_xorsign_abs_f16
            max_ftz_f16 max_ftz_xorsign_abs_f16 max_ftz_nan_f16 max_ftz_nan_xorsign_abs_f16
        }
    }
}

pub mod f16x2 {
    instructions! {
        (x: u32) -> u32 {
            abs_f16x2 neg_f16x2
        }
        (a: u32, b: u32) -> u32 {
            add_f16x2 = "add.rn.f16x2" sub_f16x2 = "sub.rn.f16x2" mul_f16x2 = "mul.rn.f16x2"
            min_f16x2 min_xorsign_abs_f16x2
            min_nan_f16x2 min_nan_xorsign_abs_f16x2 min_ftz_f16x2 min_ftz_xorsign_abs_f16x2 min_ftz_nan_f16x2
            min_ftz_nan_xorsign_abs_f16x2 max_f16x2 max_xorsign_abs_f16x2 max_nan_f16x2 max_nan_xorsign_abs_f16x2
            max_ftz_f16x2 max_ftz_xorsign_abs_f16x2 max_ftz_nan_f16x2 max_ftz_nan_xorsign_abs_f16x2
        }
        (a: u32, b: u32, c: u32) -> u32 {
            fma_f16x2 = "fma.rn.f16x2"
            fma_relu_f16x2 = "fma.rn.relu.f16x2"
            fma_sat_f16x2 = "fma.rn.sat.f16x2"
            fma_ftz_f16x2 = "fma.rn.ftz.f16x2"
            fma_ftz_relu_f16x2 = "fma.rn.ftz.relu.f16x2"
            fma_ftz_sat_f16x2 = "fma.rn.ftz.sat.f16x2"
        }
    }
}

pub mod bf16 {
    instructions! {
        (a: u16, b: u16) -> u16 {
            min_bf16 min_xorsign_abs_bf16 min_nan_bf16 min_nan_xorsign_abs_bf16 max_bf16 max_xorsign_abs_bf16
            max_nan_bf16 max_nan_xorsign_abs_bf16
        }
    }
}

pub mod bf16x2 {
    instructions! {
        (x: u32) -> u32 {
            abs_bf16x2 neg_bf16x2
        }
        (a: u32, b: u32) -> u32 {
            add_bf16x2 = "add.rn.bf16x2" sub_bf16x2 = "sub.rn.bf16x2" mul_bf16x2 = "mul.rn.bf16x2" min_bf16x2
            min_xorsign_abs_bf16x2 min_nan_bf16x2 min_nan_xorsign_abs_bf16x2 max_bf16x2 max_xorsign_abs_bf16x2
            max_nan_bf16x2 max_nan_xorsign_abs_bf16x2
        }
        (a: u32, b: u32, c: u32) -> u32 {
            fma_bf16x2 = "fma.rn.bf16x2"
            fma_relu_bf16x2 = "fma.rn.relu.bf16x2"
        }
    }
}
