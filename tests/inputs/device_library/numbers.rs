//! The same kernels for each float. None of it needs `unsafe` or a feature.
#![forbid(unsafe_code)]
use cuda_device::prelude::*;

fn each<R>(mut out: DisjointSlice<R>, compute: impl Fn(usize) -> R) {
    let i = thread::index_1d().get();
    if let Some(slot) = out.get_mut(thread::index_1d()) {
        *slot = compute(i);
    }
}

#[kernel(f16, bf16, f8e4m3, f8e5m2)]
pub fn widen<T: Float>(x: &[T], out: DisjointSlice<[f64; 2]>) {
    each(out, |i| [x[i].to_f32() as f64, x[i].cast()]);
}

#[kernel(f16, bf16, f8e4m3, f8e5m2)]
pub fn narrow<T: Float>(x: &[f32], out: DisjointSlice<[T; 4]>) {
    each(out, |i| {
        let [low, high, odd] = T::from_f32s([x[i], -x[i], x[i]]);
        [T::from_f32(x[i]), low, -high, odd]
    });
}

#[kernel(f16, bf16, f8e4m3, f8e5m2)]
pub fn narrow_doubles<T: Float>(x: &[f64], out: DisjointSlice<T>) {
    each(out, |i| x[i].cast());
}

#[kernel(f16, bf16, f8e4m3, f8e5m2)]
pub fn compute<T: Float>(x: &[[T; 3]], out: DisjointSlice<[T; 10]>) {
    each(out, |i| {
        let [a, b, c] = x[i];
        [a + b, a - b, a * b, a / b, a.min(b), a.max(b), -a.abs(), a.mul_add(b, c), a % b, a.sqrt()]
    });
}

#[kernel(f16, bf16, f8e4m3, f8e5m2)]
pub fn compare<T: Float>(x: &[[T; 3]], out: DisjointSlice<[bool; 8]>) {
    each(out, |i| {
        let [a, b, _] = x[i];
        [a < b, a <= b, a == b, a != b, a > b, a.is_nan(), a.is_infinite(), a.is_sign_negative()]
    });
}

#[kernel(f16, bf16, f8e4m3, f8e5m2, f32, f64)]
pub fn limits<T: Float>(out: &mut [T; 8]) {
    *out = [T::ZERO, T::ONE, T::MAX, T::MIN, T::MIN_POSITIVE, T::EPSILON, T::NEG_INFINITY, T::NAN];
}

#[kernel(bf16, f32, f64)]
pub fn functions<T: Float>(x: T, out: &mut [T; 32]) {
    let (large, half) = (x * T::from_f32(4.0), T::from_f32(0.5));
    #[rustfmt::skip]
    let results = [
        large.floor(), large.ceil(), (-large).trunc(), large.round(), large.round_ties_even(), x.sqrt(), x.cbrt(),
        x.hypot(half), x.powf(large), x.exp(), x.exp2(), x.exp_m1(), x.ln(), x.log2(), x.log10(), x.ln_1p(),
        x.sin(), x.cos(), x.tan(), x.asin(), x.acos(), x.atan(), x.atan2(half), x.sinh(), x.cosh(), x.tanh(),
        x.erf(), x.powi(3), x.recip(), (-x).signum(), x.clamp(T::ZERO, half), x.mul_add(large, half),
    ];
    *out = results;
}

macro_rules! packed {
    ($($name:ident: $pair:ident),*) => {$(
        #[kernel]
        pub fn $name(x: &[[$pair; 3]], out: DisjointSlice<[$pair; 8]>) {
            each(out, |i| {
                let [a, b, c] = x[i];
                let again = $pair::from_f32s(a.to_f32s());
                [a + b, a - b, a * b, a / b, a.min(b), a.max(b), -again.abs(), a.mul_add(b, c)]
            });
        }
    )*};
}

packed!(packed_f16: f16x2, packed_bf16: bf16x2);

const THIRDS: (f16, bf16, f8e4m3, f8e5m2) =
    (f16::from_f32(1.0 / 3.0), bf16::from_f64(1.0 / 3.0), f8e4m3::from_f32(1.0 / 3.0), f8e5m2::from_f32(1.0 / 3.0));

#[kernel]
pub fn constants(out: &mut [f32; 4]) {
    *out = const { [THIRDS.0.to_f32(), THIRDS.1.to_f32(), THIRDS.2.to_f32(), THIRDS.3.to_f32()] };
}

#[kernel(f16, bf16, f8e4m3, f8e5m2)]
pub fn count<T: Float + Atomic>(cells: TensorMut<T, 1>, before: TensorMut<T, 1>) {
    let own = shared!(T; 2);
    own.set([thread::x()], T::ZERO);
    block::sync();
    own.atomic_sub([1], T::ONE);
    block::sync();
    before.set([grid::x()], cells.atomic_add([1], T::ONE));
    cells.atomic_add([2], own.get([1]) / T::from_f32(4.0));
}

#[kernel]
pub fn total(x: &[bf16], out: &mut bf16) {
    *out += x.iter().sum::<bf16>();
}

#[kernel(f16, bf16, f8e4m3, f8e5m2)]
pub fn store<T: Float>(value: T, out: &mut T) {
    *out = value;
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Scaled {
    scale: bf16,
    values: [f8e4m3; 2],
}

#[kernel]
pub fn dequantise(x: &Scaled, out: &mut [f32; 2]) {
    *out = x.values.map(|value| f32::from(value) * f32::from(x.scale));
}

pub mod own {
    /// A near miss: only the marker makes a type a float.
    #[allow(non_camel_case_types)]
    pub struct bf16(pub u16);
}

#[kernel]
pub fn namesake(x: &own::bf16, value: own::bf16, out: &mut u16) {
    *out = x.0 + value.0;
}
