//! Everyday functions of floats, for which a GPU has instructions of its own.
use core::hint::black_box;
use cuda_device::{DisjointSlice, kernel};

macro_rules! kernels {
    ($float:ty: $whole:ident, $sines:ident) => {
        #[kernel]
        pub fn $whole(values: &[$float], mut out: DisjointSlice<[i64; 9]>) {
            let Some((out, thread)) = out.get_mut_indexed() else { return };
            let x = values[thread.get()];
            *out = [
                (x as i32).into(),
                (x as u32).into(),
                x as i64,
                (x as u64 / 2) as i64,
                (x.floor() as i32).into(),
                x.ceil() as i64,
                (x.round_ties_even() as i32).into(),
                f64::from(x.round()).to_bits() as i64,
                f64::from(x % 0.3).to_bits() as i64,
            ];
        }

        #[kernel]
        pub fn $sines(values: &[$float], mut out: DisjointSlice<[$float; 4]>) {
            let Some((out, thread)) = out.get_mut_indexed() else { return };
            let x = values[thread.get()];
            let (sine, cosine) = x.sin_cos();
            *out = [sine, cosine, black_box(x).sin(), black_box(x).cos()];
        }
    };
}

kernels!(f32: whole_f32, sines_f32);
kernels!(f64: whole_f64, sines_f64);

#[kernel]
pub fn functions(values: &[f32], mut out: DisjointSlice<[f32; 11]>) {
    let Some((out, thread)) = out.get_mut_indexed() else { return };
    let x = values[thread.get()];
    *out = [7.0 / x, x / 3.0, x.sqrt(), 2.0 / x.sqrt(), x.exp(), x.exp2(), x.ln(), x.log10(), x.sin(), x.cos(), x.tanh()];
}

#[kernel]
pub fn cube(x: &mut u32) {
    *x = x.pow(3);
}
