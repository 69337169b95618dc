// RUN: mir-opt %s -O0 --mlir-print-debuginfo=false --instantiate 'scale::<f32, 256>' | filecheck %s
// RUN: mir-opt %s -O0 -t ptx | filecheck %s --check-prefix=PTX
use cuda_device::kernel;

// Types are named as users write them, with paths only where two would be alike.
// CHECK-DAG: mir.enum @"Option<u8>"
// CHECK-DAG: mir.struct @Point size 1
// CHECK-DAG: mir.struct @"{{.*}}right::Point" size 2
mod left {
    pub struct Point(pub u8);
}

mod right {
    pub struct Point(pub u16);
}

// CHECK-DAG: mir.static private @symbols_TABLE_{{[0-9a-f]+}} :
static TABLE: [u8; 2] = [1, 2];

trait Weigh {
    fn weigh(&self) -> u8;
}

// CHECK-DAG: mir.func private @{{[A-Za-z0-9_]*}}Point_as_{{[a-z_]*}}Weigh_weigh_{{[0-9a-f]+}}(
// PTX-DAG: .func {{.*}}Weigh_weigh_{{[0-9a-f]+}}
impl Weigh for left::Point {
    fn weigh(&self) -> u8 {
        TABLE[self.0 as usize]
    }
}

// CHECK-DAG: mir.func private @symbols_gr_uf6__udf_e_{{[0-9a-f]+}}(
fn größe(point: right::Point) -> Option<u8> {
    Some(point.0 as u8)
}

pub mod inner {
    use super::*;

    // CHECK-DAG: mir.func kernel @measure({{.*}}source_name = "inner::measure"
    // PTX-DAG: .entry measure(
    #[kernel]
    pub fn measure(out: &mut u8) {
        *out = left::Point(*out).weigh() + größe(right::Point(3)).unwrap();
    }
}

// CHECK-DAG: mir.func kernel @scale_f32_256({{.*}}source_name = "scale::<f32, 256>"
#[kernel]
pub fn scale<T, const N: usize>(_: &[T; N]) {}
