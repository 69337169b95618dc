// RUN: mir-opt %s --mlir-print-debuginfo=false | filecheck %s
use cuda_device::kernel;

// CHECK-LABEL: @scalars_and_pairs_are_values(
// CHECK-NOT: mir.alloca
// CHECK: ^{{.*}}: !mir.adt<@"Option<u32>">
// CHECK-NOT: mir.alloca
// CHECK: mir.return
#[kernel]
pub fn scalars_and_pairs_are_values(mut n: u32, out: &mut Option<u32>) {
    let mut last = None;
    while n > 1 {
        last = Some(n);
        n /= 2;
    }
    *out = last;
}

// CHECK-LABEL: @a_borrowed_scalar_has_a_slot(
// CHECK: %n{{.*}} = mir.alloca ui32
#[kernel]
pub fn a_borrowed_scalar_has_a_slot(n: u32) {
    core::hint::black_box(&n);
}

#[repr(C, packed(2))]
pub struct Packed(u16, u64, [u32; 4]);

// CHECK-LABEL: @packing_lowers_alignment(
// CHECK: mir.load align 2 %{{.*}} : !mir.ptr<mut ui64>
// CHECK: mir.store align 2 %{{.*}} : !mir.ptr<mut ui32>
#[kernel]
pub fn packing_lowers_alignment(packed: &mut Packed, i: usize) {
    packed.2[i] = packed.1 as u32;
}

#[repr(C, align(16))]
pub struct Quad(f32, f32, f32, f32);

// CHECK-LABEL: @fields_keep_their_structs_alignment(
// CHECK: mir.load align 16 %
// CHECK: mir.load %
// CHECK: mir.store align 8 %
#[kernel]
pub fn fields_keep_their_structs_alignment(quad: &mut Quad) {
    quad.2 = quad.0 + quad.1;
}
